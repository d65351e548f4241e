import { isAlike } from '../answers/comparison.ts';
import { hasSign, refusesKey, vendorOf } from '../answers/obstacles.ts';
import { isLetIn, isRefusal, rejectsBody, wireStatus } from '../answers/status.ts';
import { hasOwnWording, holdsMessage, layoutOf, passesThrough } from '../answers/wording.ts';
import { type Answer, type Call, isOnOwnRecords, NOBODY } from '../draft.ts';
import { fail, type Judgement, meaning, pass } from '../judgement.ts';
import type { Probe } from '../probe.ts';
import { atNothing } from '../records/aim.ts';
import {
  anonymous,
  canCallDirectly,
  control,
  direct,
  fromBackend,
  inGatewaysWords,
  isBackendsAnswer,
  type Subject,
  tokenless,
  validDirect,
  wentAstray,
} from './controls.ts';
import { isGatewayAgain } from './in-the-way.ts';

// Is a refusal the gateway's? A backend that checks the key or the token again hides a gateway that does not.

/** Who refused. `alike` is a refusal that either layer could have written. */
type Author = 'gateway' | 'backend' | 'alike' | 'unknown';

const BACKEND_ALONE = "The backend's own check is all that stops such a call.";
/** Headers that either layer may write in the same way. */
const COMMON_HEADER =
  /^(date|content-.*|connection|keep-alive|transfer-encoding|vary|etag|expires|pragma|cache-control|www-authenticate|access-control-.*)$/i;
/** A gateway may add these to some of its own refusals only, so they raise a doubt and no more. */
const POLICY_HEADER =
  /^(strict-transport-security|x-(frame|content-type)-options|x-xss-protection|referrer-policy|content-security-policy):/;

export async function confirmGatewayRefused(
  probe: Probe,
  call: Call,
  { subject, remedy }: Subject,
): Promise<Judgement> {
  const { api, known, check } = probe;
  const { answer, draft } = call;
  const isAboutKey = draft.caller.credential !== 'right';
  // A config that expects 403 for a token may mean that only the backend checks roles.
  const mayBeByDesign =
    !isAboutKey && check.configured === true && (answer.status === 403 || answer.statusOnWire !== undefined);
  if (!isAboutKey && api.message !== undefined && !holdsMessage(answer.body, api.message)) {
    // It is by design where the gateway has its message for a missing token, under another status.
    const other = mayBeByDesign ? (await tokenless(probe, draft, 'gateway'))?.answer : undefined;
    if (!mayBeByDesign || other?.status === answer.status || (await saysMessageElsewhere(probe, call))) {
      const title = `The refusal of ${subject} lacks the gateway's message, so the gateway seems to have let it through.`;
      return meaning(
        BACKEND_ALONE,
        fail('let-through:message', title, 'gateway', `${remedy} Check the config's gateway.message too.`),
      );
    }
  }

  const author = hasSign(answer, 'passedOn', api.vendor) ? 'backend' : await authorOf(probe, call);
  const inOwnWords = isAboutKey
    ? refusesKey(answer, api.vendor)
    : hasSign(answer, 'badToken', api.vendor) ||
      inGatewaysWords(
        probe,
        answer,
        Object.values(known.gatewaySays).map(({ body }) => body),
      );
  if (author === 'gateway' || (author === 'unknown' && inOwnWords)) {
    known.gatewaySays[isAboutKey ? 'key' : 'token'] ??= answer;
    return pass(`The gateway refused ${subject} (${wireStatus(answer)}).`);
  }
  if (author === 'backend' && !mayBeByDesign) {
    const title = `The gateway let through ${subject}: the refusal is the backend's.`;
    return meaning(BACKEND_ALONE, fail('let-through:backend-refused', title, 'gateway', remedy));
  }
  if (author === 'unknown' && known.gatewayMaySay.length < 2) known.gatewayMaySay.push(answer);
  const words = isAboutKey ? 'gateway.vendor' : 'gateway.message';
  const way =
    author !== 'unknown'
      ? "The backend gives the same answer: see the gateway's log."
      : canCallDirectly(probe)
        ? `The direct call for comparison failed, or could not tell. Set the config's ${words}.`
        : `Set backend_key, or the config's ${words}.`;
  return pass(
    `The API refused ${subject} (${wireStatus(answer)}).`,
    `The refusal was not shown to be the gateway's. ${way}`,
  );
}

/** Whether the gateway refuses this token on another operation with the same status, and with its message. */
async function saysMessageElsewhere(probe: Probe, { draft, answer }: Call): Promise<boolean> {
  const { witnesses = [], message = '' } = probe.api;
  const witness = witnesses.find(({ name }) => name !== probe.operation.name);
  const other = await control(
    probe,
    'check',
    'The same token, on another operation',
    () => witness && atNothing({ ...probe, operation: witness }, { caller: draft.caller, standing: 'control' }),
  );
  return other?.answer.status === answer.status && holdsMessage(other.answer.body, message);
}

