export { formatFigure, performanceTable, textTable } from "./table.js";
