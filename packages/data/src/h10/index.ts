import type { Panel } from "../panel.js";

/** The source to name wherever results from `h10Rates` are shown. */
export const H10_CREDIT =
  "Board of Governors of the Federal Reserve System (US), H.10 Foreign Exchange Rates: noon buying rates in New York. Public domain.";

/** Daily rates of 19 currencies, in local currency per dollar, from 1999-01-04 to 2024-11-29. */
export async function h10Rates(): Promise<Panel> {
  // Imported on demand, so that a bundler keeps the figures out of programs that never ask for them.
  const { unpackRates } = await import("./unpack.js");
  return unpackRates();
}
