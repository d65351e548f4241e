import type { OperationConfig } from '../config/schema.ts';
import type { Api, Operation } from '../description/api.ts';
import type { Field } from '../engine/metadata.ts';
import type { Json } from '../text/json.ts';
import { some } from '../text/lists.ts';
import { printable } from '../text/printable.ts';
import { type Body, chooseBody } from './body.ts';
import { isWrite, writeOf } from './effects.ts';
import { type Call, slotOf } from './other-ids.ts';
import { ownRequest } from './own-request.ts';
import { pagingOf, searchOf } from './paging.ts';
import { type Chosen, chooseParameters, type Warn, withoutSwitches } from './parameters.ts';
import { encodeTemplate } from './path.ts';
import { pathSlot } from './path-ids.ts';
import type { Needs, OperationRequests, OtherSlot } from './request.ts';
import { contentType, encodeBody } from './wire/body.ts';
import { encodeParameters } from './wire/request.ts';
import { queryName } from './wire/styles.ts';

/** What is the same for all of an API's operations. */
export interface Builder {
  api: Api;
  /** The lower-case names of the headers and query parameters that the scenarios own. */
  credentials: Set<string>;
  needs: Needs;
}

export function buildRequests(
  { api, credentials, needs }: Builder,
  operation: Operation,
  config: OperationConfig,
): OperationRequests {
  const warnings: string[] = [];
  const warn: Warn = (problem, key) => {
    const remedy = key ? ` Give a value in the config, at operations."${operation.name}".${key}.` : '';
    warnings.push(printable(`${operation.name}: ${problem}.${remedy}`).replaceAll('\n', ' '));
  };
  const names: string[] = [];
  const path = encodeTemplate(operation.path, (name) => `{${names.push(name) - 1}}`);
  const writes = isWrite(operation, config);
  const all = chooseParameters(api, operation, config, credentials, warn);
  const chosen = writes ? all : withoutSwitches(all);
  const body = chooseBody(api, operation, config, warn);
  const encode = (entries: Chosen[], tell?: Warn): { query: Field[]; headers: Field[] } => {
    const { query, headers } = encodeParameters(operation, entries, ({ parameter: { name } }, problem) =>
      tell?.(`the header "${name}" ${problem}`, `parameters.${name}`),
    );
    // An exploded object or the path's key may hold a key's name too.
    return {
      query: query.filter(({ name }) => !credentials.has(name.toLowerCase())),
      headers: withType(headers, body),
    };
  };
  const text = body && encodeBody(api, body.media, body.value, (problem) => warn(`the body ${problem}`, 'body'));
  const parameters = names.map((name, index) => {
    const entry = chosen.find(({ parameter }) => parameter.in === 'path' && parameter.name === name) as Chosen;
    return pathSlot(api, operation, entry, index);
  });
  const optional = chosen.filter(
    ({ parameter, isOptional, disabled }) => parameter.in === 'query' && isOptional && !disabled,
  );
  const requests = {
    path,
    parameters,
    example: { ...encode(chosen, warn), body: text },
    optional: some(optional.map(({ parameter }) => queryName(parameter.name))),
    warnings,
  };
  if (!writes) {
    const slots = slotsOfRead({ api, operation }, chosen, needs);
    return { ...requests, slots, paging: pagingOf(api, chosen), search: searchOf(chosen, operation.path) };
  }

  const write = writeOf(api, operation, parameters, body);
  const described = { path: parameters, chosen, body, given: config.body as Json | undefined, encode };
  const { own, ...others } = ownRequest({ api, operation, effect: write.effect }, described, needs);
  const wantsIfMatch = chosen.some(({ parameter, configured }) => !configured && /^if-match$/i.test(parameter.name));
  return {
    ...requests,
    ...others,
    write: {
      ...write,
      ...own,
      body: own.body === text ? undefined : own.body,
      ifMatch: wantsIfMatch || '428' in operation.responses || undefined,
      bodyRewritten: config.bodyRewritten || undefined,
      refusalsOnly: config.send === 'refusals' || undefined,
    },
  };
}

function withType(headers: Field[], body: Body | undefined): Field[] {
  const isTyped = headers.some(({ name, disabled }) => !disabled && /^content-type$/i.test(name));
  return body && !isTyped ? [...headers, { name: 'Content-Type', value: contentType(body.media) }] : headers;
}

/** An optional id is left as it is, unless a scenario tries another user's in it. */
function slotsOfRead(call: Call, chosen: Chosen[], needs: Needs): OtherSlot[] {
  return chosen.flatMap(({ parameter: { name, in: place }, shape, value, configured, isOptional, disabled }) => {
    if ((place !== 'query' && place !== 'header') || (configured && disabled)) return [];
    const [first = null] = [value].flat();
    const slot =
      typeof first === 'object' ? undefined : slotOf(call, { in: place, name, shape, value: first, given: configured });
    if (!isOptional) return slot ?? [];
    return needs.has('owners') && slot && (slot.names || (place === 'query' && !slot.part) || slot.collection)
      ? { ...slot, optional: true as const }
      : [];
  });
}
