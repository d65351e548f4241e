// What a run left out, so that a green one claims no more than it showed.
import type { Report, ReportedScenario, Result, SkipCause } from '../result/result.ts';
import { counted } from '../text/counting.ts';
import { distinct, groupBy, largestFirst } from '../text/lists.ts';
import { absentOperations, isJudged, missingShards } from './coverage.ts';
import { isRole } from './matrix.ts';
import type { Note } from './section.ts';

/** Of the reasons for which an operation's checks were skipped, the earliest here says best why it was not judged. */
const TELLING: (SkipCause | undefined)[] = ['waived', 'unsafe', 'lacking', 'excused', undefined, 'shared', 'no-case'];

/** Each skipped check is explained once: with its operation, or else with its scenario, or else by itself. */
export function notTested(report: Report): Note[] {
  const operations = unjudgedOperations(report);
  const skips = report.results.filter((result) => isSkipped(result) && !operations.explained.has(result));
  const byScenario = groupBy(report.results, ({ scenario }) => scenario);
  const allAre = ({ id }: ReportedScenario, test: (result: Result) => boolean): boolean =>
    (byScenario.get(id) ?? []).every(test);
  const idle = report.scenarios.filter((scenario) => allAre(scenario, ({ skipCause }) => skipCause === 'no-case'));
  const skipped = report.scenarios.filter((scenario) => !idle.includes(scenario) && allAre(scenario, isSkipped));
  const unrun = new Set(idsOf([...idle, ...skipped]));
  return [
    operations.note,
    unselectedScenarios(report),
    skippedScenarios(skipped, skips),
    // In a run that was stopped or had no operations, a scenario may lack results for that reason alone.
    report.results.length > 0 && !report.interrupted ? idleScenarios(idle) : undefined,
    missingRoleMatrix(report),
    sharedRecords(report),
    realWrites(report),
    otherSkips(skips.filter(({ scenario }) => !unrun.has(scenario))),
  ].filter((note) => note !== undefined);
}

/** The operations of which no check passed or failed, by reason, and the skips that those reasons stand for. */
function unjudgedOperations(report: Report): { note?: Note; explained: Set<Result> } {
  const byOperation = groupBy(report.results, ({ operation }) => operation);
  const unjudged = report.operations.flatMap(({ name }) => {
    const results = byOperation.get(name) ?? [];
    return results.some(isJudged) ? [] : { name, results, why: whyUnjudged(results) };
  });
  const explained = new Set(unjudged.flatMap(({ results, why }) => results.filter(({ reason }) => reason === why)));
  const absent = absentOperations(report);
  const count = unjudged.length + absent.count;
  if (count === 0) return { explained };
  const part = (size: number, why: string, subjects: string[]): Note => ({
    text: `${counted(size, 'operation')}: ${why}`,
    subjects,
  });
  const details = [
    ...(absent.count > 0 ? [part(absent.count, whyAbsent(report), absent.names)] : []),
    ...largestFirst(unjudged, ({ why }) => why).map((group) =>
      part(
        group.length,
        group[0].why,
        group.map(({ name }) => name),
      ),
    ),
  ];
  return { note: { kind: 'operations', text: `${counted(count, 'operation')} not judged.`, details }, explained };
}

function whyUnjudged(results: Result[]): string {
  if (!results.every(isSkipped)) return 'No check proved anything. The findings say why.';
  const [telling] = results.toSorted((a, b) => TELLING.indexOf(a.skipCause) - TELLING.indexOf(b.skipCause));
  return telling?.reason ?? 'Not sent: the run ended first.';
}

function whyAbsent(report: Report): string {
  const { operations = [], tags = [] } = report.selection ?? {};
  const isNarrowed = operations.length + tags.length > 0;
  if (missingShards(report).length > 0) return isNarrowed ? 'In other shards, or not selected.' : 'In other shards.';
  return isNarrowed ? 'Not selected.' : 'No selected scenario applies.';
}

