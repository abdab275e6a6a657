export { readBars, readPanel, readPrices } from "./node/read.js";
export { writeBars, writePanel } from "./node/write.js";
