// The parameters whose real values would unlock the most operations, as commented lines of config.
import type { Report } from '../result/result.ts';
import { counted } from '../text/counting.ts';
import { distinct, groupBy } from '../text/lists.ts';
import type { ConfigLine } from './config-lines.ts';
import { hasAllOperations } from './coverage.ts';

const MOST_PARAMETERS = 5;
const REAL_VALUE = '<a real value>';
/** Names that do not say what they identify. `{owner}` is the same thing wherever it stands, and `{id}` is not. */
const GENERIC_NAME = /^_?(id|uu?id|guid|pk|name|key|slug|code|index|number|identifier)$/i;

/** One value to ask for. Without a resource, it serves every parameter of that name. */
type Wanted = [name: string, resource?: string];

/** The lines are commented out, since a value that only stands in for a real one would be sent as it is. */
export function parameterAdvice(report: Report, fixes: { operation: string; names: string[] }[]): ConfigLine[] {
  const isAmbiguous = ambiguityIn(report, distinct(fixes.flatMap(({ names }) => names)));
  const keyOf = (operation: string, name: string): string => {
    const resource = isAmbiguous(name) ? resourceOf(operation, name) : undefined;
    return JSON.stringify((resource ? [name, resource] : [name]) satisfies Wanted);
  };
  const needs = Array.from(
    groupBy(fixes, ({ operation }) => operation),
    ([operation, own]) => distinct(own.flatMap(({ names }) => names)).map((name) => keyOf(operation, name)),
  ).filter(({ length }) => length > 0);
  const chosen = mostUnlocking(needs);
  const unlocked = needs.filter((keys) => keys.every((key) => chosen.includes(key))).length;
  const users = (key: string): number => needs.filter((keys) => keys.includes(key)).length;
  const note = `Fill in a real value for each, and remove its #. That unlocks ${unlocked} of ${counted(needs.length, 'operation')}.`;
  const lines = chosen
    .sort((a, b) => users(b) - users(a))
    .map((key): ConfigLine => {
      const [name, resource]: Wanted = JSON.parse(key);
      const line = { after: counted(users(key), 'operation'), isOpen: true } as const;
      return resource === undefined
        ? { ...line, path: ['parameters', name], value: REAL_VALUE }
        : { ...line, path: ['operations', `* ${resource}/**`], value: { parameters: { [name]: REAL_VALUE } } };
    });
  const isFirstOfItsSection = (line: ConfigLine): boolean =>
    line === lines.find(({ path }) => path[0] === line.path[0]);
  return lines.map((line) => (isFirstOfItsSection(line) ? { ...line, above: [note] } : line));
}

/** A narrowed run cannot tell whether the operations that it left out use the name for something else. */
function ambiguityIn(report: Report, names: string[]): (name: string) => boolean {
  const resources = (name: string): string[] =>
    distinct(report.operations.flatMap((operation) => resourceOf(operation.name, name) ?? []));
  const ambiguous = names.filter(
    (name) => GENERIC_NAME.test(name) && (!hasAllOperations(report) || resources(name).length > 1),
  );
  return (name) => ambiguous.includes(name);
}

/** The path up to the end of the parameter's segment. Undefined for a parameter that is not in the path. */
function resourceOf(operation: string, name: string): string | undefined {
  const start = operation.indexOf(`{${name}}`);
  if (start < 0) return undefined;
  return operation.slice(operation.indexOf(' ') + 1, start + operation.slice(start).search(/[/?#]|$/));
}

/** An operation is unlocked only by all of its parameters, so they are chosen in sets: the most operations a name first. */
function mostUnlocking(needs: string[][]): string[] {
  const chosen: string[] = [];
  for (;;) {
    const lacking = needs.map((names) => names.filter((name) => !chosen.includes(name)).sort());
    const sets = [
      ...groupBy(
        lacking.filter(({ length }) => length > 0),
        (names) => names.join('\n'),
      ).values(),
    ];
    const [best] = sets
      .filter(([names]) => chosen.length === 0 || chosen.length + names.length <= MOST_PARAMETERS)
      .map(([names]) => {
        const unlocked = sets.filter(([other]) => other.every((name) => names.includes(name))).flat().length;
        return { names, worth: unlocked / names.length };
      })
      .sort((a, b) => b.worth - a.worth);
    if (!best) return chosen;
    chosen.push(...best.names);
  }
}