function unselectedScenarios({ unselectedScenarios: scenarios, selection }: Report): Note | undefined {
  if (!scenarios) {
    return {
      kind: 'unselected',
      text: 'The release that wrote this report did not record the scenarios that it left out.',
    };
  }
  if (scenarios.length === 0) return undefined;
  const steps = [
    !selection?.extended && 'add --extended',
    selection?.scenarios.length && 'leave out --scenario',
    selection?.scenariosVariable && 'clear the variable scenarios',
  ].filter(Boolean);
  const needy = groupBy(
    scenarios.filter(({ needs }) => needs),
    needsText,
  );
  return {
    kind: 'unselected',
    text: `${counted(scenarios.length, 'scenario')} not selected.${steps.length > 0 ? ` To run all, ${steps.join(' and ')}.` : ''}`,
    scenarios: idsOf(scenarios),
    details: Array.from(needy, ([text, group]) => ({ text, scenarios: idsOf(group) })),
  };
}

/** "The identity peer" gives "Needs the identity peer." */
export function needsText({ needs }: ReportedScenario): string {
  return needs ? `Needs ${needs.replace(/^[A-Z](?![A-Z])/, (first) => first.toLowerCase()).replace(/\.$/, '')}.` : '';
}

function skippedScenarios(scenarios: ReportedScenario[], skips: Result[]): Note | undefined {
  if (scenarios.length === 0) return undefined;
  const needs = new Map(scenarios.map((scenario) => [scenario.id, needsText(scenario)]));
  // A check stops at the first thing that it lacks, so its reason may not name all that the scenario needs.
  const why = ({ reason, skipCause, scenario }: Result): string =>
    skipCause === 'lacking' ? `${reason} ${needs.get(scenario)}`.trim() : reason;
  const own = skips.filter(({ scenario, skipCause }) => needs.has(scenario) && skipCause !== 'no-case');
  return {
    kind: 'skipped',
    text: `${counted(scenarios.length, 'scenario')} skipped on every operation.`,
    scenarios: idsOf(scenarios),
    details: largestFirst(own, why).map((group) => ({ text: why(group[0]), scenarios: scenariosOf(group) })),
  };
}

function idleScenarios(scenarios: ReportedScenario[]): Note | undefined {
  if (scenarios.length === 0) return undefined;
  const text = `${counted(scenarios.length, 'scenario')} had nothing to try on any operation of this run.`;
  return { kind: 'no-case', text, scenarios: idsOf(scenarios) };
}

function missingRoleMatrix({ roleIdentities = [], scenarios, unselectedScenarios = [] }: Report): Note | undefined {
  if (roleIdentities.length === 0 || scenarios.some(isRole)) return undefined;
  const why = unselectedScenarios.some(isRole)
    ? 'Its scenarios were not selected.'
    : "No role is known. List them under the config's roles.accepted, and run with --extended.";
  const text = `The role matrix, although the environment has identities for it. ${why}`;
  return { kind: 'roles', text, subjects: roleIdentities };
}

function sharedRecords({ operations }: Report): Note | undefined {
  const subjects = operations.filter(({ shared }) => shared).map(({ name }) => name);
  if (subjects.length === 0) return undefined;
  const text = `Whether one user can reach another's records, on ${counted(subjects.length, 'operation')} whose records the config calls shared.`;
  return { kind: 'shared', text, subjects };
}

function realWrites({ writes, operations }: Report): Note | undefined {
  if (writes !== 'none' || !operations.some(({ name }) => /^(POST|PUT|PATCH|DELETE) /.test(name))) return undefined;
  const text =
    'Writes that the API should carry out, since writes is none. With own, they are tried on records that the run creates.';
  return { kind: 'writes', text };
}

function otherSkips(skips: Result[]): Note | undefined {
  if (skips.length === 0) return undefined;
  const hasNoCase = ([{ skipCause }]: [Result, ...Result[]]): number => Number(skipCause === 'no-case');
  const details = largestFirst(skips, ({ reason }) => reason)
    .sort((a, b) => hasNoCase(a) - hasNoCase(b))
    .map((group) => ({
      text: `${counted(group.length, 'check')}: ${group[0].reason}`,
      scenarios: scenariosOf(group),
      subjects: distinct(group.map(({ operation }) => operation)),
    }));
  return { kind: 'checks', text: `${counted(skips.length, 'single check')} skipped.`, details };
}

function isSkipped({ verdict }: Result): boolean {
  return verdict === 'skipped';
}

function idsOf(scenarios: ReportedScenario[]): string[] {
  return scenarios.map(({ id }) => id);
}

function scenariosOf(results: Result[]): string[] {
  return distinct(results.map(({ scenario }) => scenario));
}
