import { backtest } from "@rankfolio/backtest";
import { race, requireSame, type Timing, withPeer } from "../harness.js";
import { benchMarket, USUAL_SIZE, USUAL_SIZE_IN_WORDS } from "./market.js";
import { VECTORBT_SCRIPT, valuesAfterTrades } from "./vectorbt.js";

const COST_BPS = 10;

export default function dailyBacktest(python: string): Promise<Timing[]> {
  return withPeer({ python, script: VECTORBT_SCRIPT }, async (peer) => {
    const { prices, weights } = benchMarket(USUAL_SIZE);
    await peer.call("load", { prices: prices.values, weights: weights.values, assets: USUAL_SIZE.assets });
    const ours = (): Float64Array => valuesAfterTrades(backtest({ prices, weights, costBps: COST_BPS }));
    const costs = { cost_bps: [COST_BPS] };
    const timing = await race({
      name: `backtest of daily weights with costs, ${USUAL_SIZE_IN_WORDS}`,
      check: async () =>
        requireSame("value", ours(), (await peer.call<Float64Array>("values", costs)).slice(0, -1), 1e-9),
      ours,
      peers: { vectorbt: () => peer.time("values", costs) },
      turns: 3,
    });
    return [timing];
  });
}
