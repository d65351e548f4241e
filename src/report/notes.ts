import type { Report, Result, Waiver, WeakExpectation } from '../result/result.ts';
import { counted, listed } from '../text/counting.ts';
import { distinct, groupBy } from '../text/lists.ts';
import { filtersOf, missingShards } from './coverage.ts';

interface Note {
  text: string;
  /** The names that it is about. */
  subjects: string[];
}

export interface Section {
  heading: string;
  /** Whether the reader must not miss it. */
  urgent: boolean;
  notes: Note[];
}

/** What every format says beside the verdicts, the most serious first. */
export function sectionsOf(report: Report): Section[] {
  const { results, leftovers, waivers, weakExpectations = [] } = report;
  const sections: [string, boolean, Note[]][] = [
    ['Incomplete', true, gapsOf(report).map((text) => ({ text, subjects: [] }))],
    ['Data may have changed', true, changesOf(results)],
    [
      'Test data left behind',
      true,
      leftovers.map(({ operation, resource, reason }) => ({ text: reason, subjects: [resource, operation] })),
    ],
    ['Narrowed run', true, narrowingOf(report)],
    ['Expectations that accept a 2xx for a refusal', true, weakExpectations.map(expectationNote)],
    ['Fixed since the baseline', false, fixedNotes(report)],
    ['Unconfirmed passes', false, unconfirmedNotes(results)],
    ['Skipped', false, skipsOf(results)],
    ['Waivers', false, waivers.map(waiverNote)],
    ['Warnings', false, report.warnings.map((text) => ({ text, subjects: [] }))],
  ];
  return sections
    .filter(([, , notes]) => notes.length > 0)
    .map(([heading, urgent, notes]) => ({ heading, urgent, notes }));
}

export function noteText({ text, subjects }: Note, most: number): string {
  return subjects.length > 0 ? `${text} (${listed(subjects, most)})` : text;
}

function gapsOf(report: Report): string[] {
  const gaps = report.interrupted ? ['The run was interrupted, so checks are missing.'] : [];
  const missing = missingShards(report).map(String);
  if (missing.length === 0) return gaps;
  const [noun, verb] = missing.length === 1 ? ['Shard', 'is'] : ['Shards', 'are'];
  const shards = `${noun} ${listed(missing, 20)} of ${report.shards?.total} ${verb} missing from this report.`;
  return [...gaps, `${shards} Give every shard's report.json to "gatefive report".`];
}

function narrowingOf(report: Report): Note[] {
  const subjects = filtersOf(report);
  return subjects.length > 0 ? [{ text: 'Only part of the API was checked.', subjects }] : [];
}

function expectationNote({ operations = 'all operations', scenario, statuses }: WeakExpectation): Note {
  const text = `The config expects ${statuses.join(' or ')} for ${scenario}, so a call that is let through passes.`;
  return { text, subjects: [operations] };
}

function fixedNotes({ baseline }: Report): Note[] {
  const subjects = baseline?.fixed.map(({ operation, scenario }) => `${operation}: ${scenario}`) ?? [];
  const text = `${counted(subjects.length, 'check')} fixed. Run with --update-baseline, or the same fault can return unnoticed.`;
  return subjects.length > 0 ? [{ text, subjects }] : [];
}

function waiverNote({ reason, until, operations = ['all operations'], scenarios = ['all scenarios'] }: Waiver): Note {
  return { text: until ? `Until ${until}: ${reason}` : reason, subjects: [...scenarios, ...operations] };
}

function changesOf(results: Result[]): Note[] {
  const changing = results.filter(({ mayHaveChanged }) => mayHaveChanged);
  return [...groupBy(changing, ({ mayHaveChanged = '' }) => mayHaveChanged)].map(([text, group]) => ({
    text,
    subjects: group.map(({ operation, scenario }) => `${operation}: ${scenario}`),
  }));
}

/** An unconfirmed note says what was not shown, then how to show it. Each way is given once. */
function unconfirmedNotes(results: Result[]): Note[] {
  const notes = results.flatMap((result) =>
    result.unconfirmed.map((note) => {
      const [, what = '', how = note] = /^(.*?\.) (.+)$/s.exec(note) ?? [];
      return { result, what, how };
    }),
  );
  return [...groupBy(notes, ({ how }) => how)].map(([how, group]) => {
    const what = distinct(group.map((note) => note.what)).slice(0, 4);
    return aboutChecks([...what, how].join(' ').trim(), distinct(group.map(({ result }) => result)));
  });
}

function skipsOf(results: Result[]): Note[] {
  const skipped = results.filter(({ verdict }) => verdict === 'skipped');
  return [...groupBy(skipped, ({ reason }) => reason)].map(([reason, group]) => aboutChecks(reason, group));
}

function aboutChecks(text: string, results: Result[]): Note {
  return {
    text: `${counted(results.length, 'check')}: ${text}`,
    subjects: distinct(results.map(({ scenario }) => scenario)),
  };
}
