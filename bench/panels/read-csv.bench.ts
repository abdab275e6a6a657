import { join } from "node:path";
import { type Bars, mapCells, syntheticMarket } from "@rankfolio/data";
import { readBars, writeBars } from "@rankfolio/data/node";
import { race, requireSame, scratchFolder, type Timing, withPeer } from "../harness.js";

const FIELDS = ["open", "high", "low", "close", "volume"] as const;

/** Prices have four decimals, as a vendor's do. */
function millionBars(): Bars {
  const market = syntheticMarket({ seed: 1, assets: 400, days: 2500 });
  const [open, high, low, close, volume] = FIELDS.map((field) =>
    mapCells(market[field], (value) => Math.round(value * 1e4) / 1e4),
  );
  return { open, high, low, close, volume };
}

export default function millionRowCsv(python: string): Promise<Timing[]> {
  return withPeer({ python, script: new URL("read-csv.py", import.meta.url) }, async (peer) => {
    const path = join(scratchFolder(), "bars.csv");
    await writeBars(path, millionBars());
    const timing = await race({
      name: "a CSV of a million bars into dates × symbols",
      async check() {
        const { bars } = await readBars(path);
        for (const name of FIELDS) {
          requireSame(name, bars[name].values, await peer.call<Float64Array>("field", { path, name }), 1e-14);
        }
      },
      ours: () => readBars(path),
      peers: { pandas: () => peer.time("read", { path }) },
    });
    return [timing];
  });
}
