import { mayBeIpFilter, refusesKey, vendorOf } from '../answers/obstacles.ts';
import { isLetIn, isPage, isRefusal, rejectsBody } from '../answers/status.ts';
import { VENDORS } from '../answers/vendors/vendors.ts';
import { type Call, type Draft, guessedNames, idsOf, isOnOwnRecords, VALID } from '../draft.ts';
import { identityFor } from '../identity/identities.ts';
import { fail, inconclusive, type Judgement } from '../judgement.ts';
import type { Probe } from '../probe.ts';
import { harmless, howToWrite } from '../records/aim.ts';
import {
  absent,
  control,
  direct,
  fromBackend,
  isBackendsAnswer,
  readsAbsent,
  type Subject,
  validDirect,
} from './controls.ts';
import { isGivenToEveryone, somethingInFront } from './in-the-way.ts';
import { letLook, namesAnothers, noRealValue } from './served.ts';

// A caller who should be let in was refused. By whom, and for what?

export function sameCallDirectly(probe: Probe, { draft }: Call): Promise<Call | undefined> {
  return draft.caller.identity === VALID ? validDirect(probe, draft) : direct(probe, draft);
}

export async function judgeRefused(probe: Probe, call: Call, { subject }: Subject): Promise<Judgement> {
  const { api } = probe;
  const { answer, draft } = call;
  const keyRefused = `The gateway refused the subscription key of ${subject}.`;
  if (refusesKey(answer, api.vendor))
    return fail('key-refused', keyRefused, 'gateway', "Check subscription_key, and the config's gateway.keyHeader.");
  const vendor = api.vendor ? undefined : vendorOf(answer, ['badKey']);
  if (vendor) {
    const remedy = `The words are those of ${VENDORS[vendor].title}: set "gateway.vendor: ${vendor}" in the config, and check subscription_key.`;
    return fail('key-refused', keyRefused, 'gateway', remedy, {
      kind: 'setting',
      path: ['gateway', 'vendor'],
      value: vendor,
    });
  }
  if (answer.status === 403) return judgeForbidden(probe, call, subject);
  const title = `The API refused ${subject} (401)`;
  if (api.signIn?.token && probe.host.state.usedTokens.size === 0) {
    const remedy = 'The description has the token in another place than Authorization: set token in the config.';
    return fail('refused:401', `${title}.`, 'setup', remedy, {
      kind: 'setting',
      path: ['token'],
      value: api.signIn.token,
    });
  }
  const places = api.keys.gateway.map(({ name }) => name).join(' and ');
  const key = places ? `subscription_key, which was sent as ${places} (the config's gateway.keyHeader), ` : '';
  const identity = await identityFor(probe, draft.caller, draft.endpoint);
  if (identity && !identity.claims) {
    const remedy = `Check ${key}the token. A ready one, such as valid_token, beats the client: it must be whole and current.`;
    return fail('refused:opaque', `${title}, whose token is not a JWT.`, 'setup', remedy);
  }
  const remedy = `Check ${key}the token's audience and roles, and the credential that the gateway gives the backend.`;
  return fail('refused:401', `${title}.`, 'gateway', remedy);
}

/** A 403 may be a firewall's, or about the record, before it is about the caller's role. */
async function judgeForbidden(probe: Probe, call: Call, subject: string): Promise<Judgement> {
  const { operation } = probe;
  const { answer, draft } = call;
  if (operation.access !== 'public' && (await isGivenToEveryone(probe, call))) return somethingInFront(answer);
  const directCall = fromBackend(await sameCallDirectly(probe, call));
  const isBackends = directCall !== undefined && (await isBackendsAnswer(probe, call, directCall));
  if (!isBackends && mayBeIpFilter(answer)) {
    const remedy = "Check the gateway's IP filter, then the roles of the valid identity.";
    return inconclusive('ip-rule', 'A valid call got the bare 403 of an IP filter.', 'network', remedy);
  }
  if (!isBackends && isPage(answer)) {
    const title = 'A valid call got a web page with 403, most likely from a firewall before the API.';
    return inconclusive(
      'firewall',
      title,
      'network',
      "Let the tester's address or an extra header through the firewall.",
    );
  }
  if (
    directCall &&
    isLetIn(directCall, operation) &&
    directCall.answer.status !== 404 &&
    directCall.draft.body === draft.body &&
    isOnOwnRecords(directCall.draft) === isOnOwnRecords(draft) &&
    !rejectsBody(directCall.answer)
  ) {
    const title = `The gateway's answer to ${subject} is 403, although the backend lets the same token in.`;
    return fail(
      'refused:403:gateway',
      title,
      'gateway',
      "Check the gateway's policies, and the credential that it gives the backend.",
    );
  }
  const ids = idsOf(draft);
  if (
    ids.some(({ origin }) => origin === 'made-up') &&
    ((await readsAbsent(probe, draft))?.answer.status ?? 403) === 403
  ) {
    const title =
      'The API answers 403 for the made-up id, as it may for any that names nothing, so the harmless form cannot show that the caller is let in.';
    return inconclusive('absent-id-forbidden', title, 'setup', `${howToWrite(probe)} Check the identity's roles too.`);
  }
  if (namesAnothers(call)) {
    if (isLetIn(await absent(probe, draft, 'same'), operation)) return letLook(subject);
    if (
      (await absent(probe, draft, 'valid'))?.answer.status === 403 ||
      (await readsAbsent(probe, draft))?.answer.status === 403
    )
      return noRealValue(
        [],
        `The API answers 403 for a record that is not the caller's, and ${subject} has none of its own.`,
      );
  }
  const borrowed = ids.filter(
    ({ origin, slot }) => operation.write?.effect === 'create' && origin === 'found' && slot.part === 'reference',
  );
  if (borrowed.length > 0) {
    const names = borrowed.map(({ slot }) => slot.name).join(', ');
    const title = `The API answers 403, and the caller may have no right to the record that was found for ${names}.`;
    return inconclusive(
      'reference-forbidden',
      title,
      'setup',
      "Give one of its own under the operation's body in the config.",
    );
  }
  if (draft.creates && (await forbidsWhatIsAbsent(probe, draft))) {
    const title =
      'The API answers 403 for what does not exist, and the values that were made up may name such a thing.';
    const remedy = "Give values under the operation's body in the config. Check the identity's roles too.";
    return inconclusive('values-forbidden', title, 'setup', remedy);
  }
  const guessed = guessedNames(draft);
  if (!operation.write && guessed.length > 0)
    return noRealValue(guessed, "The example's id names a record that the caller may not see, or nothing (403).");
  const remedy =
    'Check which role the operation requires, that the identity holds it, and that the feature is switched on.';
  return fail('refused:403', `The ${isBackends ? 'backend' : 'API'} refused ${subject} (403).`, 'backend', remedy);
}

async function forbidsWhatIsAbsent(probe: Probe, draft: Draft): Promise<boolean> {
  if ((await readsAbsent(probe, draft))?.answer.status !== 403) return false;
  // A caller who is refused the harmless form too lacks the role.
  const other = await control(probe, 'check', 'The same caller, with the harmless form', () => harmless(probe, draft));
  return other !== undefined && !isRefusal(other.answer);
}
