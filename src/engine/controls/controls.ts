import { obstacleIn } from '../answers/obstacles.ts';
import { isLetIn, isRefusal } from '../answers/status.ts';
import { holdsMessage, isSentence, passesThrough, repeatsGateway } from '../answers/wording.ts';
import {
  type Answer,
  atGateway,
  type Call,
  type Caller,
  type Draft,
  idsOf,
  isOnOwnRecords,
  NOBODY,
  VALID,
} from '../draft.ts';
import { unlessHalted } from '../judgement.ts';
import type { Target } from '../metadata.ts';
import { isHarmlessForm, objection, type Probe, VALID_AT_GATEWAY } from '../probe.ts';
import { aim, atNothing, from, harmless } from '../records/aim.ts';
import { madeUpPath } from '../records/made-up.ts';
import { readDraft } from '../records/reading.ts';
import { perform } from '../records/writing.ts';
import { runsSuccess } from '../selection.ts';
import { hasSubscriptionKey } from '../wire/compose.ts';

// The further calls that show why a request was answered as it was. Each is made once, and only if the gate lets it out.

/** What the judges need to know of a scenario. */
export interface Subject {
  /** What is special about the call, to end a sentence such as "The gateway let through...". */
  subject: string;
  /** The layer that must give the expected answer, and what to check there after a failure. */
  layer: Target;
  remedy: string;
}

/** A control's call: an earlier one of that name, or a new one. `scope` says for how long it holds. */
export async function control(
  probe: Probe,
  scope: 'operation' | 'check',
  purpose: string,
  draftOf: () => Promise<Draft | undefined> | Draft | undefined,
): Promise<Call | undefined> {
  const { controls } = scope === 'operation' ? probe.known : probe.log;
  controls[purpose] ??=
    (await unlessHalted(async () => {
      const draft = await draftOf();
      return draft && perform(probe, draft, purpose);
    })) ?? null;
  const call = controls[purpose] ?? undefined;
  if (call && !probe.log.calls.includes(call)) probe.log.calls.push(call);
  return call;
}

/** The same call from another caller. One who is let in gets new records where it would use them up. */
export async function repeated(
  probe: Probe,
  draft: Draft,
  caller: Caller,
  standing: Draft['standing'],
): Promise<Draft> {
  const same = from(draft, caller, standing);
  const effect = draft.endpoint.write?.effect;
  if (!effect) return same;
  const wanted = { caller, standing, actor: draft.valuesOf };
  if (isOnOwnRecords(draft)) {
    const isUsedUp = objection(probe, same) || (standing === 'allowed' && effect !== 'create' && effect !== 'update');
    return isUsedUp ? aim(probe, wanted) : { ...same, body: 'valid' };
  }
  // No control repeats a real write to what exists, where a harmless one can take its place.
  if (draft.body === 'example') return (await unlessHalted(() => harmless(probe, wanted))) ?? same;
  return standing === 'allowed' || draft.body === 'echo' ? harmless(probe, wanted) : same;
}

export function reachesBackend({ host: { variable, settings } }: Probe): boolean {
  return variable('backend_url') !== undefined && !settings.backendUnreachable;
}

/** Whether a direct call can carry the backend's right credential. */
export function canCallDirectly(probe: Probe): boolean {
  const { variable, settings, runner } = probe.host;
  if (!reachesBackend(probe)) return false;
  if (settings.backendCredential === 'key') return variable('backend_key') !== undefined;
  return settings.backendCredential === 'certificate' && runner?.hasCertificate === true;
}

/** Direct calls carry the subscription key only once the backend was shown to want it. */
export function atBackend({ known }: Probe, identity: string): Caller {
  return { target: 'backend', credential: 'right', identity, forwardedKey: known.forwardsKey ? 'right' : 'none' };
}

export function madeValidCall({ known }: Probe): Call | undefined {
  return known.controls[VALID_AT_GATEWAY] ?? undefined;
}

