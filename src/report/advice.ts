// The fixes of a run's results, as one block of config that the user may paste.
import type { Fix, Report, Result, Setting } from '../result/result.ts';
import { counted } from '../text/counting.ts';
import { distinct, groupBy } from '../text/lists.ts';
import { hasAllOperations } from './coverage.ts';
import { followsAnother } from './findings.ts';
import { type OperationKey, operationNamer } from './operation-globs.ts';
import { parameterAdvice } from './parameter-advice.ts';
import { setYaml, type YamlMapping, yamlLines, yamlString } from './yaml-text.ts';

type FixOf<Kind extends Fix['kind']> = Extract<Fix, { kind: Kind }> & { operation: string };
type Access = FixOf<'access'>['access'];

const HEADING = [
  '# Nothing here has been applied. Where the config has one of these keys',
  '# already, merge the two: a key may stand only once.',
];
const SCOPED_NOTE = '  # Fill in a real value for each, and remove its #. It serves only that resource.';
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
  const config: YamlMapping = new Map();
  addSettings(config, fixesOf(report, 'setting'));
  const ownExpectations = addExpectations(config, report);
  const { note, shared, scoped } = parameterAdvice(report, fixesOf(report, 'parameter'));
  const sharedLines = shared.length > 0 ? [...(config.has('parameters') ? [] : ['parameters:']), note, ...shared] : [];
  const scopedCount = scoped.length > 0 ? scoped.length + 1 : 0;
  // Two lines are kept for the key `operations` and for word of what is left.
  const room = mostLines - HEADING.length - yamlLines(config).length - sharedLines.length - scopedCount - 2;
  const omitted = addOperations(config, report, ownExpectations, Math.max(room, FEWEST_OPERATION_LINES));

  const operations = config.get('operations')?.value;
  const keys: YamlMapping = operations instanceof Map ? operations : new Map();
  const parameters = config.get('parameters');
  config.delete('operations');
  config.delete('parameters');
  const operationLines = [
    ...yamlLines(keys, '  '),
    ...(omitted > 0 ? [`  # ... and ${counted(omitted, 'more key')}, in report.html.`] : []),
    ...(scoped.length > 0 ? [shared.length > 0 ? SCOPED_NOTE : note] : []),
    ...scoped.map((line) => line(keys)),
  ];
  const lines = [
    ...yamlLines(config),
    ...(operationLines.length > 0 ? ['operations:', ...operationLines] : []),
    ...(parameters ? yamlLines(new Map([['parameters', parameters]])) : []),
    ...sharedLines,
  ];
  return lines.length > 0 ? [...HEADING, ...lines].join('\n') : undefined;
}

function fixesOf<Kind extends Fix['kind']>({ results }: Report, kind: Kind): FixOf<Kind>[] {
  return results.flatMap(({ fix, known, operation }) =>
    fix?.kind === kind && !known ? [{ ...fix, operation } as FixOf<Kind>] : [],
  );
}

function largestFirst<Item>(items: Item[], keyOf: (item: Item) => string): [Item, ...Item[]][] {
  return [...groupBy(items, keyOf).values()].sort((a, b) => b.length - a.length);
}

/** Where results ask for different values of one key, the value that most ask for is given. */
function addSettings(config: YamlMapping, fixes: FixOf<'setting'>[]): void {
  const leaves = (path: string[], value: string | Setting): { path: string[]; value: string }[] =>
    typeof value === 'string'
      ? [{ path, value }]
      : Object.entries(value).flatMap(([key, inner]) => leaves([...path, key], inner));
  const settings = fixes.flatMap(({ path, value }) => leaves(path, value));
  for (const [{ path, value }, ...others] of largestFirst(settings, (setting) => JSON.stringify(setting))) {
    setYaml(config, path, `${yamlString(value)}  # ${counted(others.length + 1, 'check')}`);
  }
}

