// The fixes of a run's results, as one block of config that the user may paste.
import type { Fix, Report, Result } from '../result/result.ts';
import { counted } from '../text/counting.ts';
import { distinct, groupBy, largestFirst } from '../text/lists.ts';
import { type ConfigLine, configText } from './config-lines.ts';
import { hasAllOperations } from './coverage.ts';
import { followsAnother } from './findings.ts';
import { type OperationKey, operationNamer } from './operation-globs.ts';
import { parameterAdvice } from './parameter-advice.ts';

type FixOf<Kind extends Fix['kind']> = Extract<Fix, { kind: Kind }> & { operation: string };
type Access = FixOf<'access'>['access'];

const HEADING = [
  '# Nothing here has been applied. Where the config has one of these keys',
  '# already, merge the two: a key may stand only once.',
];
const FEWEST_OPERATION_LINES = 6;

/** What each kind of access gives up, the most open first. */
const ACCESS: [Access, string][] = [
  ['public', 'anyone may call these. No key or token check is tested.'],
  ['key-only', 'the key alone is enough. No token or role check is tested.'],
  ['signed-in', 'any valid token is enough. No role check is tested.'],
];

/** The lines of a block that is read in a terminal or a summary. */
export const SHORT_BLOCK = 20;

/** Valid YAML of about `mostLines` lines at most. Undefined if no result has a fix. */
export function configBlock(report: Report, mostLines = Infinity): string | undefined {
  if (!report.results.some(({ fix }) => fix)) return undefined;
  const nameAll = operationNamer(hasAllOperations(report) ? report.operations.map(({ name }) => name) : []);
  const { general, byOperation } = expectations(report);
  const first = [...settings(fixesOf(report, 'setting')), ...general, ...waivers(report, fixesOf(report, 'waiver'))];
  const open = [...ownership(fixesOf(report, 'ownership')), ...parameterAdvice(report, fixesOf(report, 'parameter'))];
  // Two lines are kept for the key `operations` and for word of what is left.
  const room = mostLines - HEADING.length - configText([...first, ...open]).length - 2;
  const fixes = [...fixesOf(report, 'access'), ...fixesOf(report, 'send-refusals'), ...byOperation];
  const { shown, omitted } = operationLines(fixes, nameAll, Math.max(room, FEWEST_OPERATION_LINES));
  const lines = configText([...first, ...shown, ...withFreeKeys(open, shown)]);
  const rest = omitted > 0 ? [`# ... and ${counted(omitted, 'more key')}, in summary.md.`] : [];
  return lines.length > 0 ? [...HEADING, ...lines, ...rest].join('\n') : undefined;
}

function fixesOf<Kind extends Fix['kind']>({ results }: Report, kind: Kind): FixOf<Kind>[] {
  return results.flatMap(({ fix, known, operation }) =>
    fix?.kind === kind && !known ? [{ ...fix, operation } as FixOf<Kind>] : [],
  );
}

/** Where results ask for different values of one key, the value that most ask for is given. */
function settings(fixes: FixOf<'setting'>[]): ConfigLine[] {
  const leaves = (path: string[], value: unknown): ConfigLine[] =>
    typeof value === 'object' && value !== null && path[1] !== 'body'
      ? Object.entries(value).flatMap(([key, inner]) => leaves([...path, key], inner))
      : [{ path, value }];
  const all = fixes.flatMap(({ path, value }) => leaves(path, value));
  return largestFirst(all, (line) => JSON.stringify(line)).map((same) => ({
    ...same[0],
    after: counted(same.length, 'check'),
  }));
}

/** A top-level line for each status that most checks of a scenario got, and the other fixes. */
function expectations(report: Report): { general: ConfigLine[]; byOperation: FixOf<'expect'>[] } {
  const checksOf = groupBy(report.results, ({ scenario }) => scenario);
  const general: ConfigLine[] = [];
  const byOperation = largestFirst(
    fixesOf(report, 'expect'),
    ({ scenario, status }) => `${status} ${scenario}`,
  ).flatMap((fixes) => {
    const [{ scenario, status }] = fixes;
    const answered = checksOf.get(scenario)?.filter((result) => result.status !== null) ?? [];
    // The line replaces the usual statuses, so it keeps those with which other operations pass.
    const kept = answered.filter(gotExpectedStatus).flatMap((result) => result.status ?? []);
    const mixesServedAndRefused = kept.some((other) => other < 400 !== status < 400);
    if (fixes.length * 2 <= answered.length || mixesServedAndRefused) return fixes;
    const statuses = distinct([...kept, status]).sort();
    const value = statuses.length > 1 ? statuses : status;
    general.push({
      path: ['expect', scenario],
      value,
      above: [expectationCost(fixes[0])],
      after: counted(fixes.length, 'check'),
    });
    return [];
  });
  return { general, byOperation };
}