/** The gateway knows the backend's path. A direct call has missed it if its 404 is not what the gateway passes on. */
export async function wentAstray(probe: Probe, { answer, draft }: Call): Promise<boolean> {
  const valid = madeValidCall(probe);
  const isLikeValid = valid?.draft.body === draft.body && isOnOwnRecords(valid.draft) === isOnOwnRecords(draft);
  const isRelayed = valid?.answer.status === 404 && passesThrough(valid.answer.body, answer.body);
  if (answer.status !== 404 || !isLikeValid || !isLetIn(valid, probe.operation) || isRelayed) return false;
  // A backend that asks for a token there has the route, and the other 404 is the gateway's own.
  return (await tokenless(probe, draft, 'backend'))?.answer.status !== 401;
}

const VALID_DIRECT = 'The same call, straight to the backend with the right credential and token';

/** The valid call, straight to the backend. If that is not let in, the backend's other answers mean nothing. */
export async function validDirect(probe: Probe, draft: Draft): Promise<Call | undefined> {
  const { api, host, known, operation } = probe;
  // A user who leaves out the valid call may have a reason, so only the backend's own scenarios still make one.
  const isWanted = runsSuccess(operation, host) || draft.caller.target === 'backend';
  if (!canCallDirectly(probe) || !isWanted || operation.write?.refusalsOnly) return undefined;
  const caller = atBackend(probe, VALID);
  const plain = await control(probe, 'operation', VALID_DIRECT, () => repeated(probe, draft, caller, 'allowed'));
  if (!plain || !isRefusal(plain.answer) || !hasSubscriptionKey(api, host) || operation.access === 'public')
    return plain;
  const keyed = await control(probe, 'operation', `${VALID_DIRECT}, and the subscription key`, () =>
    repeated(probe, draft, { ...caller, forwardedKey: 'right' }, 'allowed'),
  );
  if (!isLetIn(keyed, operation)) return plain;
  known.forwardsKey = true;
  return keyed;
}

/** The call's own token and subscription key, straight to the backend. */
export async function direct(probe: Probe, draft: Draft, again = false): Promise<Call | undefined> {
  const { known, operation, host } = probe;
  const { caller, standing } = draft;
  if (!canCallDirectly(probe)) return undefined;
  const isAboutKey = caller.credential !== 'right';
  // In a key scenario the token is a valid one, so the backend should let it in.
  const isAllowed = standing === 'allowed' || isAboutKey;
  if (isAllowed && (!runsSuccess(operation, host) || operation.write?.refusalsOnly)) return undefined;
  if (!isAboutKey) await validDirect(probe, draft);
  const base = atBackend(probe, caller.identity);
  const same = { ...base, tamper: caller.tamper, forwardedKey: isAboutKey ? caller.credential : base.forwardedKey };
  const purpose = `The same token, straight to the backend with the backend's right credential${again ? ', once more' : ''}`;
  const call = await control(probe, 'check', purpose, () =>
    repeated(probe, draft, same, isAllowed ? 'allowed' : 'control'),
  );
  if (call && isAboutKey && isLetIn(call, operation))
    known.controls[VALID_DIRECT] ??= { ...call, purpose: VALID_DIRECT };
  return call;
}

/** No credentials at all. */
export function anonymous(probe: Probe, draft: Draft, target: Target): Promise<Call | undefined> {
  const caller = { target, credential: 'none', identity: NOBODY } as const;
  return control(probe, 'operation', `No credentials, to see what the ${target} answers anyone`, () =>
    target === 'gateway' || reachesBackend(probe) ? repeated(probe, draft, caller, 'control') : undefined,
  );
}

/** The target's own credential, and no token. */
export function tokenless(probe: Probe, draft: Draft, target: Target): Promise<Call | undefined> {
  const caller = target === 'gateway' ? atGateway(NOBODY) : atBackend(probe, NOBODY);
  return control(probe, 'operation', `No token, to see what the ${target} answers then`, () =>
    target === 'gateway' || canCallDirectly(probe) ? repeated(probe, draft, caller, 'control') : undefined,
  );
}

