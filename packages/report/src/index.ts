export { auditText } from "./audit-text.js";
export type { ReportOptions } from "./input.js";
export { renderReport } from "./render.js";
export { formatFigure, performanceTable, textTable } from "./table.js";
