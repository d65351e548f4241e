import { distinct } from '../../text/lists.ts';
import { ANY_TAG, isUuid, showsTag } from '../answers/ids.ts';
import { isLetIn, isNotFound, isRedirect, isRefusal, isServed } from '../answers/status.ts';
import { atGateway, type Call, type Draft, isOnOwnRecords, NOBODY } from '../draft.ts';
import { isConfigured } from '../identity/grants.ts';
import { opensAlone, roleIdentity } from '../identity/token-rules.ts';
import { fail, type Judgement, pass, skip, skipped, unlessHalted } from '../judgement.ts';
import { OWN_REQUEST, type Probe } from '../probe.ts';
import { aim, atOwn, from, harmless, howToWrite } from '../records/aim.ts';
import { targetsOf } from '../records/effects.ts';
import { readDraft } from '../records/reading.ts';
import { watch } from '../records/watch.ts';
import { perform } from '../records/writing.ts';
import { allowsValidCall } from '../selection.ts';
import { control, direct, inGatewaysWords, type Subject } from './controls.ts';
import { gotIn } from './got-in.ts';
import { checkedToken } from './tokens.ts';
import { validCall } from './valid-call.ts';

// Repeats a refused call by other ways: another spelling, method or version.

export interface Detour {
  /** Ends the sentence "It was served...". */
  name: string;
  change: Pick<Draft, 'method' | 'headers' | 'query' | 'respell'>;
  /** It may lead to another store, where the id of the run's record names someone else's. */
  movesIds?: true;
}

/** The most calls that a scenario makes for an operation, and how many of them are kept for controls and the clean-up. */
const MOST_CALLS = 24;
const KEPT = { read: 2, write: 2, own: 6 };

/** How the tries went. */
interface Tries {
  sent: Call[];
  /** In words: those that were not sent, and those of which nothing showed whether they got in. */
  unsent: Set<string>;
  unjudged: Set<string>;
  /** The callers who are let in by the plain way too, which is another scenario's finding. */
  open: Set<string>;
}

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
  const { operation, known, log } = probe;
  const valid = await validCall(probe, allowsValidCall);
  if (!valid || !known.valid?.letIn || (!operation.write && !isServed(valid.answer, operation)))
    skip(
      known.valid?.skipCause ?? 'lacking',
      'No valid call was served, so nothing shows what a refused caller must not get.',
    );
  const start = log.sent;
  const wanted = { caller: atGateway(NOBODY), standing: 'tested' } as const;
  const base = operation.write
    ? ((await atOwn(probe, wanted)) ?? (await harmless(probe, wanted)))
    : await aim(probe, wanted);
  const lookAgain = await watch(probe, base);
  const most = start + MOST_CALLS - KEPT[lookAgain ? 'own' : operation.write ? 'write' : 'read'];
  const tries: Tries = { sent: [], unsent: new Set(), unjudged: new Set(), open: new Set() };
  const callers = await refusedCallers(probe);

  for (const [caller, detour] of callers.flatMap((name) => detours.map((one) => [name, one] as const))) {
    if (tries.open.has(caller)) continue;
    // The first caller gets past the most, so it tries every way, however many calls the test data took.
    if (log.sent >= most && (caller !== callers[0] || tries.sent.length >= MOST_CALLS - KEPT.own)) {
      tries.unsent.add(`further ones ${asCaller(caller)}, to keep to ${MOST_CALLS} calls`);
      continue;
    }
    const plain = from(detour.movesIds ? await stillOwn(probe, base, detour) : base, atGateway(caller), 'tested');
    const call = await unlessHalted(() => perform(probe, { ...plain, ...detour.change, isTrial: true }, OWN_REQUEST));
    if (!call) {
      tries.unsent.add(`${detour.name}, which is not safe to send`);
      continue;
    }
    tries.sent.push(call);
    const isTurnedAway = isRefusal(call.answer) || isNotFound(call.answer) || call.answer.status === 405;
    const effect = isTurnedAway || !isOnOwnRecords(call.draft) ? undefined : await lookAgain?.(call);
    const isIn = await gotIn(probe, call, valid, effect);
    if (isIn === undefined) tries.unjudged.add(detour.name);
    if (!isIn) continue;
    const plainCall = await control(probe, 'check', `The plain call ${asCaller(caller)}`, async () =>
      isOnOwnRecords(base)
        ? atOwn(probe, { caller: plain.caller, standing: 'control' })
        : from(plain, plain.caller, 'control'),
    );
    if (plainCall && !isLetIn(plainCall, operation)) return finding(probe, call, plainCall, detour, subject);
    // Its record has changed, so no further try could be read back.
    for (const name of lookAgain ? callers : [caller]) tries.open.add(name);
  }
  return tries.open.size === callers.length
    ? skipped('no-case', 'The plain call is not refused, which another scenario reports.')
    : noFinding(probe, tries, base);
}

function noFinding(probe: Probe, { sent, unsent, unjudged }: Tries, base: Draft): Judgement {
  const untried = [...unsent].join('; ');
  if (sent.length === 0) return skipped('unsafe', `Nothing could be sent: ${untried}. ${howToWrite(probe)}`);
  if (unjudged.size > 0) {
    const how = isOnOwnRecords(base) ? '' : ` ${howToWrite(probe)}`;
    return skipped('lacking', `Nothing shows whether a call ${[...unjudged].join(', ')} takes effect.${how}`);
  }
  const names = distinct(sent.map(({ draft }) => asCaller(draft.caller.identity))).join(', ');
  return {
    ...pass(`None of ${sent.length} calls was served (${names}).${untried && ` Not tried: ${untried}.`}`),
    call: sent.at(-1),
  };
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
  // A 404 is no licence: that version may have the write and not the read.
  const isOwn = read && probe.log.tags.some((tag) => showsTag(read.answer.body, tag));
  return isOwn || (read && isRedirect(read.answer)) ? base : harmless(probe, base);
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