/** The call with ids that name nothing, from its own caller or from the authorised one. */
export function absent(probe: Probe, draft: Draft, who: 'same' | 'valid'): Promise<Call | undefined> {
  const { operation, host, known } = probe;
  const wanted = who === 'same' ? draft : ({ caller: atGateway(VALID), standing: 'allowed' } as const);
  const standing = wanted.standing === 'allowed' ? 'allowed' : 'control';
  const purpose = `${who === 'same' ? 'The same token' : 'A valid token'}, with an id that names nothing`;
  return control(probe, who === 'same' ? 'check' : 'operation', purpose, async () => {
    if (who === 'valid' && !known.valid && !runsSuccess(operation, host)) return undefined;
    const nothing = await atNothing(probe, { caller: wanted.caller, standing, actor: draft.valuesOf });
    // With a valid body the call gets as far as the real one did. Its id keeps it harmless.
    const valid = { ...nothing, body: 'valid' } as const;
    const mayCreate = operation.write?.effect === 'create' && !nothing.path.some(({ shown }) => shown === 'absent');
    const chosen =
      operation.write && isOnOwnRecords(draft) && !mayCreate && isHarmlessForm(probe, valid)
        ? valid
        : known.parser === 'first' || (isOnOwnRecords(draft) && nothing.body === 'unparsable' && standing === 'control')
          ? { ...nothing, body: 'malformed' as const }
          : nothing;
    return idsOf(chosen).some(({ origin }) => origin === 'made-up') ? chosen : undefined;
  });
}

/** What a caller gets for a read of an id that names nothing: of the record in the path or a parent, or of what it creates. */
export function readsAbsent(probe: Probe, { caller, standing, valuesOf, ...draft }: Draft): Promise<Call | undefined> {
  const { parameters = [], readAt, creates } = probe.operation;
  return control(probe, 'check', `A read of an id that names nothing, as ${caller.identity}`, async () => {
    const slot = {
      in: 'path',
      name: 'id',
      value: '',
      absent: creates?.absent,
      shapeless: creates?.shapeless,
      resource: creates,
    } as const;
    const slots = draft.creates && !creates?.newName ? [...parameters, slot] : parameters;
    const path = await madeUpPath(probe, slots);
    const index = path.findLastIndex(({ origin }, place) => origin === 'made-up' && slots[place]?.resource?.read);
    const endpoint = slots[index]?.resource?.read ?? readAt;
    const viewer = { viewer: caller.identity, valuesOf };
    return (
      endpoint && {
        ...readDraft(endpoint, path, viewer),
        standing: standing === 'allowed' ? standing : 'control',
        withoutOptional: true,
      }
    );
  });
}

/** A control's call, unless something other than the backend answered it. */
export function fromBackend(call: Call | undefined): Call | undefined {
  return call && !obstacleIn(call.answer, 'backend') ? call : undefined;
}

export function gatewaySays({ known }: Probe): string[] {
  return [...Object.values(known.gatewaySays), ...known.gatewayMaySay].map(({ body }) => body);
}

/** Whether a refusal has the config's message or a sentence of the gateway's. A short message could be anyone's. */
export function inGatewaysWords(probe: Probe, { body }: Answer, refusals = gatewaySays(probe)): boolean {
  const { message } = probe.api;
  return (
    (message !== undefined && isSentence(message) && holdsMessage(body, message)) || repeatsGateway(body, refusals)
  );
}

/** Whether the answer through the gateway is the one that the backend gave to a direct call. */
export async function isBackendsAnswer(probe: Probe, { answer, draft }: Call, directCall: Call): Promise<boolean> {
  const backends = directCall.answer;
  if (backends.status !== answer.status) return false;
  const own = gatewaySays(probe);
  if (passesThrough(answer.body, backends.body, own)) return true;
  // A trace id made of letters shows only when the call is repeated.
  const again = draft.standing === 'allowed' ? undefined : (await direct(probe, draft, true))?.answer;
  return again?.status === answer.status && passesThrough(answer.body, backends.body, own, again.body);
}
