// The sfc32 stream of createRandom in @rankfolio/core. Each thread has its own copy of these words.
let first: u32 = 0;
let second: u32 = 0;
let third: u32 = 0;
let counter: u32 = 0;

export function loadRandom(state: usize): void {
  first = load<u32>(state);
  second = load<u32>(state, 4);
  third = load<u32>(state, 8);
  counter = load<u32>(state, 12);
}

export function saveRandom(state: usize): void {
  store<u32>(state, first);
  store<u32>(state, second, 4);
  store<u32>(state, third, 8);
  store<u32>(state, counter, 12);
}

export function randomWord(): u32 {
  const word = first + second + counter++;
  first = second ^ (second >>> 9);
  second = third + (third << 3);
  third = rotl(third, 21) + word;
  return word;
}

export function randomBelow(bound: i32): i32 {
  return i32((u64(randomWord()) * u64(bound)) >> 32);
}
