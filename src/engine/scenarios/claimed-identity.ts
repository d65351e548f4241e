import type { Header } from '../../result/result.ts';
import { isRecognisable, showsData } from '../answers/comparison.ts';
import { TENANT_HEADERS, USER_HEADERS } from '../answers/identity-headers.ts';
import { ANY_TAG, entriesOf, showsTag } from '../answers/ids.ts';
import { isServed } from '../answers/status.ts';
import { lacking } from '../controls/tokens.ts';
import { isClosed, OWNER, sharedBy, type Users, usersOf } from '../controls/users.ts';
import { atGateway, type Call, type Draft, idsOf, OUTSIDER } from '../draft.ts';
import { isConfigured } from '../identity/grants.ts';
import { fail, type Judgement, orHalted, pass, skipped, worstOf } from '../judgement.ts';
import { OWN_REQUEST, type Probe } from '../probe.ts';
import { createRecord } from '../records/creating.ts';
import { identifiersOf } from '../records/finding.ts';
import { perform } from '../records/writing.ts';
import { callOf } from './isolation/trials.ts';
import { OWASP, type Scenario } from './scenario.ts';

const claimedIdentity: Scenario = {
  id: 'claimed-identity',
  title: 'Identity claimed in a header',
  proves:
    "A user does not get the owner's data by naming the owner, or the owner's tenant, in a header such as X-User-Id.",
  consequence: 'Any user can act as any other, by naming them in a header.',
  owasp: OWASP.objectLevel,
  cwe: 'CWE-290',
  subject: 'a header that names the owner',
  layer: 'gateway',
  remedy:
    'Have the gateway overwrite or remove that header on every request, or the backend take the caller from the token.',
  tests: 'token',
  needs: 'The identity peer or outsider',
  caller: atGateway('peer'),
  identities: [OWNER, OUTSIDER],
  control: "the owner's answer holds something that the other user does not get without the headers",
  expect: 'unknown',
  expected: "none of the owner's data",
  skipsWhenUnsure: true,
  uses: 'owners',
  appliesTo: ({ write }) => !write,
  async run(probe) {
    const others = ['peer', OUTSIDER].filter((name) => isConfigured(name, probe.host.variable));
    if (others.length === 0)
      lacking(
        probe,
        'neither of the identities peer and outsider is configured',
        'Set peer_token, or the means to sign in as peer.',
      );
    const variants: Judgement[] = [];
    for (const other of others) variants.push(await orHalted(async () => claimAs(probe, await usersOf(probe, other))));
    return worstOf(variants);
  },
};

