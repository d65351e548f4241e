import { headerOf } from '../../result/headers.ts';
import { isAlike, isRecognisable, showsData } from '../answers/comparison.ts';
import { ANY_TAG, entriesOf, isUuid, recordsIn, showsTag } from '../answers/ids.ts';
import { isLetIn, isNotFound, isRedirect, isRefusal, isServed, isSuccess, rejectsRequest } from '../answers/status.ts';
import { layoutOf } from '../answers/wording.ts';
import { atGateway, type Call, type Draft, isOnOwnRecords, NOBODY } from '../draft.ts';
import { isConfigured } from '../identity/grants.ts';
import { identityOf } from '../identity/identities.ts';
import { mayCall, opensAlone, roleIdentity } from '../identity/token-rules.ts';
import { fail, type Judgement, pass, skip, skipped, unlessHalted } from '../judgement.ts';
import { OWN_REQUEST, objection, type Probe } from '../probe.ts';
import { aim, atOwn, from, harmless, howToWrite } from '../records/aim.ts';
import { targetsOf } from '../records/effects.ts';
import { readDraft } from '../records/reading.ts';
import { type Effect, watch } from '../records/watch.ts';
import { perform } from '../records/writing.ts';
import { absent, control, direct, inGatewaysWords, readsAbsent, type Subject } from './controls.ts';
import { checkedToken } from './tokens.ts';
import { validCall } from './valid-call.ts';

// Repeats a refused call by another way. That fails only on evidence: the caller got what a valid call gets, or the
// write took effect.

export interface Detour {
  /** Ends the sentence "It was served...". */
  name: string;
  change: Pick<Draft, 'method' | 'headers' | 'query' | 'respell'>;
  /** It may lead to another store, where the id of the run's record names someone else's. */
  movesIds?: true;
}

/** The most calls that a scenario makes for an operation, and how many of them are kept for controls and test data. */
const MOST_CALLS = 24;
const KEPT = { read: 2, write: 4, own: 10 };

/** The callers whom the operation must refuse. The one with the most rights is first, since it gets past the most. */
async function refusedCallers(probe: Probe): Promise<string[]> {
  const { api, operation, host } = probe;
  const roles = operation.roles ? (api.roles.matrix ?? []).filter((role) => !opensAlone(role, operation.roles)) : [];
  const rules = [
    ...roles.map((role) => [roleIdentity(role), { holds: { role } }] as const),
    ['pentest', { holds: 'pentest-role' }] as const,
  ];
  const usable: string[] = [];
  for (const [name, rule] of operation.access ? [] : rules) {
    if (isConfigured(name, host.variable) && (await unlessHalted(() => checkedToken(probe, atGateway(name), rule))))
      usable.push(name);
  }
  return [...usable.slice(0, 1), NOBODY, ...usable.slice(1)];
}

