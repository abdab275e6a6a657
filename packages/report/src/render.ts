import type { Audit } from "@rankfolio/research";
import type { ReportOptions } from "./input.js";

/** The report as one HTML page. The charting libraries load on the first call. */
export async function renderReport(audit: Audit, options: ReportOptions = {}): Promise<string> {
  const [{ contentsOf }, { pageOf }] = await Promise.all([import("./contents.js"), import("./page/page.js")]);
  return pageOf(await contentsOf(audit, options));
}
