// What an estate's index says, in whichever format.
import type { Report, Summary } from '../../result/result.ts';
import { type Conclusion, summariseNew } from '../../result/summary.ts';
import { counted, listed } from '../../text/counting.ts';
import { distinct } from '../../text/lists.ts';
import type { Closing } from '../closing.ts';
import { type Coverage, coverageOf, coverageText, unjudgedScenarios } from '../coverage.ts';
import { findingsOf, gotThrough } from '../findings.ts';
import { type Note, notTestedSection, type Section } from '../section.ts';

export type State = Conclusion | 'untested';

/** One API's line. Without a `summary`, it has no reports. */
export interface Standing {
  slug: string;
  state: State;
  why: string;
  title?: string;
  summary?: Summary;
  coverage?: Coverage;
  /** The scenarios of which no check passed or failed, selected or not. */
  unjudgedScenarios?: string[];
  /** The counts without what the baseline knows. */
  fresh?: Summary;
  /** How many calls that should have been refused were served. */
  served?: number;
  /** The finding to read first, and the address of one of its checks, relative to the index. */
  worst?: { title: string; operation: string; link: string };
  mayHaveChanged?: boolean;
}

interface RunMetadata {
  name?: string;
  environment: string;
  startedAt: string;
  shard?: { index: number; total: number };
  /** How many APIs the estate has, selected or not. */
  total: number;
  /** The slugs that the baseline or the environment names, and no config has. */
  missing?: string[];
}

export interface Overview extends RunMetadata {
  title: string;
  /** The worst first. */
  standings: Standing[];
  conclusion: Conclusion;
  /** Such as "20 APIs: 1 failed, 19 held. 130 of 140 operations judged." */
  why: string;
  notTested: Section;
}

/** In the order of the index. */
export const WORDS: Record<State, string> = {
  failed: 'Failed',
  untested: 'Not tested',
  interrupted: 'Interrupted',
  unproven: 'Not proven',
  held: 'Held',
};
const STATES = Object.keys(WORDS) as State[];

export function standingOf(report: Report, { conclusion, why }: Closing): Standing {
  const { slug, title } = report.api;
  const findings = findingsOf(report).filter(({ known }) => !known);
  const served = findings.flatMap(({ results }) => results).filter(gotThrough);
  const result = served[0] ?? findings[0]?.results[0];
  const view = result && new URLSearchParams({ check: `${result.scenario} ${result.operation}` });
  return {
    slug,
    title,
    state: conclusion,
    why,
    summary: report.summary,
    coverage: coverageOf(report),
    unjudgedScenarios: unjudgedScenarios(report),
    fresh: summariseNew(report.results),
    served: served.length,
    worst: result && {
      title: result.finding?.title ?? result.reason,
      operation: result.operation,
      link: `${reportLink(slug)}#${view}`,
    },
    mayHaveChanged: report.leftovers.length > 0 || report.results.some(({ mayHaveChanged }) => mayHaveChanged),
  };
}

export function reportLink(slug: string): string {
  return `${slug}/report.html`;
}

export function overviewOf(unranked: Standing[], metadata: RunMetadata): Overview {
  const standings = unranked.toSorted(worstFirst);
  const slugs = (has: (standing: Standing) => unknown): string[] => standings.filter(has).map(({ slug }) => slug);
  const count = (wanted: State): number => slugs(({ state }) => state === wanted).length;
  const counts = STATES.filter(count).map((state) => `${count(state)} ${WORDS[state].toLowerCase()}`);
  const worst = count('interrupted') > 0 ? 'interrupted' : (standings[0]?.state ?? 'held');
  const changed = slugs(({ mayHaveChanged }) => mayHaveChanged);
  const reported = standings.flatMap(({ coverage }) => coverage ?? []);
  const sum = (key: keyof Coverage): number => reported.reduce((total, coverage) => total + coverage[key], 0);
  // Nothing is known of the operations of an API that has no report.
  const among = reported.length < metadata.total ? `, in ${counted(reported.length, 'API')}` : '';
  const remarks = [
    `${counted(standings.length, 'API')}: ${counts.join(', ')}.`,
    reported.length > 0 && `${coverageText({ judged: sum('judged'), all: sum('all') })}${among}.`,
    standings.length < metadata.total && `The run was narrowed: the estate has ${metadata.total}.`,
    metadata.missing?.length && `Not found, and so not tested: ${listed(metadata.missing, 10)}.`,
    metadata.shard && `This is shard ${metadata.shard.index} of ${metadata.shard.total}.`,
    changed.length > 0 && `Data may have changed in ${listed(changed, 10)}.`,
  ];
  return {
    ...metadata,
    title: metadata.name ?? 'Estate',
    standings,
    conclusion: worst === 'untested' ? 'unproven' : worst,
    why: remarks.filter(Boolean).join(' '),
    notTested: notTestedSection(notTestedIn(standings, metadata)),
  };
}

function notTestedIn(standings: Standing[], { total, missing = [] }: RunMetadata): Note[] {
  const unreported = standings.filter(({ summary }) => !summary).map(({ slug }) => slug);
  const partial = standings.flatMap(({ slug, coverage }) =>
    coverage && coverage.judged < coverage.all ? `${slug}: ${coverage.all - coverage.judged} of ${coverage.all}` : [],
  );
  const scenarios = distinct(standings.flatMap(({ unjudgedScenarios = [] }) => unjudgedScenarios));
  const notes: (Note | false)[] = [
    unreported.length > 0 && {
      kind: 'apis',
      text: `${counted(unreported.length, 'API')} without a report.`,
      subjects: unreported,
    },
    missing.length > 0 && { kind: 'apis', text: `${counted(missing.length, 'API')} not found.`, subjects: missing },
    standings.length < total && { kind: 'apis', text: `${counted(total - standings.length, 'API')} not selected.` },
    partial.length > 0 && {
      kind: 'operations',
      text: "Operations not judged. Each API's report says why.",
      subjects: partial,
    },
    scenarios.length > 0 && {
      kind: 'unselected',
      text: "Scenarios not judged in one API or more. Each API's report says what they need.",
      scenarios,
    },
  ];
  return notes.filter((note) => note !== false);
}

/** A call that got through is worse than any number of wrong statuses. */
function worstFirst(a: Standing, b: Standing): number {
  const more = (count: (standing: Standing) => number | undefined): number => (count(b) ?? 0) - (count(a) ?? 0);
  return (
    STATES.indexOf(a.state) - STATES.indexOf(b.state) ||
    more(({ served }) => served) ||
    more(({ fresh }) => fresh?.fail) ||
    more(({ fresh }) => fresh?.inconclusive) ||
    more(({ summary }) => summary?.fail) ||
    more(({ summary }) => summary?.unconfirmed) ||
    (a.slug < b.slug ? -1 : 1)
  );
}

/** The counts that an index shows, in the order of its columns. */
export const COLUMNS: [keyof Summary, string][] = [
  ['fail', 'Failed'],
  ['inconclusive', 'Inconclusive'],
  ['pass', 'Passed'],
  ['unconfirmed', 'Unconfirmed'],
  ['skipped', 'Skipped'],
];
