import { momentumFeatures } from "@rankfolio/features";
import { race, requireSame, type Timing, withPeer } from "../harness.js";
import { benchMarket, USUAL_SIZE, USUAL_SIZE_IN_WORDS } from "./market.js";

export default function tenFeatures(python: string): Promise<Timing[]> {
  return withPeer({ python, script: new URL("features.py", import.meta.url) }, async (peer) => {
    const { prices } = benchMarket(USUAL_SIZE);
    await peer.call("load", { values: prices.values, assets: USUAL_SIZE.assets });
    const timing = await race({
      name: `ten momentum features, ${USUAL_SIZE_IN_WORDS}`,
      async check() {
        await peer.call("keep_features");
        for (const [name, { values }] of Object.entries(momentumFeatures(prices))) {
          // pandas takes old values out of its running sums, which costs it digits on a price that has fallen far.
          requireSame(name, values, await peer.call<Float64Array>("take_feature", { name }), 1e-6);
        }
      },
      ours: () => momentumFeatures(prices),
      peers: { pandas: () => peer.time("features") },
      turns: 3,
    });
    return [timing];
  });
}
