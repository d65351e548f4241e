import type { OperationConfig } from '../config/schema.ts';
import type { Api, Operation } from '../description/api.ts';
import type { Write } from '../engine/metadata.ts';
import { memoised } from '../memoised.ts';
import { asObject, asText } from '../text/json.ts';
import type { Body } from './body.ts';
import { mayHaveEffects, VERB } from './effectful-reads.ts';
import { isExclusive, ONLY_ONE } from './field-kinds.ts';
import { wordsOf } from './names.ts';
import type { PathSlot } from './request.ts';
import { hasRecords, hasRoute, isPlural, shapeOfPath } from './routes.ts';
import {
  isBinary,
  isReadOnly,
  itemShape,
  keyword,
  likelyShape,
  propertiesOf,
  propertyShape,
  requiredOf,
  type Shape,
  typesOf,
  unlessBroken,
} from './schema/shape.ts';
import { syntaxOf } from './wire/media.ts';

// What a write does, going by its description. Only a create is harmless by its body alone, so a write is one only on evidence.

const READS = new Set(['GET', 'HEAD', 'OPTIONS', 'TRACE', 'QUERY']);
const ACTION = new RegExp(
  `^(${VERB}|accept|archive|assign|bulk|batch|clone|close|complete|copy|duplicate|export|fork|import|lock|merge|move|pause|pay|publish|replace|restore|resume|retry|run|search|set|start|stop|submit|sync|transfer|trash|update|upsert|validate|verify|make|mark)( |$)`,
);
/** A summary that starts so tells of a change to what exists, whatever the path and the status. */
const CHANGES_EXISTING =
  /^(bulk )?(replace|set|update|save|sync\w*|import|delete|remove|reset|revoke|clear|change|overwrite)(e?s)? (?!or )/;
const CREATES = /^(create|add|register|sign ?up|submit|place|send|post|upload)s?\b/;
const SINGLETON = /\b(settings|preferences|options|permissions|credentials|details|config\w*)$/;
const OVERWRITES =
  /upsert|or (update|replace)|replac|overwrit|already exist|updates? (the|an) existing|existing \w+ (is |was )?updated/i;
/** A user has one of these for each thing, so a second often replaces the first. */
const ONE_EACH = /\b(review|rating|vote|reaction)s?$/;
const TAKES_OVER = /\b(make|set|mark|use|promote)s? (.* )?(default|primary|main|preferred|current)\b/;

export function isWrite(operation: Operation, { changesNothing }: OperationConfig): boolean {
  return !(changesNothing ?? (READS.has(operation.method) && !mayHaveEffects(operation)));
}

/** All of a write that does not depend on its values. */
export function writeOf(api: Api, operation: Operation, path: PathSlot[], body: Body | undefined): Write {
  const { method, summary = '' } = operation;
  const segment = lastSegment(operation);
  const endsWithId = segment === '' && path.at(-1)?.part === undefined && path.length > 0;
  const effect = effectOf(api, operation, endsWithId, body);
  const syntax = body && parsedSyntax(api, operation, body);
  const said = `${segment} . ${wordsOf(summary)}`;
  const isAction = effect === 'action' || effect === 'update';
  return {
    effect,
    needsBody: (body && syntax && needsBody(api, operation, body)) || undefined,
    createsAtId: (endsWithId && /^(PUT|POST)$/.test(method)) || undefined,
    overwrites:
      (effect === 'create' && (ONE_EACH.test(segment) || OVERWRITES.test(proseOf(api, operation)))) || undefined,
    takesOver:
      (isAction && (/^(default|primary|switch\b.*)$/.test(segment) || TAKES_OVER.test(said))) ||
      (effect === 'action' && ONLY_ONE.test(proseOf(api, operation))) ||
      undefined,
    takesOverByDefault:
      ((effect === 'create' || (endsWithId && method !== 'PATCH')) &&
        body !== undefined &&
        unlessBroken(() => setsFlagByDefault(api, body.shape))) ||
      undefined,
    leaves:
      effect !== 'action'
        ? undefined
        : /\b(copy|copies|clone|duplicate|fork)/.test(said)
          ? 'copy'
          : /\b(archiv|trash|hide|bin\b|deactivat|disabl|suspend|transfer|reassign|hand over)/.test(said)
            ? 'hidden'
            : undefined,
    echoes:
      effect === 'update' && syntax === 'json' && body && !endsWithId
        ? unlessBroken(() => echoedFields(api, body.shape))
        : undefined,
    syntax,
  };
}

/** Whether the description has several bodies and marks none as required, so that a missing mark says nothing. */
const marksNoBody = memoised(({ operations }: Api) => {
  const bodies = operations.flatMap(({ body }) => body ?? []);
  return bodies.length > 2 && !bodies.some(({ required }) => required);
});

/** Whether its description cannot be relied on to say what a body must hold, as Swashbuckle's cannot. */
export function marksNothing(api: Api, { body }: Operation): boolean {
  // ASP.NET Core lists this type where its formatter parses the body, before any of the operation's own code runs.
  return body?.content.some(({ mediaType }) => mediaType === 'application/*+json') || marksNoBody(api);
}

function needsBody(api: Api, operation: Operation, body: Body): boolean {
  const shape = likelyShape(api, body.shape);
  const takesData = propertiesOf(shape).size > 0 || Array.isArray(body.value);
  return operation.body?.required || requiredOf(shape).length > 0 || (takesData && marksNothing(api, operation));
}

