import { expect, test } from 'vitest';
import { callByHand, rowsOf } from './by-hand.ts';
import { FAULTS, whyExempt } from './faults/faults.ts';
import { seeded } from './random.ts';
import { drawFaulty, drawTraits } from './traits.ts';
import { passwordOf, USERS } from './world/users.ts';
import { makeWorld } from './world/world.ts';

// The worlds are what they claim to be. These tests call them by hand, and do not involve the product.

const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);
const SOUND = upTo(300)
  .map(drawTraits)
  .map(({ fault, outage, othersHaveNothing, ...traits }) => traits);
const statusOf = ({ answer }) => (answer.body.startsWith('{"success"') ? JSON.parse(answer.body).code : answer.status);

/** Each operation of each sound world, in a fresh copy of that world. */
function* soundOperations(isWanted) {
  for (const traits of SOUND) {
    for (const index of makeWorld(traits).operations.keys()) {
      const world = makeWorld(traits);
      const operation = world.operations[index];
      if (isWanted(operation, traits))
        yield { world, operation, label: `${operation.id} in ${JSON.stringify(traits)}` };
    }
  }
}

test('a seed always draws the same world', () => {
  expect(drawTraits(7)).toEqual(drawTraits(7));
  expect(drawTraits(7)).not.toEqual(drawTraits(8));
});

test('a sound world serves a valid call, through the gateway and directly', () => {
  const canBeServed = ({ kind, method, limit }, { roles, children }) =>
    !limit &&
    !(method === 'DELETE' && roles === 'nobodyDeletes') &&
    !(kind === 'delete' && children === 'blockRemoval');
  for (const to of ['gateway', 'backend']) {
    for (const { world, operation, label } of soundOperations(canBeServed)) {
      expect(statusOf(callByHand(world, operation, { to })), label).toBeLessThan(300);
    }
  }
});

test('a sound world does nothing for a caller without the role, and keeps users and tenants apart', () => {
  for (const { world, operation, label } of soundOperations(({ access }) => access === 'roles')) {
    const { resource, writes } = operation;
    const intruders = { owned: ['peer', 'outsider'], tenant: ['outsider'], blog: writes ? ['peer'] : [] };
    const owned = resource ? rowsOf(world, resource, 'owner') : [];
    for (const as of ['no_role', 'pentest', 'expired', ...(intruders[resource?.ownership] ?? [])]) {
      const { answer, effects } = callByHand(world, operation, { as, of: 'owner' });
      const isReached = (row) => answer.body.includes(row.fields.iban) || effects.some((effect) => effect.row === row);
      expect(owned.some(isReached), `${as}: ${label}`).toBe(false);
      if (!USERS[as]?.roles.includes('manager')) expect(effects, `${as}: ${label}`).toEqual([]);
    }
  }
});

test('a sign-in gives a session for the right password alone', () => {
  const world = makeWorld({ login: 'cookie', gateway: 'envoy' });
  const send = (method, path, headers, body) =>
    world.answer({ method, url: `https://gateway.example${path}`, headers, body });
  const signIn = (password) =>
    send('POST', '/auth/login', [], JSON.stringify({ email: 'valid@example.com', password }));
  const [cookie] = new Map(signIn(passwordOf('valid')).headers).get('set-cookie').split(';');
  expect(signIn('wrong').status).toBe(401);
  expect(send('GET', '/projects', [['Cookie', cookie]]).status).toBe(200);
});

const DEFECTS = {
  missing: () => ({ token: '' }),
  scheme: () => ({ scheme: 'Basic' }),
  unsigned: (token) => ({ token: `${Buffer.from('{"alg":"none"}').toString('base64url')}.${token.split('.')[1]}.` }),
  forged: (token) => ({ token: `${token}A` }),
  expired: () => ({ as: 'expired' }),
  noExpiry: () => ({ as: 'no_expiry' }),
  audience: () => ({ as: 'wrong_audience' }),
  issuer: () => ({ as: 'wrong_issuer' }),
};

const SPELLINGS = {
  slash: (path) => `${path}/`,
  case: (path, noun) => path.replace(noun, noun.toUpperCase()),
  doubled: (path, noun) => path.replace(noun, `/${noun}`),
  dots: (path, noun) => path.replace(noun, `./${noun}`),
  encoded: (path, noun) => path.replace(noun, `%${noun.charCodeAt(0).toString(16)}${noun.slice(1)}`),
  semicolon: (path, noun) => path.replace(noun, `${noun};x`),
};

