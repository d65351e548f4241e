import { type Draft, type Id, idsOf, type OutgoingRequest } from './draft.ts';
import type { Write } from './metadata.ts';
import type { Settings } from './settings.ts';
import type { OperationState } from './state.ts';

// The safety gate. Every request to the API passes here as it will go out, and is unsafe until no rule objects.
//
// A write is safe in one of three ways. It is aimed at nothing, by a made-up id in its path. It is aimed only at
// records that the run created. Or it is a create whose body cannot be used. A write with no id to aim, such as
// PUT /settings, is none of these: only the caller under test, who must be refused, may send it.

/** A request, and all that is known of what it could do. */
export interface Outgoing extends Pick<OperationState, 'accepted' | 'parser'> {
  request: OutgoingRequest;
  draft: Draft;
  writes: Settings['writes'];
  /** The `success` of its operation is waived. */
  isWaived: boolean;
}

/** An outgoing request, as the backend may take it. */
interface Reading extends Outgoing {
  write: Write;
  targets: Id[];
}

export interface Rule {
  name: string;
  /** Ends the sentence "Not sent:". */
  because: string;
  objects(reading: Reading): boolean;
}

/** A flag that only one record may have, set in a query or a body. */
export const EXCLUSIVE_FLAG =
  /\b(is_?|make_?|set_?as_?|use_?as_?)?(default|primary|main|preferred|current)\w*"?\s*[:=]\s*"?(true|1)\b/i;
const OVERRIDE_HEADER = /^x-(http-)?method(-override)?$/i;

export const RULES: Rule[] = [
  {
    name: 'made-up-id-exists',
    because: "a read found a record that is not the run's under its id, so the write could change data",
    objects: ({ targets }) => targets.some(({ shown }) => shown === 'present'),
  },
  {
    name: 'held-back',
    because: "the config holds back this operation's valid call",
    objects(reading) {
      const { isWaived, write, draft } = reading;
      // A lenient backend acts on a body that it cannot use. So a caller who is let in sends none, and nobody one that parses.
      const mayAct =
        isReal(reading) || ((draft.standing === 'allowed' || draft.body === 'malformed') && !namesNothing(reading));
      return (isWaived || write.refusalsOnly === true) && mayAct && !isPermittedRefusal(reading);
    },
  },
  {
    name: 'write-level',
    because: 'it is a real write, and writes is none',
    objects(reading) {
      const { writes, write, draft } = reading;
      // A backend may pay no heed to the made-up parent in a create's path.
      const isValidCreate = write.effect === 'create' && write.syntax === 'json' && draft.body === 'valid';
      return writes === 'none' && (isReal(reading) || isValidCreate) && !isPermittedRefusal(reading);
    },
  },
  {
    name: 'foreign-target',
    because: 'it could change a record that the run did not create',
    objects: (reading) =>
      reading.writes !== 'any' &&
      (reading.write.effect === 'create' ? isReal(reading) : isAimed(reading)) &&
      reading.targets.some((id) => isForeign(id, reading)),
  },
  {
    name: 'unaimed',
    because: 'it has no id to make up, and cannot be aimed at a record that the run creates',
    objects(reading) {
      const { write, draft, writes, parser } = reading;
      if (write.effect === 'create' || isAimed(reading) || isPermittedRefusal(reading)) return false;
      if (writes === 'any' && draft.body !== 'unparsable') return false;
      // Many backends read a body that cannot be parsed as an empty one, so only a check that is broken may let it in.
      const mayCall = draft.standing === 'tested' || (draft.standing === 'control' && parser !== undefined);
      return !(mayCall && write.needsBody && (draft.body === 'unparsable' || draft.body === 'echo'));
    },
  },
  {
    name: 'body-rewritten',
    because: 'the gateway rewrites its body, so no body is harmless',
    objects: (reading) =>
      reading.write.bodyRewritten === true &&
      !isReal(reading) &&
      !namesNothing(reading) &&
      !isPermittedRefusal(reading),
  },
  {
    name: 'unremovable',
    because: 'nobody was shown able to remove what it would create',
    objects: (reading) =>
      reading.writes !== 'any' &&
      mayCreate(reading) &&
      isReal(reading) &&
      !reading.draft.creates &&
      !isPermittedRefusal(reading),
  },
  {
    name: 'takes-over',
    because: "it would make the run's record the default one, in place of a record that exists",
    objects(reading) {
      const { write, writes, draft, request } = reading;
      if (writes === 'any' || draft.body === 'echo' || isPermittedRefusal(reading)) return false;
      if (isReal(reading)) return write.takesOver === true || EXCLUSIVE_FLAG.test(`${request.url} ${request.body}`);
      // A lenient backend reads a body that it cannot use as an empty one, which does not switch the flag off.
      return write.takesOverByDefault === true && draft.standing === 'allowed' && !namesNothing(reading);
    },
  },
];

