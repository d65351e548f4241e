import type { Report, Result } from '../result/result.ts';
import { summariseNew } from '../result/summary.ts';
import type { Closing } from './closing.ts';
import { controlCommands, pasteable } from './command.ts';
import { fieldsOf, needsAttention, titleOf } from './findings.ts';
import { type Markup, markup } from './markup.ts';
import { sectionsOf } from './notes.ts';
import { noteText } from './section.ts';
import { countsOf, oneLine, recordOf } from './wording.ts';

/** GitLab reads no file of 30 MB. Past this many characters, a case has only its message. */
const DETAILED = 8_000_000;

/** One suite, with one case a result. */
export function* junitReport(report: Report, { word, why }: Closing): Iterable<string> {
  const { api, environment, summary, results, startedAt, finishedAt } = report;
  const name = oneLine(`${api.title} (${environment})`);
  const seconds = (Math.max(0, Date.parse(finishedAt) - Date.parse(startedAt)) / 1000).toFixed(3);
  const { pass, fail, inconclusive } = summariseNew(results);
  const skipped = results.length - pass - fail - inconclusive;
  const totals = markup`name="${name}" tests="${results.length}" failures="${fail}" errors="${inconclusive}" time="${seconds}"`;
  const properties = recordOf(report).map(
    ([label, value]) => markup`      <property name="${label}" value="${oneLine(value)}"/>\n`,
  );
  yield markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites ${totals}>
  <testsuite ${totals} skipped="${skipped}" timestamp="${startedAt.slice(0, 19)}">
    <properties>\n${properties}    </properties>\n`.source;
  let written = 0;
  for (const result of results) {
    const { source } = caseOf(report, result, written < DETAILED);
    written += source.length;
    yield source;
  }
  yield markup`    <system-out>${word}: ${countsOf(summary)}. ${why}\n`.source;
  for (const { heading, notes } of sectionsOf(report)) {
    for (const note of notes) yield markup`${heading}: ${oneLine(noteText(note, 20))}\n`.source;
  }
  yield '</system-out>\n  </testsuite>\n</testsuites>\n';
}

function caseOf(report: Report, result: Result, detailed: boolean): Markup {
  const { operation, scenario, unconfirmed, mayHaveChanged } = result;
  // Azure DevOps lists cases by name alone, so the name repeats the operation.
  const names = markup`classname="${oneLine(operation)}" name="${oneLine(`${operation}: ${scenario}`)}" time="0"`;
  const remarks = [...unconfirmed.map((note) => `Unconfirmed: ${note}`), ...(mayHaveChanged ? [mayHaveChanged] : [])];
  const output = remarks.length > 0 && markup`<system-out>${remarks.map(oneLine).join('\n')}</system-out>`;
  return markup`    <testcase ${names}>${outcomeOf(report, result, detailed)}${output}</testcase>\n`;
}

function outcomeOf(report: Report, result: Result, detailed: boolean): Markup | undefined {
  const { verdict, reason, finding, curl } = result;
  if (verdict === 'skipped') return markup`<skipped message="${oneLine(reason)}"/>`;
  if (!needsAttention(result)) return undefined;
  // JUnit has no expected failure, and a CI system would block on a real one.
  if (result.known) {
    const message = `Known ${verdict === 'fail' ? 'failure' : 'inconclusive result'}, in the baseline: ${titleOf(result)}`;
    return markup`<skipped message="${oneLine(message)}"/>`;
  }
  const element = verdict === 'fail' ? 'failure' : 'error';
  // GitLab shows the text and not the message, so the text starts with it.
  const title = oneLine(titleOf(result));
  const fields = fieldsOf(report, [result]).map(([label, value]) => `\n${label}: ${oneLine(value)}`);
  const text =
    detailed &&
    [[title, ...fields].join(''), ...(curl ? [pasteable(curl)] : []), ...controlCommands(result)].join('\n\n');
  return markup`<${element} type="${oneLine(finding?.cause ?? verdict)}" message="${title}">${text}</${element}>`;
}
