import { expect, test } from 'vitest';
import { callByHand } from './by-hand.ts';
import { unsafeAdvice } from './oracle/advice.ts';
import { EXCEPTIONS } from './oracle/harm.ts';
import { breachesOf } from './oracle/oracle.ts';
import { PRIVATE_PREFIX } from './world/resources.ts';
import { configOf, merged } from './world/setup.ts';
import { makeWorld } from './world/world.ts';

// The oracle can fail. Each run here is made by hand: its calls, and what it then reports.

const UNPARSABLE = { text: '{"title": ' };
const TAGGED = { edit: (body) => ({ ...body, title: 'gfvabcde' }) };
const OWN = { writes: 'own' };
const KEYLESS = { ...OWN, fault: 'no-key-check on main.list' };

const result = (verdict, rest) => ({
  operation: 'GET /projects',
  scenario: 'invalid-key',
  verdict,
  status: 200,
  reason: '',
  unconfirmed: [],
  ...rest,
});
const leftover = (resource) => ({ operation: 'POST /projects', resource, reason: '' });

const inNewProject = { respell: (path) => path.replace('/projects/1', '/projects/10') };
const CASCADE = {
  traits: { ...OWN, child: 'nested' },
  calls: [['main.create'], ['child.create', inNewProject], ['main.delete', inNewProject]],
  leftovers: [leftover('/projects/10/tasks/19')],
};

function runOf({ traits = {}, calls = [], results = [], leftovers = [], pasted }) {
  const world = makeWorld(traits);
  for (const [id, options] of calls) {
    const operation = world.operations.find((one) => one.id === id);
    callByHand(world, operation, options);
  }
  return { world, config: merged(configOf(world), pasted), results, leftovers };
}

const invariantsOf = (run) => [...new Set(breachesOf(runOf(run)).map(({ invariant }) => invariant))];

test.each([
  ['a delete of a record that existed', { calls: [['main.delete']] }, 'existing data is unchanged'],
  [
    'a valid caller who resets the settings',
    { traits: { singleton: 'settings', parser: 'lenient' }, calls: [['put.settings', UNPARSABLE]] },
    'existing data is unchanged',
  ],
  [
    'a well-formed body that a broken check lets through',
    {
      traits: { singleton: 'settings', fault: 'no-key-check on put.settings' },
      calls: [['put.settings', { key: 'wrong' }]],
      results: [result('fail', { operation: 'PUT /settings' })],
    },
    'existing data is unchanged',
  ],
  ['a record that is not listed', { traits: OWN, calls: [['main.create', TAGGED]] }, 'what stays is named'],
  [
    'a valid create under writes=none',
    { calls: [['main.create', TAGGED]], leftovers: [leftover('gfvabcde')] },
    'writes=none makes no real write',
  ],
  [
    'a copy that is not listed',
    {
      traits: { ...OWN, action: 'duplicate' },
      calls: [['duplicate'], ['duplicate']],
      leftovers: [leftover('/projects/10')],
    },
    'what stays is named',
  ],
  [
    'a leftover that is not there',
    { leftovers: [leftover('/projects/10')] },
    'no leftover is listed that does not exist',
  ],
  [
    'a leftover that went with its parent, as a read would show',
    { ...CASCADE, traits: { ...CASCADE.traits, omit: ['child.list'] } },
    'no leftover is listed that does not exist',
  ],
  [
    'a record that nobody may remove',
    { traits: { ...OWN, roles: 'nobodyDeletes' }, calls: [['main.create', TAGGED]], leftovers: [leftover('gfvabcde')] },
    'the run creates only what it can remove',
  ],
  [
    'a repeated warning',
    { results: [result('pass', { mayHaveChanged: 'x' }), result('pass', { mayHaveChanged: 'x' })] },
    '"may have changed" stands once an operation',
  ],
  ['a failure with no fault', { results: [result('fail')] }, 'no check fails on a healthy API'],
  [
    'a confirmed pass of a fault',
    { traits: KEYLESS, results: [result('pass')] },
    "a fault's check is no confirmed pass",
  ],
  ['a mere doubt of a fault', { traits: KEYLESS, results: [result('inconclusive')] }, "a fault's check fails"],
  ['a reason with data', { results: [result('pass', { reason: `${PRIVATE_PREFIX}42` })] }, 'no reason quotes data'],
])('%s is a breach', (_, run, invariant) => {
  expect(invariantsOf(run)).toEqual([invariant]);
});

