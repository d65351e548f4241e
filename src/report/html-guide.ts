// The parts of the page that tell a reader who has never used gatefive what was proved.
import type { Report, ReportedScenario, Result } from '../result/result.ts';
import { groupBy } from '../text/lists.ts';
import { fieldList } from './html-finding.ts';
import { type Mark, markOf } from './mark.ts';
import { type Markup, markup } from './markup.ts';
import { needsText } from './not-tested.ts';
import type { LabelledText } from './wording.ts';

export const INTRODUCTION =
  'gatefive called this API in ways that it must refuse, such as with a wrong key, and in ways that it must serve. Each way is a scenario, and one scenario on one operation is a check.';

const TERMS: LabelledText[] = [
  [
    'Held',
    'No check failed or was inconclusive, apart from known ones. It says nothing of what stands under Not tested.',
  ],
  ['Failed', 'The API answered a check wrongly: it served what it must refuse, or gave another answer than it should.'],
  ['Not proven', 'Nothing failed, but a check was inconclusive, or too little was shown for the run to hold.'],
  ['Judged', 'At least one check of the operation passed or failed.'],
  [
    'Control',
    'A further call that shows why a check got its answer. If the same call with a valid key is served, then it was the wrong key that was refused, and not a wrong address.',
  ],
  [
    'Confirmed',
    'The check got the right answer, and its evidence, such as a control, would have looked different on a broken API.',
  ],
  ['Unconfirmed', 'The check got the right answer, but a broken API might have given it too. It counts as passed.'],
  ['Inconclusive', 'The check proved nothing either way, as when a credential is missing or the server is down.'],
  [
    'Skipped',
    'The check was left out: the config excuses it, it could have done harm, or it lacks something optional.',
  ],
  ['Known', 'The baseline, a file of accepted findings, lists this result. It does not turn the run red.'],
  ['Gateway', 'The public entrance, which checks keys and tokens.'],
  ['Backend', 'The service behind the gateway, which must check its callers too.'],
];

const OUTCOMES: [Mark, string][] = [
  ['fail', 'failed'],
  ['inconclusive', 'inconclusive'],
  ['pass', 'confirmed'],
  ['unconfirmed', 'unconfirmed'],
  ['skipped', 'skipped'],
];

/** Every scenario, run or not, with what a pass of it shows and how its checks came out. */
export function scenarioGuide({ scenarios, unselectedScenarios = [], results }: Report): Markup {
  const byScenario = groupBy(results, ({ scenario }) => scenario);
  const rows = scenarios.map((scenario) => scenarioRow(scenario, byScenario.get(scenario.id) ?? []));
  const unselected =
    unselectedScenarios.length > 0 &&
    markup`<h3>Not selected, so this run does not show the following</h3>
<ul class="scenarios">${unselectedScenarios.map((scenario) => scenarioRow(scenario, []))}</ul>`;
  return markup`<section class="card" id="scenarios" tabindex="-1"><h2>What each scenario proves</h2>
<p class="aside">A sentence is proved only for the operations on which its check is confirmed.</p>
<ul class="scenarios">${rows}</ul>${unselected}</section>\n`;
}

function scenarioRow(scenario: ReportedScenario, results: Result[]): Markup {
  const byMark = groupBy(results, markOf);
  const outcomes = OUTCOMES.map(
    ([mark, word]) =>
      byMark.has(mark) && markup`<span class="mark ${mark}">${byMark.get(mark)?.length} ${word}</span> `,
  );
  const wasTried = results.some(({ verdict }) => verdict !== 'skipped');
  const needs = !wasTried && scenario.needs && markup` <span class="aside">${needsText(scenario)}</span>`;
  return markup`<li><code>${scenario.id}</code><p>${scenario.proves ?? scenario.title}${needs}</p><p>${results.length > 0 ? outcomes : markup`<span class="mark skipped">not run</span>`}</p></li>\n`;
}

export function glossary(): Markup {
  return markup`<section class="card" id="terms" tabindex="-1"><h2>What the words mean</h2>${fieldList(TERMS)}</section>\n`;
}
