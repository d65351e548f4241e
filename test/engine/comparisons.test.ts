import { expect, test } from 'vitest';
import { passesThrough } from '../../src/engine/judge/body-comparison.ts';
import { ownershipOf } from '../../src/engine/judge/ownership.ts';
import { hasChanged, showsRecord } from '../../src/engine/judge/record-comparison.ts';
import { attemptsFor } from '../../src/engine/judge/server-fields.ts';

const json = JSON.stringify;
const REASON = { error: 'The caller lacks the role for this.' };

test.each([
  ['as it is', REASON, REASON, true],
  ['with another trace id', { ...REASON, trace: 'a1' }, { ...REASON, trace: 'b2' }, true],
  ['added to', { ...REASON, help: 'Ask the platform team for access.' }, REASON, true],
  ['nested', { cause: REASON }, REASON, true],
  ['quoted', { upstream: json(REASON) }, REASON, true],
  ['reworded', { detail: `Upstream said: ${REASON.error}` }, REASON, true],
  ['in the same shape, with other words', { error: 'Blocked by the policy of this gateway.' }, REASON, false],
  ['with only the word Forbidden in common', { statusCode: 403, message: 'Forbidden' }, { title: 'Forbidden' }, false],
  ['with a sentence, where the backend says nothing', { message: 'This role may not call the API.' }, {}, false],
])("the backend's refusal %s", (_, answer, original, wanted) => {
  expect(passesThrough(json(answer), json(original))).toBe(wanted);
});

const OWNERS = { id: 1, owner: 'owner', status: 'open', seen: '2001-02-03T04:05:06Z' };
const PEERS = { id: 2, owner: 'peer', status: 'open' };

test.each([
  ['the record', OWNERS, true],
  ['the record, as the peer sees it', { ...OWNERS, canEdit: false, seen: '2002-02-03T04:05:06Z' }, true],
  ["the peer's own record", PEERS, false],
  ['only the id that was asked for', { id: 1 }, false],
  ['nothing', {}, false],
])('an answer with %s', (_, peerView, wanted) => {
  expect(showsRecord(json(peerView), json(OWNERS), [json(PEERS)], ['1'])).toBe(wanted);
});

test.each([
  ['a field', { status: 'open' }, { status: 'cancelled' }, { status: 'cancelled' }, true],
  ['a removal', { status: 'open' }, null, null, true],
  ['a counter of reads', { views: 1 }, { views: 2 }, { views: 3 }, false],
  [
    'a time',
    { seen: '2001-02-03T04:05:06Z' },
    { seen: '2001-02-03T04:05:07Z' },
    { seen: '2001-02-03T04:05:07Z' },
    false,
  ],
])('a change of %s', (_, before, after, again, wanted) => {
  expect(hasChanged(json(before), json(after), json(again))).toBe(wanted);
});

test.each([
  ["the peer's list lacks it", false, false, false, 'owned'],
  ['both lists hold it, and nothing guards it', true, false, true, 'shared'],
  ['a blog post is read', true, true, false, 'shared'],
  ['a blog post is written', true, true, true, 'owned'],
  ['there is no list, and nothing guards it', undefined, false, true, 'unknown'],
])('ownership where %s', (_, listedForPeer, guardedElsewhere, isWrite, wanted) => {
  expect(ownershipOf({ listedForPeer, guardedElsewhere }, isWrite)).toBe(wanted);
});

test('a read-only field gets a value that the server did not choose', () => {
  const fields = [
    { name: 'role', values: ['"admin"', '"member"'] },
    { name: 'price', values: ['7919'] },
  ];
  expect(attemptsFor(fields, json({ data: { role: 'admin', price: '7919.00' } }))).toEqual([['role', '"member"']]);
});
