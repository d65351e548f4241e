import type { Report } from '../result/result.ts';
import { counted } from '../text/counting.ts';
import { configBlock } from './advice.ts';
import { causesOf, causeText } from './causes.ts';
import type { Closing } from './closing.ts';
import { controlCommands, pasteable } from './command.ts';
import { findingsOf, type GroupedFinding } from './findings.ts';
import { matrices, type Places } from './html-matrix.ts';
import type { Mark } from './mark.ts';
import { Markup, markup } from './markup.ts';
import { tagsIn } from './matrix.ts';
import { type Section, sectionsOf } from './notes.ts';
import { pageAsset, policyHash } from './page-assets.ts';
import { jsonWithList } from './pieces.ts';
import { type LabelledText, recordOf } from './wording.ts';

/** Longer lists start folded. */
const MOST_UNFOLDED = 12;
const MOST_UNFOLDED_LINES = 25;

/** One file that needs no network. It is readable without its script, which adds the filters and the details. */
export function* htmlReport(report: Report, closing: Closing): Iterable<string> {
  const [style, script] = [pageAsset('page.css'), pageAsset('page.js')];
  yield markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; style-src ${policyHash(style)}; script-src ${policyHash(script)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${closing.word}: ${report.api.title}, ${report.environment} · gatefive</title>
<style>${new Markup(style)}</style>
</head>
<body>\n`.source;
  for (const { source } of bodyOf(report, closing)) yield source;
  yield '<script type="application/json" id="data">';
  const { scenarios, operations } = report;
  for (const piece of jsonWithList((results) => ({ scenarios, operations, results }), report.results)) {
    yield piece.replaceAll('<', '\\u003c');
  }
  yield `</script>\n<script>${script}</script>\n</body>\n</html>\n`;
}

function* bodyOf(report: Report, closing: Closing): Iterable<Markup> {
  const places: Places = new Map(report.results.map((result, index) => [result, index]));
  const findings = findingsOf(report);
  const sections = sectionsOf(report);
  yield headerOf(report, closing, findings.length);
  yield markup`<main>\n`;
  for (const section of sections) if (section.urgent) yield sectionOf(section);
  yield* adviceOf(report);
  yield filterControls(report);
  yield* matrices(report, places);
  if (findings.length > 0) yield markup`<h2 id="findings">Findings</h2>\n`;
  for (const finding of findings) yield findingOf(finding, places);
  yield markup`<h2 id="record">Record</h2>\n`;
  for (const section of sections) if (!section.urgent) yield sectionOf(section);
  yield markup`<section class="card"><h3>This run</h3>${fieldList(recordOf(report))}</section>
</main>
<dialog aria-labelledby="detail-title"><form method="dialog"><button>Close</button></form><div id="detail"></div></dialog>\n`;
}

function headerOf(report: Report, { conclusion, word, why }: Closing, findings: number): Markup {
  const { api, environment, operations, writes, startedAt } = report;
  return markup`<header>
<nav><b>gatefive</b>${findings > 0 && markup`<a href="#findings">${counted(findings, 'finding')}</a>`}<a href="#record">Record</a></nav>
<div><h1>${api.title}</h1>
<p>Environment <b>${environment}</b> · ${counted(operations.length, 'operation')} · writes <b>${writes}</b> · ${startedAt.slice(0, 16).replace('T', ' ')} UTC</p></div>
<p class="closing ${conclusion}"><strong>${word}</strong> ${why}</p>
</header>\n`;
}

function adviceOf(report: Report): Markup[] {
  const { causes, others } = causesOf(report);
  const config = configBlock(report);
  const items = causes.map((cause) => markup`<li>${causeText(cause)}</li>`);
  const rest = others > 0 && markup`<li>… and ${counted(others, 'smaller cause')}, under Findings.</li>`;
  const lines = config?.split('\n').length ?? 0;
  const block = markup`<pre class="copyable">${config}</pre>`;
  const shown =
    lines > MOST_UNFOLDED_LINES ? markup`<details><summary>Show all ${lines} lines</summary>${block}</details>` : block;
  return [
    ...(causes.length > 0
      ? [markup`<section class="card"><h3>Causes, largest first</h3><ul>${items}${rest}</ul></section>\n`]
      : []),
    ...(config ? [markup`<section class="card" id="config"><h3>Config to paste</h3>${shown}</section>\n`] : []),
  ];
}

/** The counts are also the legend and the filter by verdict. */
function filterControls({ summary, operations }: Report): Markup {
  const labels: [Mark, string][] = [
    ['pass', 'passed'],
    ['fail', 'failed'],
    ['inconclusive', 'inconclusive'],
    ['unconfirmed', 'unconfirmed'],
    ['skipped', 'skipped'],
  ];
  const counts = labels.map(
    ([mark, label]) =>
      markup`<button class="card${summary[mark] === 0 && ' zero'}" data-verdict="${mark}" aria-pressed="false"><span class="mark ${mark}" aria-hidden="true"></span><b>${summary[mark]}</b> ${label}</button>`,
  );
  const tags = tagsIn(operations);
  return markup`<div class="counts" role="group" aria-label="Filter by verdict">${counts}</div>
<div class="filters"><h2>Scenarios</h2>
<output id="shown"></output>
<button id="clear" hidden>Clear filters</button>
<select id="tag" aria-label="Filter by tag"><option>All tags</option>${tags.map((tag) => markup`<option>${tag}</option>`)}</select>
<input id="text" type="search" aria-label="Filter by text" placeholder="Filter by path, tag or finding">
</div>
<noscript><p>The filters, and each check's request and response, need JavaScript.</p></noscript>\n`;
}

function findingOf(finding: GroupedFinding, places: Places): Markup {
  const { verdict, known, title, fields, operations, results, example } = finding;
  const commands = example?.curl ? [pasteable(example.curl), ...controlCommands(example)] : [];
  const several = results.length > operations.length;
  const links = results.map(
    (result) =>
      markup`<button data-result="${places.get(result)}">${result.operation}${several && `: ${result.scenario}`}</button>`,
  );
  return markup`<article class="card finding"><h3><span class="mark ${verdict}${known && ' known'}">${known && 'known '}${verdict}</span> ${title}</h3>
${fieldList(fields)}
<details${results.length <= MOST_UNFOLDED && ' open'}><summary>${counted(operations.length, 'operation')}</summary><p class="names">${links}</p></details>
${commands.map((command) => markup`<pre class="copyable">${command}</pre>`)}</article>\n`;
}

function sectionOf({ heading, urgent, notes }: Section): Markup {
  const folded = (count: number, content: Markup): Markup =>
    count > MOST_UNFOLDED ? markup`<details><summary>Show all ${count}</summary>${content}</details>` : content;
  const items = notes.map(({ text, subjects }) => {
    const names = markup`<span class="names">${subjects.map((subject) => markup`<code>${subject}</code>`)}</span>`;
    return markup`<li>${text} ${folded(subjects.length, names)}</li>\n`;
  });
  return markup`<section class="card${urgent && ' urgent'}"><h3>${heading}</h3>${folded(items.length, markup`<ul>${items}</ul>`)}</section>\n`;
}

function fieldList(fields: LabelledText[]): Markup {
  return markup`<dl>${fields.map(([label, value]) => markup`<dt>${label}</dt><dd>${value}</dd>`)}</dl>`;
}
