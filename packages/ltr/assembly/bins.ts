import { doubleAt } from "./arrays";
import { binColumns, binRows, itemCount, width } from "./fit";

/** For each feature, `boundsPerFeature` doubles: each bin's largest value, then infinities. */
declare const bounds: usize;
/** A power of two. */
declare const boundsPerFeature: i32;
/** The feature values of a stretch of items. */
declare const slab: usize;

/** Bins one part of the items from `start` to `end`, whose values are in `slab`. NaN goes to bin 0. */
export function assignBins(task: i32, _thread: i32, start: i32, end: i32, partLength: i32): void {
  const from = start + task * partLength;
  const to = min(from + partLength, end);
  for (let feature = 0; feature < width; feature++) {
    const first = bounds + 8 * feature * boundsPerFeature;
    const column = binColumns + usize(feature) * usize(itemCount);
    for (let item = from; item < to; item++) {
      const value = doubleAt(slab, (item - start) * width + feature);
      let below = 0;
      for (let step = boundsPerFeature >> 1; step > 0; step >>= 1) {
        below += step & -i32(value > doubleAt(first, below + step - 1));
      }
      const bin = u8(F64.isNaN(value) ? 0 : below + 1);
      store<u8>(column + item, bin);
      store<u8>(binRows + usize(item) * width + feature, bin);
    }
  }
}
