import type { Report } from '../result/result.ts';
import { counted } from '../text/counting.ts';
import { configBlock } from './advice.ts';
import { causesOf, causeText } from './causes.ts';
import type { Closing } from './closing.ts';
import { coverageOf, coverageText, unjudgedScenarios } from './coverage.ts';
import { findingsOf, type GroupedFinding, remediesOf } from './findings.ts';
import { fieldList, findingCommands } from './html-finding.ts';
import { glossary, INTRODUCTION, scenarioGuide } from './html-guide.ts';
import { matrices, type Places } from './html-matrix.ts';
import { MOST_UNFOLDED, sectionHtml } from './html-section.ts';
import type { Mark } from './mark.ts';
import { Markup, markup } from './markup.ts';
import { tagsIn } from './matrix.ts';
import { sectionsOf } from './notes.ts';
import { pageAsset, policyHash } from './page-assets.ts';
import { jsonWithList } from './pieces.ts';
import { recordOf } from './wording.ts';

/** A longer block of config starts folded. */
const MOST_UNFOLDED_LINES = 25;

/**
 * One file that needs no network. It is readable without its script, which adds the filters and the details.
 * In an estate, where two APIs may have one title, an API goes by its name as it does in the index.
 */
export function* htmlReport(report: Report, closing: Closing, inEstate = false): Iterable<string> {
  const [style, script] = [pageAsset('page.css'), pageAsset('page.js')];
  yield markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; style-src ${policyHash(style)}; script-src ${policyHash(script)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${closing.word}: ${inEstate ? report.api.slug : report.api.title}, ${report.environment} · gatefive</title>
<style>${new Markup(style)}</style>
</head>
<body>\n`.source;
  const findings = findingsOf(report);
  yield headerOf(report, closing, findings.length, inEstate).source;
  for (const { source } of mainOf(report, findings)) yield source;
  yield '<script type="application/json" id="data">';
  const { scenarios, operations } = report;
  for (const piece of jsonWithList((results) => ({ scenarios, operations, results }), report.results)) {
    yield piece.replaceAll('<', '\\u003c');
  }
  yield `</script>\n<script>${script}</script>\n</body>\n</html>\n`;
}

function headerOf(report: Report, { conclusion, word, why }: Closing, findings: number, inEstate: boolean): Markup {
  const { api, environment, writes, startedAt, scenarios, unselectedScenarios } = report;
  const allScenarios = scenarios.length + (unselectedScenarios?.length ?? 0);
  const ofScenarios =
    unselectedScenarios &&
    `, in ${allScenarios - unjudgedScenarios(report).length} of ${counted(allScenarios, 'scenario')}`;
  return markup`<header>
<nav><b>gatefive</b>${inEstate && markup`<a href="../index.html">All APIs</a>`}${findings > 0 && markup`<a href="#findings">${counted(findings, 'finding')}</a>`}<a href="#not-tested">Not tested</a><a href="#scenarios">Scenarios</a><a href="#record">Record</a></nav>
<div><h1>${inEstate ? api.slug : api.title}</h1>
<p>${inEstate && `${api.title} · `}Environment <b>${environment}</b> · writes <b>${writes}</b> · ${startedAt.slice(0, 16).replace('T', ' ')} UTC</p></div>
<p class="closing ${conclusion}"><strong>${word}</strong> ${why} <span id="coverage">${coverageText(coverageOf(report))}${ofScenarios}.</span></p>
<p class="introduction">${INTRODUCTION} <a href="#terms">What the words mean</a></p>
</header>\n`;
}

function* mainOf(report: Report, findings: GroupedFinding[]): Iterable<Markup> {
  const places: Places = new Map(report.results.map((result, index) => [result, index]));
  const sections = sectionsOf(report);
  yield markup`<main>\n<p id="notice" class="card urgent" role="alert" hidden></p>\n`;
  for (const section of sections) if (section.urgent) yield sectionHtml(section);
  yield markup`${causeList(report, findings)}${configCard(report)}`;
  yield filterControls(report);
  yield* matrices(report, places);
  if (findings.length > 0) yield markup`<h2 id="findings" tabindex="-1">Findings</h2>\n`;
  for (const [index, finding] of findings.entries()) yield findingOf(finding, index, places);
  for (const section of sections) if (!section.urgent) yield sectionHtml(section);
  yield markup`${scenarioGuide(report)}${glossary()}<section class="card" id="record" tabindex="-1"><h2>Record of this run</h2>${fieldList(recordOf(report))}</section>
</main>
<dialog aria-labelledby="detail-title"><form method="dialog"><button>Close</button></form><div id="detail"></div></dialog>\n`;
}

/** Each cause links to the first of its findings. The others follow that one. */
function causeList(report: Report, findings: GroupedFinding[]): Markup | false {
  const { causes, others } = causesOf(report);
  const items = causes.map((cause) => {
    const own = new Set(cause.results);
    const index = findings.findIndex(({ results }) => results.some((result) => own.has(result)));
    return markup`<li><a href="#${findingId(index)}">${causeText(cause)}</a> ${remediesOf(cause.results)[0]}</li>`;
  });
  const rest = others > 0 && markup`<li>… and <a href="#findings">${counted(others, 'smaller cause')}</a>.</li>`;
  return (
    causes.length > 0 &&
    markup`<section class="card" id="causes"><h2>Causes, largest first</h2><ul>${items}${rest}</ul></section>\n`
  );
}

function configCard(report: Report): Markup | false {
  const config = configBlock(report);
  if (!config) return false;
  const lines = config.split('\n').length;
  const block = markup`<pre class="copyable">${config}</pre>`;
  const shown =
    lines > MOST_UNFOLDED_LINES ? markup`<details><summary>Show all ${lines} lines</summary>${block}</details>` : block;
  return markup`<section class="card" id="config"><h2>Config to paste</h2>${shown}</section>\n`;
}

/** The counts are also the legend and the filter by verdict. */
function filterControls({ summary, operations }: Report): Markup {
  const tile = (mark: Mark, label: string): Markup =>
    markup`<button class="card${summary[mark] === 0 && ' zero'}" data-verdict="${mark}" aria-pressed="false"><span class="mark ${mark}" aria-hidden="true"></span><b>${summary[mark]}</b> ${label}</button>`;
  const tags = tagsIn(operations);
  return markup`<div class="counts" role="group" aria-label="Filter by verdict"><div class="passes">${tile('pass', 'passed')}${tile('unconfirmed', 'of them unconfirmed')}</div>${tile('fail', 'failed')}${tile('inconclusive', 'inconclusive')}${tile('skipped', 'skipped')}</div>
<div class="filters"><h2>Checks</h2>
<output id="shown"></output>
<button id="clear" hidden>Clear filters</button>
<select id="tag" aria-label="Filter by tag"><option>All tags</option>${tags.map((tag) => markup`<option>${tag}</option>`)}</select>
<input id="text" type="search" aria-label="Filter by text" placeholder="Path, scenario, tag or finding">
</div>
<p class="aside" id="about-cells">A number in a cell is the HTTP status. In a blank cell, the scenario does not apply to the operation or was not run on it.</p>
<noscript><p>The filters, and each check's request and response, need JavaScript.</p></noscript>\n`;
}

function findingOf(finding: GroupedFinding, index: number, places: Places): Markup {
  const { verdict, known, title, fields, operations, results } = finding;
  const several = results.length > operations.length;
  const links = results.map(
    (result) =>
      markup`<button data-result="${places.get(result)}">${result.operation}${several && `: ${result.scenario}`}</button>`,
  );
  return markup`<article class="card finding" id="${findingId(index)}" tabindex="-1"><h3><span class="mark ${verdict}${known && ' known'}">${known && 'known '}${verdict}</span> ${title}</h3>
<div class="fields">${fieldList(fields)}</div>
<details${results.length <= MOST_UNFOLDED && ' open'}><summary>${counted(operations.length, 'operation')}</summary><p class="names">${links}</p></details>
<div class="commands">${findingCommands(results)}</div></article>\n`;
}

function findingId(index: number): string {
  return `finding-${index + 1}`;
}
