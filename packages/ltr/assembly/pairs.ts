import { addBoth, both, doubleAt, setDouble, sumOfBoth } from "./arrays";

const SCORE_GAP_FLOOR = 0.01;

// The list that this thread is working on: a double for each of its items, with one to spare.
let scores: usize = 0;
let exponentials: usize = 0;
let gains: usize = 0;
let discounts: usize = 0;
export let gradients: usize = 0;
export let hessians: usize = 0;
let weighByNdcg = false;
let weighByGap = false;

/** `room` holds six arrays of `length` + 1 doubles. */
export function startList(room: usize, length: i32, byNdcg: bool, byGap: bool): void {
  const bytes = 8 * usize(length + 1);
  scores = room;
  exponentials = scores + bytes;
  gains = exponentials + bytes;
  discounts = gains + bytes;
  gradients = discounts + bytes;
  hessians = gradients + bytes;
  weighByNdcg = byNdcg;
  weighByGap = byGap;
  setItem(length, 0, 1, 0, 0);
}

export function setItem(place: i32, score: f64, exponential: f64, gain: f64, discount: f64): void {
  setDouble(scores, place, score);
  setDouble(exponentials, place, exponential);
  setDouble(gains, place, gain);
  setDouble(discounts, place, discount);
  setDouble(gradients, place, 0);
  setDouble(hessians, place, 0);
}

/** Pulls the better item up and the worse one down. */
export function addPair(better: i32, worse: i32): void {
  const wrongOrderChance =
    doubleAt(exponentials, worse) / (doubleAt(exponentials, better) + doubleAt(exponentials, worse));
  let pull = wrongOrderChance;
  if (weighByNdcg) pull *= abs(gap(gains, better, worse) * gap(discounts, better, worse));
  if (weighByGap) pull /= SCORE_GAP_FLOOR + abs(gap(scores, better, worse));
  const curvature = pull * (1 - wrongOrderChance);
  add(gradients, better, -pull);
  add(gradients, worse, pull);
  add(hessians, better, curvature);
  add(hessians, worse, curvature);
}

/** `addPair` for one item and each of a stretch of others, two at a time. Returns the summed pull. */
export function addPairs(one: i32, from: i32, to: i32, isBetter: bool): f64 {
  const exponential = f64x2.splat(doubleAt(exponentials, one));
  const gain = f64x2.splat(doubleAt(gains, one));
  const discount = f64x2.splat(doubleAt(discounts, one));
  const score = f64x2.splat(doubleAt(scores, one));
  const direction: f64 = isBetter ? 1 : -1;
  const directions = f64x2.splat(direction);
  const gapFloor = f64x2.splat(SCORE_GAP_FLOOR);
  const ones = f64x2.splat(1);
  let pulls = f64x2.splat(0);
  let curvatures = f64x2.splat(0);
  for (let byte = 8 * usize(from), end = 8 * usize(to); byte < end; byte += 16) {
    const others = v128.load(exponentials + byte);
    const wrongOrderChance = f64x2.div(isBetter ? others : exponential, f64x2.add(exponential, others));
    let pull = wrongOrderChance;
    if (weighByNdcg)
      pull = f64x2.mul(pull, f64x2.abs(f64x2.mul(gaps(gains + byte, gain), gaps(discounts + byte, discount))));
    if (weighByGap) pull = f64x2.div(pull, f64x2.add(gapFloor, f64x2.abs(gaps(scores + byte, score))));
    if (byte + 8 === end) pull = both(f64x2.extract_lane(pull, 0), 0);
    const curvature = f64x2.mul(pull, f64x2.sub(ones, wrongOrderChance));
    addBoth(gradients + byte, f64x2.mul(pull, directions));
    addBoth(hessians + byte, curvature);
    pulls = f64x2.add(pulls, pull);
    curvatures = f64x2.add(curvatures, curvature);
  }
  add(gradients, one, -direction * sumOfBoth(pulls));
  add(hessians, one, sumOfBoth(curvatures));
  return sumOfBoth(pulls);
}

function gap(array: usize, one: i32, other: i32): f64 {
  return doubleAt(array, one) - doubleAt(array, other);
}

function gaps(address: usize, values: v128): v128 {
  return f64x2.sub(v128.load(address), values);
}

function add(array: usize, index: i32, value: f64): void {
  setDouble(array, index, doubleAt(array, index) + value);
}
