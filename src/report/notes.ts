import type { Leftover, Report, Result, Waiver, WeakExpectation } from '../result/result.ts';
import { counted, listed } from '../text/counting.ts';
import { distinct, groupBy, largestFirst } from '../text/lists.ts';
import { filtersOf, missingShards } from './coverage.ts';
import { notTested } from './not-tested.ts';
import { type Note, notTestedSection, type Section } from './section.ts';

/** What every format says beside the verdicts, the most serious first. */
export function sectionsOf(report: Report): Section[] {
  const { results, leftovers, waivers, weakExpectations = [] } = report;
  const urgent = (id: string, heading: string, notes: Note[]): Section => ({ id, heading, urgent: true, notes });
  const usual = (id: string, heading: string, notes: Note[]): Section => ({ id, heading, urgent: false, notes });
  return [
    urgent('incomplete', 'Incomplete', gapsOf(report).map(plainNote)),
    urgent('changes', 'Data may have changed', changesOf(results)),
    urgent('leftovers', 'Test data left behind', leftovers.map(leftoverNote)),
    urgent('narrowed', 'Narrowed run', narrowingOf(report)),
    urgent('expectations', 'Expectations that accept a 2xx for a refusal', weakExpectations.map(expectationNote)),
    notTestedSection(notTested(report)),
    usual('fixed', 'Fixed since the baseline', fixedNotes(report)),
    usual('unconfirmed', 'Unconfirmed passes', unconfirmedNotes(results)),
    usual('waivers', 'Waivers', waivers.map(waiverNote)),
    usual('warnings', 'Warnings', report.warnings.map(plainNote)),
  ].filter(({ notes }) => notes.length > 0);
}

function plainNote(text: string): Note {
  return { text };
}

function leftoverNote({ operation, resource, reason }: Leftover): Note {
  return { text: reason, subjects: [resource, operation] };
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
  return largestFirst(notes, ({ how }) => how).map((group) => {
    const what = distinct(group.map((note) => note.what)).slice(0, 4);
    const checks = distinct(group.map(({ result }) => result));
    return {
      text: `${counted(checks.length, 'check')}: ${[...what, group[0].how].join(' ').trim()}`,
      subjects: distinct(checks.map(({ scenario }) => scenario)),
    };
  });
}
