// Makes the README's picture from a report: tsx packages/report/scripts/picture.ts out/report.html docs/report.png
import { pathToFileURL } from "node:url";
import { launchChromium } from "./browser.js";

const LEFT_OUT =
  ".answers, main > h2, .metrics > :not(:first-child), .comparisons ~ *, .comparisons > :nth-child(n + 3)";

const [report, picture] = process.argv.slice(2);
const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1100, height: 400 }, deviceScaleFactor: 1.25 });
await page.goto(pathToFileURL(report).href);
await page.addStyleTag({
  content: `${LEFT_OUT} { display: none } .comparisons { margin-top: 0.75rem } body { padding: 1rem }`,
});
await page.screenshot({ path: picture, fullPage: true });
await browser.close();
