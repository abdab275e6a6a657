export { createPanel } from "./create-panel.js";
export {
  type Axes,
  columnOf,
  emptyPanel,
  filterRows,
  mapCells,
  mapColumns,
  mapRows,
  type Panel,
  requireSameAxes,
  rowOf,
  selectSymbols,
  sliceRows,
  zipCells,
} from "./panel.js";
export { type Period, requireTime, rowsIn } from "./time.js";
