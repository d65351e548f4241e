import type { OperationConfig } from '../config/schema.ts';
import type { Api, Operation } from '../description/api.ts';
import type { RequestParts } from '../engine/prepare/forms.ts';
import type { Json } from '../text/json.ts';
import { printable } from '../text/printable.ts';
import { type Body, chooseBody } from './body.ts';
import { absentValues, safeForm } from './harmless.ts';
import { idHints } from './id-hints.ts';
import { isIdLike } from './names.ts';
import { ownBody } from './own-body.ts';
import { type Chosen, chooseParameters, type Warn } from './parameters.ts';
import { encodeTemplate } from './path.ts';
import type { OperationRequests } from './request.ts';
import { itemShapes } from './routes.ts';
import { isListed } from './schema/made-up.ts';
import { contentType, encodeBody } from './wire/body.ts';
import { encodeParameters } from './wire/request.ts';

const READS = new Set(['GET', 'HEAD', 'OPTIONS', 'TRACE', 'QUERY']);

/** `credentials` holds the lower-case names of the headers and query parameters that the scenarios own. */
export function buildRequests(
  api: Api,
  operation: Operation,
  config: OperationConfig,
  credentials: Set<string>,
): OperationRequests {
  const warnings: string[] = [];
  const warn: Warn = (problem, key) => {
    const remedy = key ? ` Give a value in the config, at operations."${operation.name}".${key}.` : '';
    warnings.push(printable(`${operation.name}: ${problem}.${remedy}`).replaceAll('\n', ' '));
  };
  const names: string[] = [];
  const path = encodeTemplate(operation.path, (name) => `{${names.push(name) - 1}}`);
  const chosen = chooseParameters(api, operation, config, credentials, warn);
  const body = chooseBody(api, operation, config, warn);
  const encoded = encodeParameters(operation, names, chosen, ({ parameter: { name } }, problem) =>
    warn(`the header "${name}" ${problem}`, `parameters.${name}`),
  );
  const valid = withBody(api, encoded, body, warn);
  // An exploded object or the path's key may hold a key's name too.
  valid.query = valid.query.filter(({ name }) => !credentials.has(name.toLowerCase()));

  const inPath = names.map(
    (name) => chosen.find(({ parameter }) => parameter.in === 'path' && parameter.name === name) as Chosen,
  );
  const absent = absentValues(api, operation, inPath);
  const absentTexts = encodeParameters(
    { ...operation, keyQuery: undefined },
    names,
    inPath.map((entry) => ({ ...entry, value: absent.get(entry) ?? entry.value })),
  ).values;
  const isWrite = !(config.changesNothing ?? READS.has(operation.method));
  const { madeUp, ...safe } = isWrite ? safeForm(api, operation, inPath, absent, body) : { madeUp: [] as Chosen[] };
  const unconfigured = chosen
    .filter(({ parameter, configured, disabled }) => parameter.in === 'query' && !configured && !disabled)
    .map(({ parameter }) => parameter);
  const wantsIfMatch =
    '428' in operation.responses ||
    chosen.some(({ parameter, configured }) => !configured && /^if-match$/i.test(parameter.name));
  return {
    path,
    parameters: inPath.map((entry, index) => ({
      name: entry.parameter.name,
      value: valid.values[index] as string,
      configured: entry.configured || undefined,
      listed: isListed(api, entry.shape) || undefined,
      absent: absent.has(entry) ? absentTexts[index] : undefined,
      madeUp: madeUp.includes(entry) || undefined,
      hints: idHints(api, entry, itemShapes(operation)[index] ?? ''),
    })),
    guessed: unconfigured.filter(({ required, name }) => required && isIdLike(name)).map(({ name }) => name),
    optional: unconfigured.filter(({ required }) => !required).map(({ name }) => name),
    valid,
    ifMatch: (isWrite && wantsIfMatch) || undefined,
    write: isWrite
      ? { ...safe, own: body && ownBody(api, operation, body, names, config.body as Json | undefined) }
      : undefined,
    warnings,
  };
}

function withBody(api: Api, parts: RequestParts, body: Body | undefined, warn: Warn): RequestParts {
  if (!body) return parts;
  const isTyped = parts.headers.some(({ name, disabled }) => !disabled && /^content-type$/i.test(name));
  const type = isTyped ? [] : [{ name: 'Content-Type', value: contentType(body.media) }];
  const text = encodeBody(api, body.media, body.value, (problem) => warn(`the body ${problem}`, 'body'));
  return { ...parts, headers: [...parts.headers, ...type], body: text };
}