export async function tryDetours(
  probe: Probe,
  detours: Detour[],
  subject: Subject & { id: string },
): Promise<Judgement> {
  const { operation, known } = probe;
  const valid = await validCall(probe);
  if (!valid || !known.valid?.letIn || (!operation.write && !isServed(valid.answer, operation)))
    skip(
      known.valid?.skipCause ?? 'lacking',
      'No valid call was served, so nothing shows what a refused caller must not get.',
    );
  const wanted = { caller: atGateway(NOBODY), standing: 'tested' } as const;
  const base = operation.write
    ? ((await atOwn(probe, wanted)) ?? (await harmless(probe, wanted)))
    : await aim(probe, wanted);
  const lookAgain = await watch(probe, base);
  const most = MOST_CALLS - KEPT[lookAgain ? 'own' : operation.write ? 'write' : 'read'];
  const [tried, unsent, unjudged]: [Call[], Set<string>, Set<string>] = [[], new Set(), new Set()];
  const callers = await refusedCallers(probe);
  const open = new Set<string>();

  for (const [caller, detour] of callers.flatMap((name) => detours.map((one) => [name, one] as const))) {
    if (open.has(caller)) continue;
    const plain = from(detour.movesIds ? await stillOwn(probe, base, detour) : base, atGateway(caller), 'tested');
    const draft: Draft = { ...plain, ...detour.change, isTrial: true };
    const isSafe = !objection(probe, draft);
    const call =
      isSafe && tried.length < most ? await unlessHalted(() => perform(probe, draft, OWN_REQUEST)) : undefined;
    if (!call)
      unsent.add(
        isSafe
          ? `further ones ${asCaller(caller)}, to keep to ${MOST_CALLS} calls`
          : `${detour.name}, which is not safe to send`,
      );
    if (!call) continue;
    tried.push(call);
    const { status } = call.answer;
    const effect =
      isRefusal(call.answer) || status === 404 || status === 405 || !isOnOwnRecords(draft)
        ? undefined
        : await lookAgain?.(call);
    const gotIn = await evidenceIn(probe, call, valid, effect);
    if (gotIn === undefined) unjudged.add(detour.name);
    if (!gotIn) continue;
    // A caller who is let in by the plain way too is another scenario's finding.
    const plainCall = await control(probe, 'check', `The plain call ${asCaller(caller)}`, async () =>
      isOnOwnRecords(base)
        ? atOwn(probe, { caller: plain.caller, standing: 'control' })
        : from(plain, plain.caller, 'control'),
    );
    if (plainCall && !isLetIn(plainCall, operation)) return finding(probe, call, plainCall, detour, subject);
    if (lookAgain)
      return skipped('no-case', `The plain call ${asCaller(caller)} is not refused, which another scenario reports.`);
    open.add(caller);
  }

  const last = tried.at(-1);
  if (!last || open.size === callers.length)
    return skipped(
      last ? 'no-case' : 'unsafe',
      last
        ? 'The plain call is not refused, which another scenario reports.'
        : `Nothing could be sent: ${[...unsent].join('; ')}. ${howToWrite(probe)}`,
    );
  if (unjudged.size > 0)
    return skipped(
      'lacking',
      `Nothing shows whether a call ${[...unjudged].join(', ')} takes effect. ${isOnOwnRecords(base) ? '' : howToWrite(probe)}`.trim(),
    );
  const names = [...new Set(tried.map(({ draft }) => asCaller(draft.caller.identity)))].join(', ');
  const rest = unsent.size > 0 ? ` Not tried: ${[...unsent].join('; ')}.` : '';
  return { ...pass(`None of ${tried.length} calls was served (${names}).${rest}`), call: last };
}

function asCaller(name: string): string {
  return name === NOBODY ? 'with no token' : `as ${name}`;
}

/** The draft, unless the id of the run's record may name someone else's by that detour. It is then a harmless one. */
async function stillOwn(probe: Probe, base: Draft, { change, name }: Detour): Promise<Draft> {
  const record = base.endpoint.write && !base.creates ? targetsOf({ draft: base }).at(-1) : undefined;
  const id = record?.path.at(-1)?.value ?? '';
  if (!record || isUuid(id) || ANY_TAG.test(id)) return base;
  const reader = record.resource.read;
  const read = await control(
    probe,
    'check',
    `A read of the run's record ${name}`,
    () => reader && { ...readDraft(reader, record.path, record), ...change },
  );
  const isOwn = read && probe.log.tags.some((tag) => showsTag(read.answer.body, tag));
  return isOwn || (read && (isNotFound(read.answer) || isRedirect(read.answer))) ? base : harmless(probe, base);
}

/** Whether the caller got in. Undefined where nothing can tell. */
async function evidenceIn(
  probe: Probe,
  call: Call,
  valid: Call,
  effect: Effect | undefined,
): Promise<boolean | undefined> {
  const { operation, known } = probe;
  const { answer, request, draft } = call;
  if (effect === 'changed') return true;
  if (operation.write) {
    if (effect === 'unchanged' && known.showsWrites) return false;
    if (isOnOwnRecords(draft) && !draft.method)
      return (
        isLetIn(call, operation) &&
        answer.status !== 404 &&
        isAlikeInKind(call, valid) &&
        !(await isCatchAll(probe, call))
      );
    return (await mayHaveGotIn(probe, call, valid)) ? undefined : false;
  }
  if (!isServed(answer, operation)) return false;
  const where = ({ answer }: Call): string | undefined => headerOf(answer, 'location')?.replace(/\?.*/, '');
  if (isRedirect(answer)) return where(call) === where(valid);
  const innocent = { sent: request.url, anyName: true };
  const isSame =
    request.method === 'HEAD'
      ? typeOf(call) === typeOf(valid) || typeOf(call) === undefined
      : showsData(answer.body, valid.answer.body, innocent) ||
        (!isRecognisable(valid.answer.body, innocent) && isAlike(answer, valid.answer)) ||
        holdsRecords(call, valid);
  return isSame && !(await isCatchAll(probe, call));
}

