import { coverageText } from '../coverage.ts';
import { INDEX_SIGNATURE } from '../discard.ts';
import { sectionHtml } from '../html-section.ts';
import { Markup, markup } from '../markup.ts';
import { pageAsset, policyHash } from '../page-assets.ts';
import { COLUMNS, type Overview, reportLink, type Standing, type State, WORDS } from './overview.ts';

const MARKS: Record<State, string> = {
  failed: 'fail',
  untested: 'inconclusive',
  interrupted: 'inconclusive',
  unproven: 'inconclusive',
  held: 'pass',
};

/** One file with no script. Its links are relative, so the folder can be moved or published as it is. */
export function indexHtml(overview: Overview): string {
  const { title, environment, startedAt, standings, conclusion, why, notTested } = overview;
  const style = pageAsset('index.css');
  return markup`<!doctype html>
${new Markup(INDEX_SIGNATURE)}
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; style-src ${policyHash(style)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${WORDS[conclusion]}: ${title}, ${environment} · gatefive</title>
<style>${new Markup(style)}</style>
</head>
<body>
<header>
<nav><b>gatefive</b></nav>
<div><h1>${title}</h1>
<p>Environment <b>${environment}</b> · ${startedAt.slice(0, 16).replace('T', ' ')} UTC</p></div>
<p class="closing ${conclusion}"><strong>${WORDS[conclusion]}</strong> ${why}</p>
</header>
<main>
<h2>APIs, worst first</h2>
<ol class="card apis">
${standings.map(rowOf)}</ol>
${sectionHtml(notTested)}</main>
</body>
</html>
`.source;
}

function rowOf({ slug, title, state, why, summary, coverage, worst }: Standing): Markup {
  const counts = COLUMNS.map(([key, label]) =>
    summary && summary[key] > 0 ? markup`<span><b>${summary[key]}</b> ${label.toLowerCase()}</span> ` : false,
  );
  return markup`<li><span><span class="mark ${MARKS[state]}">${WORDS[state]}</span></span>
<p>${summary ? markup`<a href="${reportLink(slug)}"><b>${slug}</b></a>` : markup`<b>${slug}</b>`}${title !== slug && markup`<small>${title}</small>`}</p>
<p class="why">${worst ? markup`<a href="${worst.link}">${worst.title}</a><small><code>${worst.operation}</code> · ${why}</small>` : why}</p>
<p class="tally">${counts}${coverage && markup`<small>${coverageText(coverage)}</small>`}</p></li>\n`;
}
