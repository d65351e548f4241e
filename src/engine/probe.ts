import type { Header, Writes } from '../result/result.ts';
import { isRedirect, rejectsBody, withOutcome } from './answers/status.ts';
import { type Call, type Draft, isOnOwnRecords, type OutgoingRequest, type OwnRecord } from './draft.ts';
import type { Host } from './host.ts';
import { headersOf, type Identity, identityFor, identityOf } from './identity/identities.ts';
import { usesLogin } from './identity/sign-in.ts';
import { notSent } from './judgement.ts';
import type { ApiMetadata, CheckMetadata, Expectation, OperationMetadata } from './metadata.ts';
import { objectionTo, type Rule } from './safety.ts';
import { waiverAmong } from './selection.ts';
import type { OperationState } from './state.ts';
import { compose } from './wire/compose.ts';
import { newTag } from './wire/fill.ts';
import { partsOf } from './wire/parts.ts';
import { send } from './wire/send.ts';
import { searchOf } from './wire/url.ts';

// All that a scenario may do: ask the gate about a request, send it, and remember what it showed.

/** A check in progress. */
export interface Probe {
  readonly host: Host;
  readonly api: ApiMetadata;
  readonly operation: OperationMetadata;
  readonly check: CheckMetadata & { expect: Expectation };
  /** What the operation's checks have shown so far. */
  readonly known: OperationState;
  readonly log: CheckLog;
}

/** What a check has done. */
export interface CheckLog {
  /** The calls for the report: the check's own, and the controls that it made or took over from earlier checks. */
  calls: Call[];
  /** How many calls it has sent, for whatever purpose. */
  sent: number;
  /** By caller and address: whether the run's id names another record for that caller. */
  namesAnother: Map<string, boolean>;
  own?: Call;
  last?: Call;
  /** The controls that hold for this check alone, by name. */
  controls: OperationState['controls'];
  /** What it created, and must remove. */
  records: OwnRecord[];
  /** By its listed address: what it may have created, and must not remove. */
  unproven: Map<string, OwnRecord>;
  /** The unique tags of all that it wrote. */
  tags: string[];
  /** For each write: finds out what it did. It does so once, however often it is called. */
  aftermaths: Map<Call, () => Promise<OwnRecord | undefined>>;
  /** A list as it was after that many writes. */
  listed?: { writes: number; text: string };
  mayHaveChanged?: string;
}

export function newLog(): CheckLog {
  return {
    calls: [],
    sent: 0,
    namesAnother: new Map(),
    controls: {},
    records: [],
    unproven: new Map(),
    tags: [],
    aftermaths: new Map(),
  };
}

/** The purpose of a check's own request. */
export const OWN_REQUEST = "One of the check's own requests";

/** The purpose of an operation's valid call, where it is made as a control. */
export const VALID_AT_GATEWAY = 'The same call with a valid key and token';

export function isToOperation(operation: OperationMetadata, { endpoint }: Draft): boolean {
  return endpoint.method === operation.method && endpoint.path === operation.path;
}

/** The rule that would keep a draft from being sent, if any. `writes` asks about another level than the run's. */
export function objection(probe: Probe, draft: Draft, writes = probe.host.settings.writes): Rule | undefined {
  if (!draft.endpoint.write && !draft.method) return undefined;
  // This is only asked beforehand. The gate sees the request again when its values are filled in.
  const { query, headers, body } = partsOf(draft);
  const request = {
    method: draft.method ?? draft.endpoint.method,
    url: searchOf(query),
    headers: [...(draft.headers ?? []), ...headers.map(({ name, value }): Header => [name, value])],
    body,
  };
  return atGate(probe, draft, request, writes);
}

function atGate(
  { host, operation, known }: Probe,
  draft: Draft,
  request: OutgoingRequest,
  writes: Writes,
): Rule | undefined {
  // What an earlier write that was meant to change nothing showed says nothing of one to the run's own records.
  const isLikeEarlier = isToOperation(operation, draft) && !isOnOwnRecords(draft);
  return objectionTo({
    request,
    draft,
    writes,
    isWaived: waiverAmong(draft.endpoint.write?.waivers, host) !== undefined,
    accepted: isLikeEarlier ? known.accepted : undefined,
    parser: isLikeEarlier ? known.parser : undefined,
  });
}

export function isHarmlessForm(probe: Probe, draft: Draft): boolean {
  return !objection(probe, draft, 'none');
}

/** Sends a draft, if the gate lets it out. A call with a purpose stands in the check's result. */
export async function sendDraft(probe: Probe, draft: Draft, purpose?: string, tag = newTag(probe.host)): Promise<Call> {
  const { host, api, known, log } = probe;
  const { caller, endpoint } = draft;
  const sendAs = async (identity: Identity | undefined): Promise<Call> => {
    const request = compose(host, api, draft, identity ? headersOf(api.token, identity, caller.tamper) : [], tag);
    const rule = atGate(probe, draft, request, host.settings.writes);
    if (rule) notSent(rule.name, rule.because, 'See the manual on safety.');
    const repeatable = !endpoint.write || draft.body === 'unparsable';
    const answer = await send(host, request, { repeatable, isChecksOwn: purpose === OWN_REQUEST });
    return { draft, request, answer: withOutcome(answer), at: host.now(), tag, purpose };
  };
  const identity = await identityFor(probe, caller, endpoint);
  let call = await sendAs(identity);
  if (identity && hasSessionEnded(probe, identity, call)) {
    call = await sendAs(await identityOf(probe, identity.name, identity.token));
    host.state.renewed.add(identity.name);
    // The controls that carried the old token were refused for that.
    for (const controls of [log.controls, known.controls])
      for (const [name, control] of Object.entries(controls))
        if (control?.answer.status === 401 && control.draft.caller.identity === caller.identity) delete controls[name];
  }

  if (draft.body === 'unparsable' && rejectsBody(call.answer)) known.parser ??= 'strict';
  if (purpose) log.calls.push(call);
  if (purpose === OWN_REQUEST) log.own = call;
  log.last = call;
  log.sent += 1;
  return call;
}

/** A session has no expiry to read. It has ended when a token that was let in before is no longer known. */
function hasSessionEnded({ host, check }: Probe, { name, token }: Identity, { draft, answer }: Call): boolean {
  const { usedTokens } = host.state;
  const { target, credential, tamper } = draft.caller;
  if (target !== 'gateway' || credential !== 'right' || tamper || draft.isTrial) return false;
  const isUnknown = answer.status === 401 || (isRedirect(answer) && /log-?in|sign-?in/i.test(String(answer.headers)));
  if (!isUnknown && answer.status > 0) usedTokens.add(token);
  // Another worker may have used the first token that this one is handed.
  const mayBeOld = host.runner !== undefined && !host.state.renewed.has(name);
  const isUnwelcome = draft.standing !== 'allowed' || /^(no_role|pentest)$/.test(name);
  const mayBeDue = isUnwelcome && /401|unknown/.test(String(check.expect));
  return isUnknown && !mayBeDue && usesLogin(name, host.variable) && (usedTokens.has(token) || mayBeOld);
}