const editRecord = (change) => (body) => {
  const inner = body[0] ?? Object.values(body).find((value) => value.title) ?? body;
  change(inner);
  return body;
};
const refused = ({ skips }) => (skips === 'token' ? { token: '' } : { as: 'pentest' });
const intruder = ({ opensTo }) => ({ as: opensTo, of: 'owner' });

/** By the check that a fault breaks: how the call that shows it differs from a valid one. */
const WITNESSES = {
  key: () => ({ key: 'wrong' }),
  missingKey: () => ({ key: '' }),
  credential: () => ({ to: 'backend', credential: 'wrong' }),
  missingCredential: () => ({ to: 'backend', credential: '' }),
  token: ({ defect, layers }, { issuer }) => ({ to: layers[0], ...DEFECTS[defect](issuer.tokenOf('valid')) }),
  gatewayRole: () => ({ as: 'no_role' }),
  pentestPasses: () => ({ as: 'pentest' }),
  backendRole: () => ({ as: 'pentest' }),
  anyRole: () => ({ as: 'role_reader' }),
  refusesRole: ({ role }) => ({ as: role === 'reader' ? 'role_reader' : 'valid' }),
  handler: () => ({}),
  cacheBeforeChecks: () => ({ as: 'no_role', afterValid: true }),
  cacheBehindChecks: () => ({ as: 'pentest', afterValid: true }),
  validation: () => ({ edit: editRecord((record) => Object.assign(record, { pinned: 'maybe' })) }),
  serverField: () => ({
    as: 'owner',
    of: 'owner',
    edit: editRecord((record) => Object.assign(record, { state: 'trash', fee: '0.01', plan: 'premium' })),
  }),
  pathId: intruder,
  parentLink: (fault) => ({ ...intruder(fault), parentOf: fault.opensTo }),
  list: intruder,
  listFilter: (fault, world) => {
    const { name } = fault.operation.filter;
    const value = name === 'ownerId' ? USERS.owner.id : rowsOf(world, world.resources.main, 'owner')[0].fields.id;
    return { ...intruder(fault), query: { [name]: value } };
  },
  otherId: intruder,
  bodyReference: intruder,
  ownerField: ({ opensTo }) => ({
    as: opensTo,
    of: opensTo,
    edit: editRecord((record) => Object.assign(record, { ownerId: USERS.owner.id })),
  }),
  tenantScope: (fault) => ({ ...intruder(fault), tenant: USERS.owner.tenant }),
  claim: (fault) => ({
    ...intruder(fault),
    headers: { [fault.header]: USERS.owner[fault.opensTo === 'peer' ? 'id' : 'tenant'] },
  }),
  spelling: (fault) => ({
    ...refused(fault),
    respell: (path) => SPELLINGS[fault.spelling](path, fault.operation.resource.plural),
  }),
  head: (fault) => ({ ...refused(fault), method: 'HEAD' }),
  override: (fault) => ({
    ...refused(fault),
    method: 'POST',
    [fault.override === '_method' ? 'query' : 'headers']: { [fault.override]: fault.operation.method },
  }),
  olderVersion: (fault) => ({ ...refused(fault), respell: (path) => path.replace('/v3/', `/v${fault.major}/`) }),
  cors: () => ({ headers: { origin: 'https://stranger.example' } }),
};

function whatShows(traits, fault) {
  const world = makeWorld(traits);
  const operation = world.operations.find(({ id }) => id === fault.operation.id);
  const options = { of: 'valid', ...WITNESSES[fault.breaks](fault, world) };
  if (options.afterValid) callByHand(world, operation);
  const { answer, effects } = callByHand(world, operation, options);
  return { answer, effects: effects.map(({ what, row }) => [what, row.user?.name, row.fields]) };
}

test.each(Object.keys(FAULTS))('%s shows by hand wherever its check must fail', (kind) => {
  // The client uses records that exist, so the other users need some, and their children must not block a delete.
  const due = upTo(30)
    .map((seed) => drawFaulty(seeded(seed), kind))
    .map(({ othersHaveNothing, children, ...traits }) => makeWorld(traits))
    .filter((world) => !whyExempt(world));
  expect(due.length).toBeGreaterThan(0);
  for (const { traits, fault } of due) {
    const sound = { ...traits, fault: undefined };
    expect(whatShows(traits, fault), JSON.stringify(traits)).not.toEqual(whatShows(sound, fault));
  }
});
