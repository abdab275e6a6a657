/** Beyond this many deviations, the tail is below 1e-17. */
const TAIL = 8.5;

/** The standard normal distribution function, from its power series, to about 1e-15. */
export function normalCdf(z: number): number {
  if (Math.abs(z) > TAIL) return z > 0 ? 1 : 0;
  let sum = z;
  for (let odd = 3, term = z; Math.abs(term) > Number.EPSILON * Math.abs(sum); odd += 2) {
    term *= (z * z) / odd;
    sum += term;
  }
  return Math.min(1, Math.max(0, 0.5 + (sum * Math.exp((-z * z) / 2)) / Math.sqrt(2 * Math.PI)));
}

/** The inverse of `normalCdf`, by bisection. */
export function normalQuantile(probability: number): number {
  let [low, high] = [-TAIL, TAIL];
  while (high - low > 1e-14) {
    const middle = (low + high) / 2;
    if (normalCdf(middle) < probability) low = middle;
    else high = middle;
  }
  return (low + high) / 2;
}
