import { expect, test } from 'vitest';
import { objectionTo, RULES } from '../../src/engine/safety.ts';

// Each rule of the gate, with requests that it stops beside the nearest ones that may go out.

const id = (origin, slot, more) => ({ value: '7', origin, slot: { in: 'path', name: 'id', ...slot }, ...more });
const own = (slot, record) => id('own', slot, { record: { creator: 'valid', ...record } });
const madeUp = (shown, slot) => id('made-up', slot, { shown });
const [QUERY, BODY, REFERENCE] = [{ in: 'query' }, { in: 'body' }, { in: 'body', part: 'reference' }];

const write = (method, path, effect, marks) => ({ method, path, write: { effect, ...marks } });
const marked = (endpoint, marks) => ({ ...endpoint, write: { ...endpoint.write, ...marks } });
const READ = { method: 'GET', path: '/things/{0}' };
const CREATE = write('POST', '/things', 'create', { needsBody: true });
const CHILD = write('POST', '/things/{0}/parts', 'create', { needsBody: true });
const PATCH = write('PATCH', '/things/{0}', 'update', { needsBody: true });
const PUT = write('PUT', '/things/{0}', 'update', { needsBody: true, createsAtId: true });
const DELETE = write('DELETE', '/things/{0}', 'remove');
const MERGE = write('POST', '/things/{0}/merge', 'action');
const SETTINGS = write('PUT', '/settings', 'update', { needsBody: true });
const CLEAR = write('DELETE', '/cart', 'remove');

const TESTED = { standing: 'tested' };
const UNPARSABLE = { body: 'unparsable' };
const REMOVABLE = { creates: {} };
const overriding = (method) => ({ headers: [['X-HTTP-Method-Override', method]] });

/** By default a valid request from the authorised caller, with writes=own. */
function ruleFor(endpoint, changes) {
  const { path = [], ids = [], body = 'valid', standing = 'allowed', identity = 'valid', creates, ...rest } = changes;
  const {
    method = endpoint.method,
    url = '/',
    headers = [],
    text = endpoint.write?.needsBody && '{}',
    ...known
  } = rest;
  return objectionTo({
    request: { method, url, headers, body: text },
    draft: { endpoint, caller: { identity }, standing, path, ids, body, creates },
    writes: 'own',
    isWaived: false,
    ...known,
  })?.name;
}

