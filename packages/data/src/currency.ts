import { requireChoice } from "@rankfolio/core";
import { mapCells, type Panel } from "./panel.js";

/** Which way exchange rates are quoted: local currency per dollar (JPY 150), or dollars per unit (EUR 1.10). */
export type Quote = "per-usd" | "in-usd";

/** Whether `symbol` is an ISO 4217 code, present or past, in any letter case. */
export function isCurrencyCode(symbol: string): boolean {
  if (!/^[a-z]{3}$/i.test(symbol)) return false;
  return new Intl.DisplayNames("en", { type: "currency", fallback: "none" }).of(symbol.toUpperCase()) !== undefined;
}

/** The dollar price of one unit of each currency, which rises when the currency gains. */
export function dollarPrices(rates: Panel, quote: Quote): Panel {
  requireChoice("dollarPrices: quote", quote, ["per-usd", "in-usd"]);
  return quote === "in-usd" ? rates : mapCells(rates, (rate) => 1 / rate);
}
