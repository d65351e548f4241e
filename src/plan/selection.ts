import type { Config } from '../config/schema.ts';
import type { Operation } from '../description/api.ts';
import type { Scenario } from '../engine/scenarios/scenario.ts';
import { type ErrorCode, GatefiveError } from '../errors.ts';
import type { Selection } from '../options.ts';
import { globMatcher } from '../text/glob.ts';
import { didYouMean } from '../text/nearest.ts';
import { isOwnCheck } from './catalogue.ts';

interface Where {
  code: ErrorCode;
  file?: string;
  place?: string;
}

const USAGE: Where = { code: 'usage' };

export function operationNames({ name, id }: Operation): string[] {
  return id ? [name, id] : [name];
}

export function selectOperations(operations: Operation[], selection: Selection): Set<Operation> {
  const named = matching(operations, operationNames, selection.operations, 'operation', USAGE);
  const tagged = matching(operations, ({ tags }) => tags, selection.tags, 'tag', USAGE);
  return new Set(
    someOf(
      [...named].filter((operation) => tagged.has(operation)),
      'operation',
    ),
  );
}

/** The scenarios that the config's `require` insists on. */
export function requiredScenarios(known: Scenario[], { require: globs, file }: Config): Set<Scenario> {
  const where = { code: 'config', file, place: 'require' } as const;
  return globs?.length ? matching(known, ({ id }) => [id], globs, 'scenario', where) : new Set();
}

export function selectScenarios(known: Scenario[], selection: Selection, config: Config): Scenario[] {
  const { scenarios: globs, extended = config.extended ?? false } = selection;
  const required = requiredScenarios(known, config);
  const isUsual = (scenario: Scenario): boolean => scenario.mandated || isOwnCheck(scenario) || required.has(scenario);
  const named = globs?.some((glob) => !glob.startsWith('!')) ?? false;
  const matched = matching(known, ({ id }) => [id], globs, 'scenario', USAGE);
  const selected = known.filter((scenario) => matched.has(scenario) && (extended || named || isUsual(scenario)));
  return someOf(selected, 'scenario');
}

/** The items that the globs select: all, if no glob includes any. A glob that matches nothing is an error. */
export function matching<Item>(
  items: Item[],
  namesOf: (item: Item) => string[],
  globs: string[] | undefined,
  kind: string,
  { code, file, place }: Where,
): Set<Item> {
  const matches = (glob: string): Item[] => {
    const test = globMatcher(glob);
    const found = items.filter((item) => namesOf(item).some(test));
    if (found.length > 0) return found;
    const names = [...new Set(items.flatMap(namesOf))];
    const example = names[0] === undefined ? `There is no ${kind} at all.` : `A name looks like "${names[0]}".`;
    throw new GatefiveError(code, `"${glob}" matches no ${kind}`, {
      file,
      place,
      remedy: didYouMean(glob, names) + example,
    });
  };
  const included = globs?.filter((glob) => !glob.startsWith('!')) ?? [];
  const excluded = globs?.filter((glob) => glob.startsWith('!')) ?? [];
  const selected = new Set(included.length > 0 ? included.flatMap(matches) : items);
  for (const item of excluded.flatMap((glob) => matches(glob.slice(1)))) selected.delete(item);
  return selected;
}

function someOf<Item>(items: Item[], kind: string): Item[] {
  if (items.length > 0) return items;
  throw new GatefiveError('usage', `the selectors together leave no ${kind}`, {
    remedy: 'Remove or widen one of them.',
  });
}
