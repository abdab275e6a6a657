import { plot } from "@observablehq/plot";
import { parseHTML } from "linkedom";
import type { Chart, Series } from "./chart.js";
import { html, Markup } from "./markup.js";

/** The widths at which text in a drawing has about its natural size. */
const WIDTHS = { narrow: 330, wide: 520 };

export function figure(title: string, note: string, { options, legend }: Chart): Markup {
  const { document } = parseHTML("<!doctype html><html><body></body></html>");
  const drawings = Object.entries(WIDTHS).map(([size, width]) => {
    const svg = plot({ ...options(width), document, className: size, ariaLabel: title });
    svg.setAttribute("role", "img");
    // The page's own style sheet serves every drawing.
    svg.querySelector("style")?.remove();
    for (const path of Array.from(svg.querySelectorAll("path"))) {
      path.setAttribute("d", (path.getAttribute("d") ?? "").replace(/(\.\d)\d+/g, "$1"));
    }
    return new Markup(svg.outerHTML);
  });
  return html`<figure><figcaption><h3>${title}</h3><p>${note}</p></figcaption>${drawings}${legend && legendOf(legend)}</figure>`;
}

function legendOf(series: readonly Series[]): Markup {
  const items = series.map(
    ({ name, color, isDashed }) =>
      html`<li><i style="border-top: 3px ${isDashed ? "dotted" : "solid"} ${color}"></i>${name}</li>`,
  );
  return html`<ul class="legend">${items}</ul>`;
}
