export function intAt(array: usize, index: i32): i32 {
  return load<i32>(array + (usize(index) << 2));
}

export function setInt(array: usize, index: i32, value: i32): void {
  store<i32>(array + (usize(index) << 2), value);
}

export function doubleAt(array: usize, index: i32): f64 {
  return load<f64>(array + (usize(index) << 3));
}

export function setDouble(array: usize, index: i32, value: f64): void {
  store<f64>(array + (usize(index) << 3), value);
}

/** Adds to the two doubles at an address. */
export function addBoth(address: usize, values: v128): void {
  v128.store(address, f64x2.add(v128.load(address), values));
}

export function both(first: f64, second: f64): v128 {
  return f64x2.replace_lane(f64x2.splat(first), 1, second);
}

export function sumOfBoth(values: v128): f64 {
  return f64x2.extract_lane(values, 0) + f64x2.extract_lane(values, 1);
}
