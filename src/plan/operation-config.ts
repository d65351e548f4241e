import type { Config, OperationConfig } from '../config/schema.ts';
import type { Api, Operation } from '../description/api.ts';
import { GatefiveError } from '../errors.ts';
import { distinct } from '../text/lists.ts';
import { didYouMean } from '../text/nearest.ts';
import { matching, operationNames } from './selection.ts';

/** Finds the operation that the config names at `place`, or throws. */
type FindOperation = (name: string, place: string) => Operation;

export function operationFinder({ operations, source }: Api, { file }: Config): FindOperation {
  // API Management changes the case and punctuation of an operationId when it imports it.
  const loose = (id = ''): string => id.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  return (name, place) => {
    const asName = withUpperMethod(name);
    const exact = operations.filter((operation) => operation.name === asName || operation.id === name);
    const matches = exact.length > 0 ? exact : operations.filter(({ id }) => id && loose(id) === loose(name));
    const [first, second] = matches;
    if (first && !second) return first;
    if (first) {
      throw new GatefiveError('config', `${matches.length} operations have the operationId "${name}"`, {
        file,
        place,
        remedy: `Name the one you mean by its method and path, such as "${first.name}".`,
      });
    }
    const names = operations.flatMap((operation) => (operation.id ? [operation.name, operation.id] : operation.name));
    throw new GatefiveError('config', `"${name}" matches no operation of ${source}`, {
      file,
      place,
      remedy: `${didYouMean(name, names)}Use an operationId, or the method and public path, such as "${names[0]}".`,
    });
  };
}

/** Each operation's config: the shared parameters, then the globs that match it in their order, then its own entry. */
export function operationConfigs(
  { operations }: Api,
  config: Config,
  find: FindOperation,
): (operation: Operation) => OperationConfig {
  const entries = Object.entries(config.operations ?? {}).map(([key, own]) => {
    const isGlob = isGlobKey(key, operations);
    const where = { code: 'config', file: config.file, place: 'operations' } as const;
    const matched = isGlob
      ? [...matching(operations, operationNames, [withUpperMethod(key)], 'operation', where)]
      : [find(key, 'operations')];
    verifyParameters(key, matched, own, config);
    return { key, own, isGlob, matched };
  });
  const layers = new Map<Operation, OperationConfig[]>();
  const named = new Set<Operation>();
  for (const { key, own, isGlob, matched } of entries.toSorted((a, b) => Number(b.isGlob) - Number(a.isGlob))) {
    for (const operation of matched) {
      if (!isGlob && named.has(operation)) {
        throw new GatefiveError('config', `${operation.name} is configured twice`, {
          file: config.file,
          place: `operations.${key}`,
          remedy: 'Merge the two entries.',
        });
      }
      if (!isGlob) named.add(operation);
      layers.set(operation, [...(layers.get(operation) ?? []), own]);
    }
  }
  return (operation) => (layers.get(operation) ?? []).reduce(laidOver, { parameters: defined(config.parameters) });
}

export function isGlobKey(key: string, operations: Operation[]): boolean {
  return key.includes('*') && !operations.some((operation) => operationNames(operation).includes(key));
}

function laidOver(under: OperationConfig, over: OperationConfig): OperationConfig {
  return {
    ...under,
    ...defined(over),
    parameters: { ...under.parameters, ...over.parameters },
    expect: { ...under.expect, ...over.expect },
    resources: { ...under.resources, ...over.resources },
  };
}

/** A key with nothing after it sets nothing. */
function defined<Section extends object>(section: Section | undefined): Partial<Section> {
  return Object.fromEntries(
    Object.entries(section ?? {}).filter(([, value]) => value !== undefined),
  ) as Partial<Section>;
}

export function withUpperMethod(name: string): string {
  return name.trim().replace(/^(\S+)\s+/, (_, method: string) => `${method.toUpperCase()} `);
}

/** Under a glob, a parameter need belong to only one of the operations. */
function verifyParameters(key: string, matched: Operation[], own: OperationConfig, { file }: Config): void {
  for (const section of ['parameters', 'resources'] as const) {
    const parameters = matched.flatMap((operation) => operation.parameters);
    const known = distinct(
      parameters.filter((one) => section === 'parameters' || one.in === 'path').map(({ name }) => name),
    );
    const unknown = Object.keys(own[section] ?? {}).find((name) => !known.includes(name));
    if (unknown === undefined) continue;
    const name = matched.length === 1 ? matched[0]?.name : key;
    throw new GatefiveError(
      'config',
      `${name} has no ${section === 'resources' ? 'path parameter' : 'parameter'} "${unknown}"`,
      {
        file,
        place: `operations.${name}.${section}`,
        remedy: `${didYouMean(unknown, known)}It has: ${known.join(', ') || 'none'}.`,
      },
    );
  }
}
