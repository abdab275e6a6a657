// The inner loops of boosting, in AssemblyScript. After a change, run scripts/build-kernels.ts.
//
// Each file's `declare const` lines are the addresses and settings of one fit, which src/trees passes in by
// name. A kernel that starts with (task, thread) may run on any thread, beside the other tasks of its call.
export { assignBins } from "./bins";
export { addHistograms, fillHistogram, subtractHistogram } from "./histogram";
export { joinParts, partition, sampleItems } from "./items";
export { differentiate, planDraws } from "./lambdas";
export { addTree } from "./scores";
export { findSplit } from "./split";