function gotExpectedStatus(result: Result): boolean {
  return result.verdict === 'pass' || (followsAnother(result) && result.expected.includes(String(result.status)));
}

function expectationCost({ scenario, status }: FixOf<'expect'>): string {
  if (scenario === 'success') return `Your decision: a valid call that gets ${status} no longer fails.`;
  return status < 400
    ? `Your decision: ${scenario} passes on ${status}, though the call is not refused.`
    : `Your decision: ${scenario} passes on ${status}, so a wrong ${status} goes unnoticed.`;
}

/** A list cannot be merged by its keys, so this one repeats the waivers that are in force. */
function waivers(report: Report, fixes: FixOf<'waiver'>[]): ConfigLine[] {
  const operations = distinct(fixes.map(({ operation }) => operation)).filter((name) => !name.includes('*'));
  const value = [
    ...report.waivers,
    { operations, reason: 'No call to it is harmless, and it may be open to any caller.' },
  ];
  return operations.length > 0
    ? [{ path: ['waivers'], value, above: ['Your decision: these are not tested at all.'] }]
    : [];
}

/** Either choice could be wrong: `shared` would hide a breach, and `owned` would fail a sound API. So none is made. */
function ownership(fixes: FixOf<'ownership'>[]): ConfigLine[] {
  const above = ['Who may reach these records: one user, one tenant, or all? Choose one for each, and remove its #.'];
  return distinct(fixes.map(({ key }) => key))
    .sort()
    .map((key, index) => ({
      path: ['operations', key],
      value: { ownership: '<owned | tenant | shared>' },
      above: index === 0 ? above : [],
      isOpen: true,
    }));
}

/** A key may stand only once, and a `*` after the method matches the same operations. */
function withFreeKeys(open: ConfigLine[], settled: ConfigLine[]): ConfigLine[] {
  const taken = new Set(settled.map(({ path }) => path[1]));
  return open.map((line) => {
    const [section = '', key = ''] = line.path;
    const free = section === 'operations' && taken.has(key) ? key.replace(' ', '* ') : key;
    taken.add(free);
    return { ...line, path: [section, free] };
  });
}

type OperationFix = FixOf<'access' | 'send-refusals' | 'expect'>;

/** Operations share a key only if they need all the same settings, so no key overrides another. `room` is in lines. */
function operationLines(
  fixes: OperationFix[],
  nameAll: (names: string[]) => OperationKey[],
  room: number,
): { shown: ConfigLine[]; omitted: number } {
  const needs = Array.from(
    groupBy(fixes, ({ operation }) => operation),
    ([operation, own]) => ({ operation, ...settingsFor(own) }),
  );
  const groups = largestFirst(needs, ({ value }) => JSON.stringify(value)).map((group) => {
    const [{ value, costs }] = group;
    return nameAll(group.map(({ operation }) => operation)).map(({ key, count }, index) => ({
      path: ['operations', key],
      value,
      above: index === 0 ? costs : [],
      after: count > 1 ? `${count} operations` : undefined,
      count,
    }));
  });
  // Each group shows its largest key, so that no kind of fix is hidden by a more common one.
  const ranked = [
    ...groups.flatMap((lines) => lines.slice(0, 1)),
    ...groups.flatMap((lines) => lines.slice(1)).sort((a, b) => b.count - a.count),
  ];
  let used = 0;
  const fitting = ranked.filter(({ above }, index) => {
    used += above.length + 1;
    return used <= room || index === 0;
  });
  return { shown: groups.flat().filter((line) => fitting.includes(line)), omitted: ranked.length - fitting.length };
}

/** An operation's settings, and the comments that say what they give up. */
function settingsFor(fixes: OperationFix[]): { value: object; costs: string[] } {
  const [access, cost] =
    ACCESS.find(([wanted]) => fixes.some((fix) => fix.kind === 'access' && fix.access === wanted)) ?? [];
  const send = fixes.some(({ kind }) => kind === 'send-refusals') ? 'refusals' : undefined;
  const byScenario = groupBy(
    fixes.filter((fix) => fix.kind === 'expect'),
    ({ scenario }) => scenario,
  );
  const statuses = Array.from(byScenario.values(), ([first]) => first).sort((a, b) =>
    a.scenario < b.scenario ? -1 : 1,
  );
  const expect =
    statuses.length > 0 ? Object.fromEntries(statuses.map(({ scenario, status }) => [scenario, status])) : undefined;
  const costs = [
    cost && `Your decision: ${cost}`,
    send && 'Your decision: real writes are sent, and change data if a check is broken.',
  ];
  return {
    value: { access, send, expect },
    costs: [...costs.flatMap((one) => one ?? []), ...statuses.map(expectationCost)],
  };
}