/** Whether a list in its body may be all that is to stay, so that the records which the list lacks are lost. */
export function replacesAll(operation: Operation): boolean {
  const said = `${lastSegment(operation)} . ${wordsOf(operation.summary ?? '')}`;
  return operation.method === 'PUT' || /(^|\. )(bulk )?(replace|set|sync\w*|overwrite|reorder)(e?s)? /.test(said);
}

/** Whether a record, or the one that it wraps or lists, has a flag such as `isDefault` that is set unless told otherwise. */
function setsFlagByDefault(api: Api, declared: Shape, depth = 0): boolean {
  const shape = likelyShape(api, declared);
  const names = [...propertiesOf(shape).keys()];
  const own = (name: string): Shape => propertyShape(api, shape, name);
  if (names.some((name) => isExclusive(name) && keyword(likelyShape(api, own(name)), 'default') === true)) return true;
  const inner = typesOf(shape)?.includes('array')
    ? itemShape(api, shape)
    : names.length === 1
      ? own(names[0] as string)
      : undefined;
  return inner !== undefined && depth < 2 && setsFlagByDefault(api, inner, depth + 1);
}

/** A read leaves a secret out or masks it, and writing that back would lose it. */
function echoedFields(api: Api, declared: Shape, depth = 0): string[] | undefined {
  const shape = likelyShape(api, declared);
  const own = (name: string): Shape => likelyShape(api, propertyShape(api, shape, name));
  const names = [...propertiesOf(shape).keys()].filter((name) => !isReadOnly(own(name)));
  const holdsSecret = (name: string): boolean =>
    /secret|passw|token|key$|credential/i.test(name) ||
    keyword(own(name), 'writeOnly') === true ||
    (propertiesOf(own(name)).size > 0 && (depth > 1 || !echoedFields(api, own(name), depth + 1)));
  return names.length === 0 || names.some(holdsSecret) ? undefined : names;
}

/** The words of the path's last segment, or of what follows a colon in it. Empty for a parameter. */
function lastSegment(operation: Operation): string {
  const segments = shapeOfPath(operation)
    .replace(/\.(json|xml|\{\})$/, '')
    .split(/[/:]/);
  return wordsOf(segments.findLast((segment) => !/^v\d/.test(segment)) ?? '');
}

/** All that the description says of what it does, also where it documents a 200. */
function proseOf(api: Api, { summary, description, responses }: Operation): string {
  return `${summary} ${description} ${asText(asObject(unlessBroken(() => api.resolve(responses['200']))).description)}`;
}

function effectOf(api: Api, operation: Operation, endsWithId: boolean, body: Body | undefined): Write['effect'] {
  const { method, keyQuery } = operation;
  const shape = shapeOfPath(operation);
  const segment = lastSegment(operation);
  const isVerb = ACTION.test(segment) && !isPlural(segment) && !/^(bulk|batch)( create)?$|^create\b/.test(segment);
  if (method === 'DELETE' || /^(delete|remove|destroy)$/.test(segment)) return 'remove';
  if (READS.has(method) || isVerb || keyQuery !== undefined) return 'action';
  if (method !== 'POST') return /^(PUT|PATCH)$/.test(method) ? 'update' : 'action';
  if (endsWithId)
    return hasRoute(api, 'DELETE', shape) && !hasRoute(api, 'POST', shape.slice(0, -3)) ? 'create' : 'update';
  if (CHANGES_EXISTING.test(wordsOf(operation.summary ?? ''))) return 'action';
  if (hasRecords(api, shape) || /^create\b/.test(segment)) return 'create';
  // A record's one avatar or lock goes with that record.
  const isUpload = body !== undefined && (isBinary(body.shape) || syntaxOf(body.media.mediaType) === 'multipart');
  const isPart = shape.includes('{') && !isPlural(segment) && (isUpload || hasRoute(api, 'DELETE', shape));
  if (isPart || SINGLETON.test(segment)) return 'action';
  const saysCreate = CREATES.test(wordsOf(operation.summary ?? ''));
  // NestJS documents 201 for every POST, and a second `POST /profile` or `POST /api-key` replaces the first.
  const isOneOfMany = isPlural(segment) || ((saysCreate || CREATES.test(segment)) && !hasRoute(api, 'GET', shape));
  if ('201' in operation.responses && isOneOfMany) return 'create';
  const takesRecord = body !== undefined && requiredOf(likelyShape(api, body.shape)).length > 0;
  return isPlural(segment) && (saysCreate || takesRecord || '202' in operation.responses) ? 'create' : 'action';
}

/** A backend that takes its body as a text or a file parses nothing, whatever the media type. */
function parsedSyntax(api: Api, operation: Operation, { media, shape, value }: Body): Write['syntax'] {
  const likely = likelyShape(api, shape);
  const types = typesOf(likely);
  const takesAnyType = operation.body?.content.some(({ mediaType }) => mediaType.includes('*/*'));
  const isUndescribed = types === undefined && propertiesOf(likely).size === 0;
  if (isBinary(likely) || types?.includes('string') || (isUndescribed && takesAnyType)) return undefined;
  const syntax = syntaxOf(media.mediaType);
  if (syntax === 'json') return Array.isArray(value) ? 'json-list' : 'json';
  return syntax === 'lines' ? 'json-list' : syntax === 'xml' || syntax === 'multipart' ? syntax : undefined;
}
