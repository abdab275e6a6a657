import { PROTOCOLS } from "@rankfolio/research";
import { AUDIT_HEADINGS, AUDIT_TITLE, auditRows } from "../audit-text.js";
import type { Contents } from "../contents.js";
import { formatFigure, PERFORMANCE_COLUMNS } from "../table.js";
import { html, Markup } from "./markup.js";
import { comparisons, details } from "./sections.js";
import { STYLE } from "./style.js";

/** One file with no scripts, which loads nothing. */
export function pageOf(contents: Contents): string {
  const { title, notes, audit } = contents;
  const { verdict, answers, best } = audit;
  const paragraphs = (sentences: readonly string[]): Markup[] => sentences.map((text) => html`<p>${text}</p>`);
  const strategies = [best, ...Object.keys(audit.strategies).filter((name) => name !== best)].map(
    (name) => html`<details ${name === best && "open"}>
<summary>${name}<span>tradable Sharpe ${formatFigure(audit.strategies[name].tradable.sharpe.estimate, 2)}</span></summary>
<div class="grid">${details(contents, name)}</div></details>`,
  );
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title><style>${new Markup(STYLE)}</style></head><body>
<header><h1>${title}</h1>${paragraphs(notes)}</header>
<main>
<section class="card verdict ${verdict.level}"><h2>${verdict.headline}</h2>${paragraphs(verdict.reasons)}</section>
<div class="grid answers">${answers.map(
    ({ question, sentences }) => html`<section class="card"><h3>${question}</h3>${paragraphs(sentences)}</section>`,
  )}</div>
<h2>Metrics</h2><div class="stack metrics">${tables(contents)}</div>
<h2>All strategies</h2><div class="grid comparisons">${comparisons(contents)}</div>
<h2>Each strategy</h2>${strategies}
<h2>How it was made</h2>${provenanceOf(contents)}
</main></body></html>
`.source;
}

function tables({ audit, performance, protocols }: Contents): Markup[] {
  const table = (title: string, headings: readonly string[], rows: readonly string[][]): Markup =>
    html`<section class="card"><h3>${title}</h3><div class="scroll" tabindex="0"><table>
<thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
<tbody>${rows.map(
      ([name, ...cells]) =>
        html`<tr class="${name === audit.best && "best"}"><th scope="row">${name}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`,
    )}</tbody></table></div></section>`;
  const metrics = PROTOCOLS.map((protocol) =>
    table(
      protocols[protocol],
      ["strategy", ...PERFORMANCE_COLUMNS.map(({ heading }) => heading)],
      Object.entries(performance).map(([name, figures]) => [
        name,
        ...PERFORMANCE_COLUMNS.map(({ figure, digits }) => formatFigure(figures[protocol][figure], digits)),
      ]),
    ),
  );
  return [table(AUDIT_TITLE, AUDIT_HEADINGS, auditRows(audit)), ...metrics];
}

function provenanceOf({ provenance: { version, seeds, dataHash, settings } }: Contents): Markup {
  return html`<section class="card"><dl>
<dt>Version</dt><dd>Rankfolio ${version}</dd>
<dt>Seeds</dt><dd>${seeds.join(", ")}${seeds.length > 1 && "; figures and curves are means over them"}</dd>
<dt>SHA-256 of the data</dt><dd><code>${dataHash}</code></dd></dl></section>
<details><summary>Settings</summary><pre>${JSON.stringify(settings, null, 2)}</pre></details>`;
}
