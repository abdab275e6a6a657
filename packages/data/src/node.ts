export { type BisOptions, downloadBisPolicyRates, downloadBisRates } from "./node/bis.js";
export { readBars, readHoldings, readPanel, readPrices, readRecords } from "./node/read.js";
export { writeBars, writePanel, writeWhole } from "./node/write.js";
