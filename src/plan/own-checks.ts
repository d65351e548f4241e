import { distance } from 'fastest-levenshtein';
import type { Config, OperationConfig, OwnCheck } from '../config/schema.ts';
import type { Api, Operation, Parameter } from '../description/api.ts';
import { NOBODY, VALID } from '../engine/draft.ts';
import { roleIdentity } from '../engine/identity/token-rules.ts';
import type { ApiMetadata } from '../engine/metadata.ts';
import { GatefiveError } from '../errors.ts';
import { asObject, isObject } from '../text/json.ts';
import { distinct } from '../text/lists.ts';
import { didYouMean } from '../text/nearest.ts';
import { withUpperMethod } from './operation-config.ts';
import { matching, operationNames } from './selection.ts';
import { operationFor } from './undescribed.ts';

// The config's `checks`: who sends each, and to which operations with which values.

const USUAL_IDENTITIES = [
  VALID,
  NOBODY,
  'no_role',
  'pentest',
  'owner',
  'peer',
  'outsider',
  'expired',
  'no_expiry',
  'wrong_audience',
  'wrong_issuer',
];

export function ownChecksOf({ checks, file }: Config): ApiMetadata['checks'] {
  const entries = Object.entries(checks ?? {}).map(([name, check]) => {
    const { as = VALID, to = 'gateway', expect, absent, present } = check;
    const refuse = (problem: string, remedy: string, key = ''): never => {
      throw new GatefiveError('config', problem, { file, place: `checks.${name}${key}`, remedy });
    };
    if (!/^[\p{L}\p{N}][\p{L}\p{N}_.-]*$/u.test(name))
      refuse(`"${name}" cannot be the name of a check`, 'Use letters, digits and hyphens.');
    if ((check.operations === undefined) === (check.request === undefined))
      refuse('a check needs either operations or request', 'Give one of the two.');
    if (!/^[\p{L}\p{N}_]+$/u.test(as))
      refuse(
        `"${as}" cannot be the name of an identity`,
        `The identity of a role is written as ${roleIdentity(as)}.`,
        '.as',
      );
    const both = absent?.find((field) => present?.includes(field));
    if (both) refuse(`"${both}" is both absent and present`, 'Keep it in one of the two.');
    return [name, { as, to, expect: expect === undefined ? 'success' : [expect].flat(), absent, present }];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** Any name can be an identity, but one that is nearly a known one is a slip. */
export function verifyIdentities({ checks = {}, file }: Config, roles: string[]): void {
  const known = [...USUAL_IDENTITIES, ...roles.map(roleIdentity)];
  for (const [name, { as = VALID }] of Object.entries(checks)) {
    const near = known.find(
      (one) => distance(as.toLowerCase(), one) <= (as.length > 5 ? 2 : 1) || one === roleIdentity(as),
    );
    if (!near || known.includes(as)) continue;
    throw new GatefiveError('config', `"${as}" is no identity`, {
      file,
      place: `checks.${name}.as`,
      remedy: `Did you mean "${near}"? For an identity of your own, choose a name that is less like it.`,
    });
  }
}

/** A field that the description lacks may be the very one to look for, but one that is nearly a known one is a slip. */
export function verifyFields(api: Api, { checks = {}, file }: Config): void {
  const plain = (name: string): string => name.toLowerCase().replace(/.*\.|[_-]|s$/g, '');
  for (const [name, { absent = [] }] of Object.entries(checks)) {
    for (const field of absent.filter((one) => plain(one).length >= 8)) {
      const near = [...api.fieldNames()].filter((one) => distance(plain(one), plain(field)) <= 2);
      if (near.length === 0 || near.some((one) => plain(one) === plain(field))) continue;
      throw new GatefiveError('config', `the description has no field "${field}", so the check could not fail`, {
        file,
        place: `checks.${name}.absent`,
        remedy: `Did you mean "${near[0]}"? A field's case does not matter.`,
      });
    }
  }
}

/** The operations that checks name with `request`, and that the description lacks. */
export function undescribedOperations(api: Api, { checks = {} }: Config): Operation[] {
  const requests = Object.values(checks).flatMap(({ request }) => (request ? withUpperMethod(request) : []));
  return distinct(requests)
    .map((request) => {
      const own = Object.values(checks).filter((check) => check.request && withUpperMethod(check.request) === request);
      const operation = operationFor(
        api,
        request,
        distinct(own.flatMap(({ parameters = {} }) => Object.keys(parameters))),
      );
      const hasBody = own.some(({ body }) => body !== undefined);
      const content = [{ mediaType: 'application/json', schema: { type: 'object' }, examples: [] }];
      return hasBody && operation.pointer === '' ? { ...operation, body: { required: true, content } } : operation;
    })
    .filter(({ pointer }) => pointer === '');
}

/** By check, the operations that it is sent to. `all` holds the undescribed ones too. */
export function checkedOperations(
  api: Api,
  all: Operation[],
  { checks = {}, file }: Config,
): Map<string, Set<Operation>> {
  const entries = Object.entries(checks).map(([name, { operations, request = '', parameters = {} }]) => {
    const where = { code: 'config', file, place: `checks.${name}.operations` } as const;
    const matched = operations
      ? matching(api.operations, operationNames, operations.map(withUpperMethod), 'operation', where)
      : new Set(all.filter((operation) => operation.name === withUpperMethod(request)));
    const known = distinct([...matched].flatMap((operation) => operation.parameters.map((one) => one.name)));
    const unknown = Object.keys(parameters).find((one) => !known.includes(one));
    // A check may well send a parameter that is not documented, such as ?debug=true.
    const hint =
      unknown &&
      didYouMean(
        unknown,
        known.filter((one) => distance(one.toLowerCase(), unknown.toLowerCase()) <= 2),
      );
    if (hint)
      throw new GatefiveError('config', `no operation of this check has a parameter "${unknown}"`, {
        file,
        place: `checks.${name}.parameters`,
        remedy: hint.trim(),
      });
    return [`check:${name}`, matched] as const;
  });
  return new Map(entries);
}

/** An operation and its config with a check's own values. Undefined for a check that has none. */
export function withValuesOf(
  check: OwnCheck,
  operation: Operation,
  config: OperationConfig,
): [Operation, OperationConfig] | undefined {
  const { parameters = {}, headers = {}, body } = check;
  if (!check.parameters && !check.headers && body === undefined) return undefined;
  const lacks = (name: string): boolean => !operation.parameters.some((parameter) => parameter.name === name);
  const added = (values: object, place: Parameter['in']): Parameter[] =>
    Object.keys(values)
      .filter(lacks)
      .map((name) => ({ name, in: place, required: false, examples: [] }));
  const merged = isObject(body) ? { ...asObject(config.body), ...body } : (body ?? config.body);
  return [
    { ...operation, parameters: [...operation.parameters, ...added(parameters, 'query'), ...added(headers, 'header')] },
    { ...config, parameters: { ...config.parameters, ...parameters, ...headers }, body: merged },
  ];
}
