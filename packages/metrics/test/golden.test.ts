import { readFileSync } from "node:fs";
import * as metrics from "@rankfolio/metrics";
import { expect, test } from "vitest";
import { describeWithShared, sharedPath } from "../../../test/support/shared.js";

function inEmpyricalTerms(returns, benchmark) {
  const options = { periodsPerYear: 252, missing: "drop" } as const;
  const withRate = { ...options, annualRiskFreeRate: 1.0001 ** 252 - 1 };
  return {
    cum_returns_final: metrics.totalReturn(returns, options),
    annual_return: metrics.cagr(returns, options),
    annual_volatility: metrics.volatility(returns, options),
    sharpe_ratio: metrics.sharpe(returns, options),
    downside_risk: metrics.downsideDeviation(returns, options),
    sortino_ratio: metrics.sortino(returns, options),
    max_drawdown: -metrics.maxDrawdown(returns, options),
    calmar_ratio: metrics.calmar(returns, options),
    omega_ratio: metrics.omega(returns, options),
    tail_ratio: metrics.tailRatio(returns, options),
    stability_of_timeseries: metrics.stability(returns, options),
    value_at_risk: metrics.valueAtRisk(returns, options),
    conditional_value_at_risk: metrics.conditionalValueAtRisk(returns, options),
    "sharpe_ratio(risk_free=0.0001)": metrics.sharpe(returns, withRate),
    "sharpe_ratio(annualization=365)": metrics.sharpe(returns, { ...options, periodsPerYear: 365 }),
    "sortino_ratio(required_return=0.0001)": metrics.sortino(returns, withRate),
    alpha: metrics.alpha(returns, benchmark, options),
    beta: metrics.beta(returns, benchmark, options),
    excess_sharpe: metrics.informationRatio(returns, benchmark, { ...options, periodsPerYear: 1 }),
  };
}

describeWithShared("against empyrical", () => {
  test.each(["normal300", "startsWithLoss", "nanGaps"])("%s matches within 1e-12", (name) => {
    const series = JSON.parse(readFileSync(sharedPath("golden/metrics.json"), "utf8")).series[name];
    const expected = series.expectedAfterDroppingGaps ?? series.expected;
    const [returns, benchmark] = [series.returns, series.benchmark].map((all) => all.map((value) => value ?? NaN));
    const ours = inEmpyricalTerms(returns, benchmark);
    expect(Object.keys(ours)).toEqual(Object.keys(expected));
    for (const key in expected) expect(Math.abs(ours[key] - expected[key]), key).toBeLessThan(1e-12);
  });
});
