import { type CalmarNumerator, cagr, calmar, expectedReturn, maxDrawdown, totalReturn } from "./growth.js";
import { downsideDeviation, sharpe, sortino, volatility } from "./risk.js";
import { checkedPeriods, checkedReturns, type ExcessOptions } from "./series.js";
import { hitRate, profitLossRatio } from "./wins.js";

export interface SummaryOptions extends ExcessOptions {
  /** Default "cagr". */
  readonly calmarNumerator?: CalmarNumerator;
}

/** Each figure is that of the function of the same name. */
export interface ReturnSummary {
  readonly expectedReturn: number;
  readonly volatility: number;
  readonly sharpe: number;
  readonly downsideDeviation: number;
  readonly maxDrawdown: number;
  readonly sortino: number;
  readonly calmar: number;
  readonly hitRate: number;
  readonly profitLossRatio: number;
  readonly totalReturn: number;
  readonly cagr: number;
}

/** The usual figures of a results table. */
export function summarize(returns: ArrayLike<number>, options: SummaryOptions): ReturnSummary {
  checkedPeriods("summarize", options);
  const values = checkedReturns("summarize", returns, options);
  return {
    expectedReturn: expectedReturn(values, options),
    volatility: volatility(values, options),
    sharpe: sharpe(values, options),
    downsideDeviation: downsideDeviation(values, options),
    maxDrawdown: maxDrawdown(values),
    sortino: sortino(values, options),
    calmar: calmar(values, { ...options, numerator: options.calmarNumerator }),
    hitRate: hitRate(values),
    profitLossRatio: profitLossRatio(values),
    totalReturn: totalReturn(values),
    cagr: cagr(values, options),
  };
}