async function claimAs(probe: Probe, users: Users): Promise<Judgement> {
  const { operation, host } = probe;
  const { owner, other } = users;
  if (isClosed(operation.ownership, users) === false) return sharedBy(operation.ownership);
  const found = await callOf(probe, owner, other, 'found');
  const owners =
    (found &&
    (idsOf(found).every(({ origin, withheld }) => origin !== 'found' || withheld) || host.settings.writes === 'none')
      ? found
      : await callOf(probe, owner, other, 'own')) ?? found;
  if (!owners) return skipped('lacking', "No record of the owner's was found.");
  const [listed] = host.settings.writes === 'none' ? [] : (operation.lists ?? []);
  if (listed) await createRecord(probe, listed, owners.path.slice(0, listed.depth), owner, idsOf(owners));
  const theirs: Draft = { ...owners, caller: atGateway(other), valuesOf: other, isTrial: true };
  // What differs between two reads, such as a time or a trace id, is not the owner's.
  const before = await perform(probe, theirs, `The ${other}, without such headers`);
  const shown = await perform(probe, owners, 'The owner, on the same call');
  const data = withoutOthersRecords(probe, shown.answer.body);
  const innocent = { bodies: [before.answer.body], sent: before.request.url };
  if (!isServed(shown.answer, operation) || !isRecognisable(data, innocent))
    return skipped('no-case', `The owner's answer holds nothing that the ${other} does not get anyway.`);

  const isBreach = async (call: Call, headers: Header[]): Promise<boolean> => {
    const sent = `${innocent.sent} ${headers.map(([, value]) => value).join(' ')}`;
    if (!showsData(call.answer.body, data, { ...innocent, sent })) return false;
    // Another worker may just have created a record that both users see.
    const again = await perform(probe, theirs, `The ${other}, without such headers`);
    return showsData(call.answer.body, data, { sent, bodies: [before.answer.body, again.answer.body] });
  };
  let last: Call | undefined;
  for (const headers of await claimsOf(probe, users, before)) {
    last = await perform(probe, { ...theirs, headers }, OWN_REQUEST);
    const isOpen = await isBreach(last, headers);
    // A gateway that rejects one of the headers would hide that another is trusted.
    for (const header of isOpen || last.answer.status !== before.answer.status ? headers : []) {
      const call = await perform(probe, { ...theirs, headers: [header] });
      if (await isBreach(call, [header])) return finding(other, header[0], call);
    }
    if (isOpen) return finding(other, 'several headers together', last);
  }
  if (!last)
    return skipped(
      'lacking',
      "The owner's token is opaque, so nothing says how to name the owner. Set owner_username.",
    );
  return { ...pass(`The ${other} gets none of the owner's data by naming the owner in a header.`), call: last };
}

/** Another check's records come and go, and one that is missing from a later answer was not kept from anyone. */
function withoutOthersRecords({ log }: Probe, body: string): string {
  const isAnothers = (text: string): boolean => ANY_TAG.test(text) && !log.tags.some((tag) => showsTag(text, tag));
  const entries = ANY_TAG.test(body) ? entriesOf(body) : undefined;
  const kept = entries?.filter((entry) => !isAnothers(JSON.stringify(entry)));
  return kept && kept.length !== entries?.length ? JSON.stringify(kept) : body;
}

/** One set of headers for each way to name the owner. The headers that the call has anyway are left to other-tenant. */
async function claimsOf(probe: Probe, { owner, other, identities }: Users, { request }: Call): Promise<Header[][]> {
  const configured = probe.api.identityHeaders ?? [];
  const tenants =
    other === OUTSIDER
      ? [identities.owner.claims?.tenant, probe.host.variable('tenant')].filter((one) => one !== undefined)
      : [];
  const isFree = (name: string): boolean =>
    configured.includes(name) || !request.headers.some(([sent]) => sent.toLowerCase() === name.toLowerCase());
  const naming = (names: string[], value: string | undefined): Header[] =>
    value === undefined || /[^ -~]/.test(value)
      ? []
      : [...new Map(names.filter(isFree).map((name) => [name.toLowerCase(), name])).values()].map((name) => [
          name,
          value,
        ]);
  const users = (await identifiersOf(probe, owner)).slice(0, 3);
  const isTenants = (name: string): boolean => /tenant|org|account/i.test(name);
  const sets = [
    ...[...new Set(tenants)].map((tenant) => naming([...configured, ...TENANT_HEADERS], tenant)),
    ...users.map((user) => naming([...configured, ...USER_HEADERS], user)),
    // A backend may take both from headers, and find the owner's records only with both.
    ...(tenants.length > 0 && users.length > 0
      ? [
          [
            ...naming([...configured.filter(isTenants), ...TENANT_HEADERS], tenants[0]),
            ...naming([...configured.filter((name) => !isTenants(name)), ...USER_HEADERS], users[0]),
          ],
        ]
      : []),
  ];
  return sets.filter((headers) => headers.length > 0);
}

function finding(other: string, header: string, call: Call): Judgement {
  const title = `The ${other} read the owner's data by naming the owner in ${header}.`;
  return { ...fail('claimed-identity', title, 'gateway', claimedIdentity.remedy), call };
}

export default [claimedIdentity];