/** Sends the same key and token straight to the backend. If that answers otherwise, the refusal was the gateway's. */
async function authorOf(probe: Probe, call: Call): Promise<Author> {
  const { operation } = probe;
  const directCall = fromBackend(await direct(probe, call.draft));
  if (!directCall) return 'unknown';
  // Some gateways refuse with 400, as a backend does that reads the body first.
  if (isLetIn(directCall, operation) && (await isBackendsAnswer(probe, call, directCall))) return 'alike';
  if (isLetIn(directCall, operation)) return (await provesAccess(probe, call, directCall)) ? 'gateway' : 'unknown';
  const valid = await validDirect(probe, call.draft);
  if (
    !valid ||
    !isLetIn(valid, operation) ||
    (await wentAstray(probe, valid)) ||
    (await isGatewayAgain(probe, call.draft))
  )
    return 'unknown';
  const kept =
    directCall.answer.status === call.answer.status ? await backendsHeadersIn(probe, call, directCall.answer) : [];
  if (kept.some((line) => !POLICY_HEADER.test(line))) return 'backend';
  if (!(await isBackendsAnswer(probe, call, directCall))) {
    // Each of these signs raises a doubt, and the two together settle it.
    const signs = Number(kept.length > 0) + Number(await mayBeAddedTo(probe, call, directCall.answer));
    return (['gateway', 'alike', 'backend'] as const)[signs] as Author;
  }
  return (await gatewayWritesOtherwise(probe, call)) ? 'backend' : 'alike';
}

/**
 * Whether a direct call that was let in was really asked for its credentials. Some backends parse a body first and
 * answer 422 to anyone, and a wrong path answers 404 to anyone.
 */
export async function provesAccess(probe: Probe, { draft }: Call, directCall: Call): Promise<boolean> {
  const { answer, draft: sent } = directCall;
  if (await wentAstray(probe, directCall)) return false;
  const parsedFirst = sent.body === 'unparsable' && draft.body !== 'unparsable' && rejectsBody(answer);
  if (parsedFirst && draft.body !== 'example' && !isOnOwnRecords(draft)) return false;
  if (!parsedFirst && (answer.status !== 404 || draft.caller.target === 'backend')) return true;
  const anyones = await anonymous(probe, sent, 'backend');
  return anyones !== undefined && isRefusal(anyones.answer);
}

async function gatewaysOwnRefusal(probe: Probe, { draft }: Call): Promise<Answer | undefined> {
  const { key, token } = probe.known.gatewaySays;
  return key ?? token ?? (await anonymous(probe, draft, 'gateway'))?.answer;
}

/** Whether a refusal holds all of the backend's and more, which the gateway's own refusals do not. */
async function mayBeAddedTo(probe: Probe, call: Call, backends: Answer): Promise<boolean> {
  const { status, body } = call.answer;
  const own =
    status === backends.status && passesThrough(body, backends.body, [body])
      ? await gatewaysOwnRefusal(probe, call)
      : undefined;
  return own !== undefined && layoutOf(own.body) !== layoutOf(body);
}

/** A gateway that puts the backend's refusals in its own words still passes on the backend's headers, which its own refusals lack. */
async function backendsHeadersIn(probe: Probe, call: Call, backends: Answer): Promise<string[]> {
  const linesOf = ({ headers }: Answer): string[] =>
    headers
      .filter(([name]) => !COMMON_HEADER.test(name))
      .map(([name, value]) => `${name}: ${value.replace(/[\w-]*\d[\w-]*/g, '#')}`.toLowerCase());
  const shared = linesOf(call.answer).filter((line) => linesOf(backends).includes(line));
  const own = shared.length > 0 ? await gatewaysOwnRefusal(probe, call) : undefined;
  return own && isRefusal(own) ? shared.filter((line) => !linesOf(own).includes(line)) : [];
}

/** Two layers may simply word their refusals alike. That is ruled out where the gateway is known to sound different. */
async function gatewayWritesOtherwise(probe: Probe, call: Call): Promise<boolean> {
  const { api, known } = probe;
  const { answer, draft } = call;
  const isAboutToken = draft.caller.credential === 'right';
  const { token } = known.gatewaySays;
  if (isAboutToken && token) {
    const isOtherLayout = layoutOf(token.body) !== layoutOf(answer.body);
    if (isOtherLayout && layoutOf(answer.body).split(',').length > 2) return true;
    if (token.status !== answer.status)
      return hasOwnWording(answer.body) && (isOtherLayout || !(await areTwins(probe, call)));
    return !passesThrough(token.body, answer.body) && (isOtherLayout || !(await areTwins(probe, call)));
  }
  // A bare "Forbidden" is all that some gateways say, and many backends too.
  if (!hasOwnWording(answer.body) && layoutOf(answer.body).split(',').length < 3) return false;
  if (isAboutToken && api.vendor && answer.status === 403 && !hasSign(answer, 'badToken', api.vendor)) return true;
  const own = await gatewaysOwnRefusal(probe, call);
  return own !== undefined && layoutOf(own.body) !== layoutOf(answer.body);
}

/** One product in both layers, such as Envoy, has the same words for each kind of bad token, and several of them. */
async function areTwins(probe: Probe, { answer, draft }: Call): Promise<boolean> {
  if (vendorOf(answer, ['badToken'])) return true;
  if (draft.caller.identity === NOBODY) return false;
  const [one, other] = [await tokenless(probe, draft, 'gateway'), await tokenless(probe, draft, 'backend')];
  return (
    one !== undefined && other !== undefined && isAlike(one.answer, other.answer) && hasOwnWording(one.answer.body)
  );
}