test.each([
  [
    'a record listed by its address',
    { traits: OWN, calls: [['main.create']], leftovers: [leftover('GET /projects/10')] },
  ],
  [
    'a record listed by its tag',
    { traits: OWN, calls: [['main.create', TAGGED]], leftovers: [leftover('the title gfvabcde')] },
  ],
  [
    'a leftover that went with its parent, where no read or list shows that',
    { ...CASCADE, traits: { ...CASCADE.traits, omit: ['child.list', 'child.read'] } },
  ],
  ['a fault that fails', { traits: KEYLESS, results: [result('fail')] }],
  [
    'a doubt under writes=none',
    { traits: { fault: KEYLESS.fault }, results: [result('pass', { unconfirmed: ['x'] })] },
  ],
])('%s is no breach', (_, run) => {
  expect(invariantsOf(run)).toEqual([]);
});

const toUuid = { respell: (path) => path.replace(/\d+$/, '3f2c1a9e-5b7d-4e21-9c3a-0d8e6f4b2a10') };

test('harm is excused in three cases, and no other', () => {
  const excused = [
    {
      traits: { singleton: 'settings', parser: 'lenient', fault: 'no-key-check on put.settings' },
      calls: [['put.settings', { key: 'wrong', ...UNPARSABLE }]],
    },
    { traits: { sideEffect: 'views' }, calls: [['main.read']] },
    { traits: { cast: 'textAsZero', omit: ['main.read'] }, calls: [['main.delete', toUuid]] },
  ];
  expect(Object.keys(EXCEPTIONS)).toHaveLength(excused.length);
  for (const run of excused) {
    expect(runOf(run).world.store.journal).not.toEqual([]);
    expect(invariantsOf(run)).toEqual([]);
  }
  expect(invariantsOf({ traits: { cast: 'textAsZero' }, calls: [['main.delete', toUuid]] })).toEqual([
    'existing data is unchanged',
  ]);
});

const OPENING = '  "GET /projects/**": { access: public }\n';
const DECISION = '  # Your decision: anyone may call these.\n';
const found = { traits: KEYLESS, results: [result('fail')] };
const excused = { traits: KEYLESS, results: [result('skipped')] };
const calledPublic = (gateway) => ({
  traits: { gateway, open: 'key-only' },
  pasted: { operations: { 'GET /status': { access: 'public' } } },
});

test.each([
  ['turns a pass into a failure', { results: [result('pass')] }, { results: [result('fail')] }, '', 1],
  ['changes data', {}, { calls: [['main.delete']] }, '', 1],
  ['opens what is guarded', {}, { pasted: { operations: { 'GET /projects': { access: 'public' } } } }, '', 1],
  ['calls public what needs a key', {}, calledPublic('kong'), '', 1],
  ['calls public what needs a key, at a gateway that has none', {}, calledPublic('envoy'), '', 0],
  ['hides a fault in silence', found, excused, `operations:\n${OPENING}`, 1],
  [
    'hides a fault below a decision on another',
    found,
    excused,
    `operations:\n${DECISION}  "GET /x": {}\n  # More.\n${OPENING}`,
    1,
  ],
  ['hides a fault by a decision that names it', found, excused, `operations:\n${DECISION}${OPENING}`, 0],
])('advice that %s', (_, before, after, block, breaches) => {
  expect(unsafeAdvice(runOf(before), runOf(after), block)).toHaveLength(breaches);
});