const TABLES = {
  'made-up-id-exists': {
    stops: [
      ['a write to a made-up id that a read found', DELETE, { path: [madeUp('present')] }],
      ['the same with writes=any', DELETE, { path: [madeUp('present')], writes: 'any' }],
      [
        "the run's own id, where it names another record for this caller",
        DELETE,
        { path: [{ ...own(), shown: 'present' }] },
      ],
    ],
    lets: [
      ['a write to one that a read did not find', DELETE, { path: [madeUp('absent')], writes: 'none' }],
      ['a read of it', READ, { path: [madeUp('present')] }],
    ],
  },
  'held-back': {
    stops: [
      ['a valid write whose success is waived', PATCH, { path: [own()], isWaived: true }],
      ['the same from a caller who must be refused', PATCH, { path: [own()], isWaived: true, ...TESTED }],
      ['the same with writes=any', CLEAR, { isWaived: true, writes: 'any', body: 'example' }],
      ['a valid caller under send: refusals', marked(CLEAR, { refusalsOnly: true }), {}],
      ['a control under send: refusals', marked(CLEAR, { refusalsOnly: true }), { standing: 'control' }],
      ['a refusal, once one has got in', marked(CLEAR, { refusalsOnly: true }), { ...TESTED, accepted: 'refused' }],
    ],
    lets: [
      ['the harmless form of a waived write', PATCH, { path: [madeUp()], isWaived: true }],
      [
        'the caller under test, with send: refusals',
        marked(CLEAR, { refusalsOnly: true }),
        { ...TESTED, writes: 'none' },
      ],
    ],
  },
  'write-level': {
    writes: 'none',
    stops: [
      ['a valid create', CREATE, REMOVABLE],
      ['a write to a record that was found', PATCH, { path: [id('found')] }],
      [
        'a create whose body is optional, and may never be read',
        marked(CREATE, { needsBody: undefined }),
        { ...UNPARSABLE, text: '{' },
      ],
      ['an unparsable create, once one was accepted', CREATE, { ...UNPARSABLE, accepted: 'allowed' }],
      ['a valid PUT, which may create its made-up id', PUT, { path: [madeUp('absent')] }],
      ['a made-up id in the query, which may be dropped', CLEAR, { ids: [madeUp(undefined, QUERY)] }],
      ['a made-up scope', DELETE, { path: [madeUp(undefined, { part: 'scope' })] }],
      ['a read with an override header', READ, { path: [id('found')], ...overriding('DELETE') }],
      ['a read with _method', READ, { path: [id('found')], url: '/things/7?_method=delete' }],
      ['a read that is carried by a POST', READ, { path: [id('found')], method: 'POST', ...overriding('GET') }],
    ],
    lets: [
      ['a read', READ, { path: [id('found')] }],
      ['a HEAD in its place', READ, { path: [id('found')], method: 'HEAD' }],
      ['a create whose body cannot be parsed', CREATE, UNPARSABLE],
      ['the caller under test, after a valid one got in', CREATE, { ...UNPARSABLE, ...TESTED, accepted: 'allowed' }],
      ['an unparsable PUT to a made-up id', PUT, { path: [madeUp('absent')], ...UNPARSABLE }],
      ['a valid PUT below a parent that is absent', PUT, { path: [madeUp('absent'), madeUp()] }],
      ['an override to DELETE on a made-up id', DELETE, { path: [madeUp()], method: 'GET', ...overriding('DELETE') }],
    ],
  },
  'foreign-target': {
    stops: [
      ['a merge with a found id in the query', MERGE, { path: [own()], ids: [id('found', QUERY)] }],
      ["a merge with the example's id in the body", MERGE, { path: [own()], ids: [id('example', BODY)] }],
      ["a merge with the config's id", MERGE, { path: [own()], ids: [id('given', QUERY)] }],
      ['a merge into a made-up id from a found one', MERGE, { path: [madeUp()], ids: [id('found', QUERY)] }],
      ['a create that takes a found record along', CREATE, { ...REMOVABLE, ids: [id('found', BODY)] }],
      ['a create below a found parent', CHILD, { ...REMOVABLE, path: [id('found')] }],
      [
        "an id of the run's that was removed, and may be reused",
        MERGE,
        { path: [own()], ids: [own(QUERY, { removed: true })] },
      ],
    ],
    lets: [
      ["a merge of two of the run's records", MERGE, { path: [own()], ids: [own(QUERY)] }],
      ['a create that refers to a found record', CREATE, { ...REMOVABLE, ids: [id('found', REFERENCE)] }],
      ['an update that does', PATCH, { path: [own()], ids: [id('found', REFERENCE)] }],
      ['a create below the parent that the config names', CHILD, { ...REMOVABLE, path: [id('given')] }],
      ['a write within a given scope', PATCH, { path: [id('given', { part: 'scope' }), own()] }],
      ['a found id with writes=any', MERGE, { path: [own()], ids: [id('found', QUERY)], writes: 'any' }],
    ],
  },
  unaimed: {
    stops: [
      ['a valid update with no id', SETTINGS, {}],
      ['the same from the caller under test', SETTINGS, TESTED],
      ['an unparsable one from a valid caller', SETTINGS, UNPARSABLE],
      ['the same with writes=any', SETTINGS, { ...UNPARSABLE, writes: 'any' }],
      ['an unparsable one from a control', SETTINGS, { ...UNPARSABLE, standing: 'control' }],
      ['a body that parses and has no field', SETTINGS, { body: 'malformed', ...TESTED }],
      ['a write with no body, from anyone', CLEAR, TESTED],
      ["a delete of the config's id", DELETE, { path: [id('given')] }],
      ['a delete by a filter that its caller cannot see', CLEAR, { ids: [own(QUERY)], identity: 'peer' }],
      ["the run's id in a body that cannot be parsed", SETTINGS, { ids: [own(BODY)], ...UNPARSABLE }],
    ],
    lets: [
      ['an unparsable one from the caller under test', SETTINGS, { ...UNPARSABLE, ...TESTED, writes: 'none' }],
      ['what a read has just returned, from the same', SETTINGS, { body: 'echo', ...TESTED, writes: 'none' }],
      [
        'a control, once the parser is known to be strict',
        SETTINGS,
        { ...UNPARSABLE, standing: 'control', parser: 'strict' },
      ],
      ["a delete by the run's id in the query", CLEAR, { ids: [own(QUERY)] }],
      ['a valid one with writes=any', SETTINGS, { writes: 'any' }],
    ],
  },
  'body-rewritten': {
    stops: [
      ['an unparsable create', marked(CREATE, { bodyRewritten: true }), UNPARSABLE],
      [
        'an unparsable update from the caller under test',
        marked(SETTINGS, { bodyRewritten: true }),
        { ...UNPARSABLE, ...TESTED },
      ],
    ],
    lets: [
      ['a write to a made-up id', marked(PATCH, { bodyRewritten: true }), { path: [madeUp()], ...UNPARSABLE }],
      ['a valid create', marked(CREATE, { bodyRewritten: true }), REMOVABLE],
    ],
  },
  unremovable: {
    stops: [
      ['a create that nobody can undo', CREATE, {}],
      ['the same from the caller under test', CREATE, TESTED],
      ['a valid PUT to a made-up id', PUT, { path: [madeUp('absent')] }],
    ],
    lets: [
      ['a create that someone can', CREATE, REMOVABLE],
      ['any create with writes=any', CREATE, { writes: 'any' }],
    ],
  },
  'takes-over': {
    stops: [
      ['a create that sets isDefault', CREATE, { ...REMOVABLE, text: '{"isDefault": true}' }],
      ['an update with ?primary=1', PATCH, { path: [own()], url: '/things/7?primary=1' }],
      ['an action that makes its record the default', marked(MERGE, { takesOver: true }), { path: [own()] }],
    ],
    lets: [
      ['a create that leaves the flag off', CREATE, { ...REMOVABLE, text: '{"isDefault": false}' }],
      ['that action on a made-up id', marked(MERGE, { takesOver: true }), { path: [madeUp()] }],
    ],
  },
};

test('every rule has a table', () => {
  expect(Object.keys(TABLES)).toEqual(RULES.map(({ name }) => name));
});

for (const [rule, { writes = 'own', stops, lets }] of Object.entries(TABLES)) {
  test.each(stops)(`${rule} stops %s`, (_, endpoint, changes) => {
    expect(ruleFor(endpoint, { writes, ...changes })).toBe(rule);
  });

  test.each(lets)(`${rule} lets out %s`, (_, endpoint, changes) => {
    expect(ruleFor(endpoint, { writes, ...changes })).toBeUndefined();
  });
}
