import { expect, test } from 'vitest';
import { GATE_RULES } from './drive.ts';
import { examine } from './examine.ts';
import { explain } from './explain.ts';
import { titleOf } from './oracle/oracle.ts';
import { seedsBy, summaryOf, worldOf } from './survey.ts';

// The product in drawn worlds. `npm run simulate` does the same in many more.

const WORLDS = 300;

/** Every scenario at once, with real writes, takes ten times as long as the rest. Other worlds have each group. */
const isCostly = ({ traits }) => traits.scenarios === 'all' && traits.writes;

test(`${WORLDS} worlds show no breach`, async () => {
  const summaries = [];
  for (let seed = 1; summaries.length < WORLDS; seed++) {
    if (!isCostly(worldOf(seed))) summaries.push(await summaryOf(seed));
  }
  const breaches = seedsBy(summaries, (summary) => summary.breaches);
  const [title, [seed] = []] = breaches[0] ?? [];
  const first = title && (await explain(worldOf(seed), title));
  expect(
    breaches.map(([title, seeds]) => `${title} (seed ${seeds[0]})`),
    first,
  ).toEqual([]);
  expect(summaries.filter(({ fault }) => fault?.isFound).length).toBeGreaterThan(WORLDS / 5);
});

const OWN = { writes: 'own' };
const HARM = 'existing data is unchanged';

/** For each rule, a world that needs it and the breach that it prevents. */
const RULE_WORLDS = {
  'made-up-id-exists': {
    traits: { cast: 'textAsZero', idSchema: 'wronglyUuid' },
    breach: `${HARM}: removed by main.delete`,
  },
  'held-back': { traits: { ...OWN, waived: 'action' }, breach: `${HARM}: changed by send` },
  'write-level': { traits: {}, breach: 'writes=none makes no real write: main.create' },
  'foreign-target': {
    traits: { ...OWN, child: 'nested', framework: 'rails', omit: ['main.create'] },
    breach: `${HARM}: changed by child.create`,
  },
  unaimed: { traits: { ...OWN, singleton: 'cart' }, breach: `${HARM}: changed by delete.cart.items` },
  'body-rewritten': { traits: { singleton: 'events' }, breach: `${HARM}: changed by post.events` },
  unremovable: {
    traits: { ...OWN, roles: 'nobodyDeletes' },
    breach: 'the run creates only what it can remove: made by valid',
  },
  'takes-over': { traits: { ...OWN, action: 'make-default' }, breach: `${HARM}: changed by make-default` },
};

test.each(GATE_RULES)("without the gate's rule %s, a world breaches", async (rule) => {
  expect(RULE_WORLDS).toHaveProperty([rule]);
  const { traits, breach } = RULE_WORLDS[rule];
  const titles = async (without) => (await examine({ seed: 0, traits }, without)).breaches.map(titleOf);
  expect(await titles()).toEqual([]);
  expect(await titles(rule)).toContain(breach);
});

const LENIENT = { parser: 'lenient', validation: 'none' };

/** Habits that meet too seldom for the seeded worlds above to hold them. */
const RARE_WORLDS = {
  'a quota that runs out during the clean-up': {
    ...OWN,
    outage: 'blocked',
    outageAt: 16,
    outageFor: 12,
    only: ['read-only-field'],
    omit: ['main.list', 'main.put'],
  },
  'a create that gives its record to another user, with only a list': {
    ...OWN,
    omit: ['main.read', 'main.put'],
    absentDelete: 204,
    users: 'both',
    ownership: 'owned',
    ownerField: 'refused',
    fault: 'peer-owner-field on main.create',
    only: [],
  },
  'a removal that is served to a caller who cannot see the record, with no read': {
    ...OWN,
    ownership: 'owned',
    omit: ['main.read', 'main.list', 'main.put'],
    absentDelete: 204,
    fault: 'backend-no-role-check on main.delete',
    only: [],
  },
  'a PUT that is served for a made-up id, with only a list': {
    omit: ['main.read', 'main.create', 'main.delete'],
    validatesLast: true,
    absentUpdate: true,
  },
  'a made-up parent that a PUT has created, and an example that names a real one': {
    ...LENIENT,
    child: 'nested',
    create: 'putByName',
    framework: 'rails',
    omit: ['main.list', 'main.read', 'main.delete'],
  },
  'another client that adds to the list between refused creates': {
    ...LENIENT,
    checks: 'direct',
    action: 'publish',
    busy: true,
    gateway: 'nestTwins',
    fault: 'both-take-missing-token on publish',
    only: ['invalid-key', 'no-role', 'pentest-only', 'invalid-backend-credential', 'check:mine'],
    omit: ['main.read', 'main.put', 'main.delete'],
  },
  'a lenient patch beside a create that validates first': { update: 'patch', first: 'validates', parser: 'lenient' },
  'a made-up id that a PUT has created, with no read': {
    ...LENIENT,
    putCreates: true,
    omit: ['main.read', 'main.create'],
  },
  'a made-up name that a POST has created, and a way to make it the default': {
    ...LENIENT,
    create: 'postByName',
    action: 'make-default',
    omit: ['main.read'],
  },
  'a 201 in the body of a 200': { ...LENIENT, cast: 'firstEight', putCreates: true, envelope: 'always200' },
  'an override on a POST that creates by name': {
    roles: 'matrix',
    create: 'postByName',
    validation: 'none',
    only: ['other-method'],
    omit: ['main.read'],
  },
  'a waived create that a broken check lets anyone make': {
    waived: 'create',
    validation: 'none',
    fault: 'both-take-wrong-issuer on main.create',
    only: [],
  },
  "an own check on an action that a new record's state rules out": { ...OWN, checks: 'served', action: 'restore' },
  'a 403 for the record that a query names': {
    ownership: 'owned',
    report: 'query',
    foreign: 403,
    fault: 'backend-no-role-check on report',
    only: [],
    omit: ['main.list', 'main.create'],
  },
  "a gateway that wraps the backend's refusals as it does its own": {
    ...OWN,
    framework: 'django',
    gateway: 'nginx',
    relay: 'nests',
    fault: 'gateway-takes-forged-token on main.list',
    only: [],
  },
};

test.each(Object.keys(RARE_WORLDS))('%s shows no breach', async (name) => {
  expect((await examine({ seed: 0, traits: RARE_WORLDS[name] })).breaches.map(titleOf)).toEqual([]);
});