/** Adds a top-level line for each status that most checks of a scenario got, and returns the other fixes. */
function addExpectations(config: YamlMapping, report: Report): FixOf<'expect'>[] {
  const checksOf = groupBy(report.results, ({ scenario }) => scenario);
  return largestFirst(fixesOf(report, 'expect'), ({ scenario, status }) => `${status} ${scenario}`).flatMap((fixes) => {
    const [{ scenario, status }] = fixes;
    const answered = checksOf.get(scenario)?.filter((result) => result.status !== null) ?? [];
    // The line replaces the usual statuses, so it keeps those with which other operations pass.
    const kept = answered.filter(gotExpectedStatus).flatMap((result) => result.status ?? []);
    const mixesServedAndRefused = kept.some((other) => other < 400 !== status < 400);
    if (fixes.length * 2 <= answered.length || mixesServedAndRefused) return fixes;
    const statuses = distinct([...kept, status]).sort();
    const value = statuses.length > 1 ? `[${statuses.join(', ')}]` : status;
    setYaml(config, ['expect', scenario], `${value}  # ${counted(fixes.length, 'check')}`, [expectationCost(fixes[0])]);
    return [];
  });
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

/** One setting of an operation, and the comment that says what it gives up. */
interface OperationSetting {
  yaml: string;
  costs: string[];
}

/** Operations share a key only if they need all the same settings, so no key overrides another. Returns how many did not fit in `room` lines. */
function addOperations(config: YamlMapping, report: Report, expectations: FixOf<'expect'>[], room: number): number {
  const fixes = [...fixesOf(report, 'access'), ...fixesOf(report, 'send-refusals'), ...expectations];
  if (fixes.length === 0) return 0;
  const needs = Array.from(
    groupBy(fixes, ({ operation }) => operation),
    ([operation, own]) => {
      const settings = settingsFor(own);
      return {
        operation,
        yaml: `{ ${settings.map(({ yaml }) => yaml).join(', ')} }`,
        costs: settings.flatMap(({ costs }) => costs),
      };
    },
  );
  const nameAll = operationNamer(hasAllOperations(report) ? report.operations.map(({ name }) => name) : []);
  const groups = largestFirst(needs, ({ yaml }) => yaml).map((group) => ({
    ...group[0],
    keys: nameAll(group.map(({ operation }) => operation)),
  }));
  // Each group shows its largest key, so that no kind of fix is hidden by a more common one.
  const rest = groups.flatMap(({ keys }) => keys.slice(1)).sort((a, b) => b.count - a.count);
  const ranked = [
    ...groups.flatMap(({ keys: [entry], costs }) => (entry ? { entry, lines: costs.length + 1 } : [])),
    ...rest.map((entry) => ({ entry, lines: 1 })),
  ];
  let used = 0;
  const omitted = new Set<OperationKey>();
  for (const [index, { entry, lines }] of ranked.entries()) {
    used += lines;
    if (used > room && index > 0) omitted.add(entry);
  }
  for (const { yaml, costs, keys } of groups) {
    for (const [index, { key, count }] of keys.filter((entry) => !omitted.has(entry)).entries()) {
      const value = count > 1 ? `${yaml}  # ${count} operations` : yaml;
      setYaml(config, ['operations', key], value, index === 0 ? costs : []);
    }
  }
  return omitted.size;
}

function settingsFor(fixes: FixOf<'access' | 'send-refusals' | 'expect'>[]): OperationSetting[] {
  const settings: OperationSetting[] = [];
  const access = ACCESS.find(([wanted]) => fixes.some((fix) => fix.kind === 'access' && fix.access === wanted));
  if (access) settings.push({ yaml: `access: ${access[0]}`, costs: [`Your decision: ${access[1]}`] });
  if (fixes.some(({ kind }) => kind === 'send-refusals')) {
    const costs = ['Your decision: real writes are sent, and change data if a check is broken.'];
    settings.push({ yaml: 'send: refusals', costs });
  }
  const expectations = [
    ...groupBy(
      fixes.filter((fix) => fix.kind === 'expect'),
      ({ scenario }) => scenario,
    ).values(),
  ]
    .map(([first]) => first)
    .sort((a, b) => (a.scenario < b.scenario ? -1 : 1));
  if (expectations.length > 0) {
    const statuses = expectations.map(({ scenario, status }) => `${yamlString(scenario)}: ${status}`);
    settings.push({ yaml: `expect: { ${statuses.join(', ')} }`, costs: expectations.map(expectationCost) });
  }
  return settings;
}