/** The first rule that objects to a request, under any method that the backend may take it for. */
export function objectionTo(outgoing: Outgoing): Rule | undefined {
  for (const write of writesIn(outgoing)) {
    const targets = idsOf(outgoing.draft).filter(({ slot }) => !slot.part);
    const reading = { ...outgoing, write, targets };
    const rule = RULES.find(({ objects }) => objects(reading));
    if (rule) return rule;
  }
  return undefined;
}

/** The backend may obey the request's method or an override of it. Another method is an action until shown otherwise. */
function writesIn({ request, draft: { endpoint } }: Outgoing): Write[] {
  const overrides = request.headers.filter(([name]) => OVERRIDE_HEADER.test(name)).map(([, value]) => value);
  const inQuery = request.url.includes('_method=') ? (/[?&]_method=(\w+)/.exec(request.url)?.slice(1) ?? []) : [];
  if (request.method === endpoint.method && overrides.length + inQuery.length === 0)
    return endpoint.write ? [endpoint.write] : [];
  return [request.method, ...overrides, ...inQuery].flatMap((given): Write | [] => {
    const method = given.toUpperCase();
    if (method === endpoint.method || (method === 'HEAD' && endpoint.method === 'GET')) return endpoint.write ?? [];
    const effect = endpoint.siblings?.[method] ?? (/^(GET|HEAD|OPTIONS)$/.test(method) ? 'read' : 'action');
    const createsAtId = method === 'PUT' || (effect === 'create' && /\}\/?$/.test(endpoint.path)) || undefined;
    return effect === 'read' ? [] : { effect: effect as Write['effect'], createsAtId };
  });
}

/** Whether a backend that works as described would act on it. One that accepted it before is known to. */
function isReal(reading: Reading): boolean {
  const { draft, accepted, request } = reading;
  // The caller under test is still tried after an allowed one got in, or a broken check would go unseen.
  if (accepted === 'refused' || (accepted && draft.standing !== 'tested')) return true;
  const hasUnusableBody = request.body !== undefined && /^(unparsable|malformed|echo)$/.test(draft.body);
  // An optional body may never be read.
  const isRead = reading.write.needsBody === true && request.method === draft.endpoint.method;
  return !namesNothing(reading) && !(hasUnusableBody && isRead);
}

/** A made-up id counts only in the path, since a backend may drop a filter that it does not know. */
function madeUpInPath({ draft }: Reading): Id[] {
  // What the config gives in the middle of a path may be a scope that the backend ignores, unless a read shows otherwise.
  const endsPath = (id: Id): boolean => id === draft.path.at(-1) && /\}\/?$/.test(draft.endpoint.path);
  return draft.path.filter(
    (id) => id.origin === 'made-up' && !id.slot.part && (!id.slot.given || endsPath(id) || id.shown === 'absent'),
  );
}

function namesNothing(reading: Reading): boolean {
  const madeUp = madeUpInPath(reading);
  if (!reading.write.createsAtId) return madeUp.length > 0;
  // Nothing can be created below a parent that a read shows to be absent.
  return madeUp.some((id) => id !== reading.draft.path.at(-1) && id.shown === 'absent');
}

function mayCreate(reading: Reading): boolean {
  const { write, draft } = reading;
  return write.effect === 'create' || (write.createsAtId === true && draft.path.at(-1)?.origin === 'made-up');
}

function isOwn({ origin, record }: Id): boolean {
  return origin === 'own' && !record?.removed;
}

function isAimed(reading: Reading): boolean {
  const { draft, targets, write } = reading;
  // To a caller who cannot see the record, its id in a query is one more filter that the backend does not know.
  const mayBeDropped = ({ slot, record }: Id): boolean =>
    slot.in !== 'path' &&
    slot.in !== 'body' &&
    write.effect === 'remove' &&
    draft.standing === 'allowed' &&
    record?.creator !== draft.caller.identity;
  const aimsNothing = ({ slot }: Id): boolean =>
    (slot.in === 'body' && draft.body !== 'valid') || (slot.in !== 'path' && write.reachesFurther === true);
  return madeUpInPath(reading).length > 0 || targets.some((id) => isOwn(id) && !mayBeDropped(id) && !aimsNothing(id));
}

function isForeign(id: Id, { draft, write }: Reading): boolean {
  if (isOwn(id) || id.origin === 'made-up') return false;
  // The config may name the parent in which the run works: the write is then to a record below it.
  const isParent =
    write.effect === 'create' || draft.path.slice(draft.path.indexOf(id) + 1).some(({ slot }) => !slot.part);
  return !(id.origin === 'given' && id.slot.in === 'path' && isParent);
}

/** With `send: refusals`, the user takes the risk that a broken check lets the caller under test in. */
function isPermittedRefusal({ write, draft, accepted }: Reading): boolean {
  const isOnOwn = draft.creates !== undefined || idsOf(draft).some(isOwn);
  return (
    write.refusalsOnly === true &&
    draft.standing === 'tested' &&
    draft.body !== 'example' &&
    !isOnOwn &&
    accepted !== 'refused'
  );
}