/** A write that gets what the valid caller gets for the same, a 404 or a 400 too, may have got in or have missed the route. */
async function mayHaveGotIn(probe: Probe, call: Call, valid: Call): Promise<boolean> {
  const { answer, draft } = call;
  const isUnlike = isOnOwnRecords(valid.draft) && !isOnOwnRecords(draft);
  if (answer.status === 401) return false;
  if (answer.status === 403 && !isOnOwnRecords(draft) && (await getsSameForAbsent(probe, call))) return true;
  if (isSuccess(answer)) return !(await isCatchAll(probe, call));
  if (isUnlike && rejectsRequest(answer)) return true;
  const same = isUnlike ? await absent(probe, draft, 'valid') : valid;
  return same !== undefined && isAlike(answer, same.answer);
}

/** A caller who may read records, and is refused one that does not exist, is refused a made-up id whatever the route. */
async function getsSameForAbsent(probe: Probe, { draft, answer }: Call): Promise<boolean> {
  if (!draft.caller.identity.startsWith('role_')) return false;
  const read = await readsAbsent(probe, draft);
  const { claims } = await identityOf(probe, draft.caller.identity);
  return (
    read !== undefined &&
    isAlike(read.answer, answer) &&
    mayCall(claims, { roles: probe.api.roles, endpoint: read.draft.endpoint })
  );
}

/** A firewall answers an odd path with 400 too, so a rejection must be in the valid call's words. */
function isAlikeInKind({ answer }: Call, valid: Call): boolean {
  return isSuccess(answer) ? answer.status === valid.answer.status : isAlike(answer, valid.answer);
}

function typeOf({ answer }: Call): string | undefined {
  return headerOf(answer, 'content-type')?.replace(/;.*/, '');
}

/** Another version may have other data, and the caller's own view may differ from the valid caller's. */
function holdsRecords({ answer }: Call, valid: Call): boolean {
  const fieldsOf = (body: string): string[] => Object.keys(Object(entriesOf(body)?.[0] ?? recordsIn(body).at(-1)));
  const [got, wanted] = [fieldsOf(answer.body), fieldsOf(valid.answer.body)];
  const isEmptyList =
    entriesOf(answer.body)?.length === 0 &&
    layoutOf(answer.body) === layoutOf(valid.answer.body) &&
    entriesOf(valid.answer.body) !== undefined;
  return (
    isEmptyList ||
    got.filter((name) => wanted.includes(name) && !/^(message|status|version|type)$/.test(name)).length >=
      Math.min(2, wanted.length || 2)
  );
}

/** A single-page app answers every path with its start page. */
async function isCatchAll(probe: Probe, call: Call): Promise<boolean> {
  const { draft, answer } = call;
  const other = await control(probe, 'check', `The same ${draft.method ?? 'call'} to a path that no API has`, () => ({
    ...draft,
    standing: 'control',
    respell: (root) => `${root}/gatefive-no-such-path`,
  }));
  return other !== undefined && isAlike(other.answer, answer) && typeOf(other) === typeOf(call);
}

async function finding(
  probe: Probe,
  call: Call,
  plain: Call,
  { name }: Detour,
  { id, remedy }: Subject & { id: string },
): Promise<Judgement> {
  const { identity } = call.draft.caller;
  const backends = identity === NOBODY ? undefined : await direct(probe, plain.draft);
  const isGateways =
    identity === NOBODY ||
    (backends
      ? isLetIn(backends, probe.operation)
      : plain.answer.status === 401 || inGatewaysWords(probe, plain.answer));
  const past = identity === NOBODY ? 'the gateway and the backend' : isGateways ? 'the gateway' : 'the backend';
  const title = `A call ${asCaller(identity)} is refused (${plain.answer.status}), but gets past ${past} ${name}.`;
  return { ...fail(id, title, isGateways ? 'gateway' : 'backend', remedy), call };
}
