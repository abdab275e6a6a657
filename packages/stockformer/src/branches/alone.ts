import type { RowRange } from "@rankfolio/core";
import type { Bars, Panel } from "@rankfolio/data";
import type { FeatureSet } from "@rankfolio/features";
import { Market } from "../market.js";
import type { RunOptions } from "../windows.js";
import { branchForecasts, type ForecastBranch, forecastOutputs } from "./forecast.js";
import { type RelationBranch, relationOutputs } from "./relation.js";

export interface BranchOptions extends RunOptions {
  /** Default: every row with enough history. Other rows are NaN. */
  readonly rows?: RowRange;
}

/** Each asset's forecast return from the row's close over the branch's horizon. The assets may be new ones. */
export async function forecast(branch: ForecastBranch, bars: Bars, options: BranchOptions = {}): Promise<Panel> {
  const market = marketFor(branch, bars);
  return branchForecasts(branch, market, market.usableRows(options.rows), options);
}

/** A branch's hidden vector as one panel for each channel, named `prefix` and a number. */
export async function branchFeatures(
  branch: ForecastBranch | RelationBranch,
  bars: Bars,
  options: BranchOptions & { readonly prefix?: string } = {},
): Promise<FeatureSet<string>> {
  const market = marketFor(branch, bars);
  const rows = market.usableRows(options.rows);
  const { prefix = branch.kind === "relation-branch" ? "relation_" : `forecast${branch.settings.horizonBars}_` } =
    options;
  const outputs = await (branch.kind === "relation-branch"
    ? relationOutputs(branch, market, rows, options)
    : forecastOutputs(branch, market, rows, options));
  const channels = Array.from({ length: branch.settings.transformer.width }, (_, channel) => channel);
  return Object.fromEntries(channels.map((channel) => [prefix + channel, market.panelOf(outputs, rows, channel)]));
}

/** A covariance row has one place for each training symbol, so only the relation branch is tied to them. */
function marketFor({ kind, symbols, scaling }: ForecastBranch | RelationBranch, bars: Bars): Market {
  return new Market(bars, { scaling, symbols: kind === "relation-branch" ? symbols : bars.close.symbols });
}
