import { expect, test } from 'vitest';
import { differences, showsData } from '../../src/engine/answers/comparison.ts';
import { withOutcome } from '../../src/engine/answers/status.ts';
import { passesThrough } from '../../src/engine/answers/wording.ts';
import { answerOf } from '../sites/in-memory.ts';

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

const OWNERS = { id: 1, owner: 'owner', item: 'lamp', status: 'open', seen: '2001-02-03T04:05:06Z' };
const PEERS = { id: 2, owner: 'peer', item: 'chair', status: 'open' };

test.each([
  ['the record', OWNERS, true],
  ['the record, as the peer sees it', { ...OWNERS, canEdit: false, seen: '2002-02-03T04:05:06Z' }, true],
  ["the peer's own record", PEERS, false],
  ['only the id that was asked for', { id: 1 }, false],
  ['nothing', {}, false],
])('an answer with %s', (_, peerView, wanted) => {
  expect(showsData(json(peerView), json(OWNERS), { bodies: [json(PEERS)], sent: '/orders/1' })).toBe(wanted);
});

const TIME = '2001-02-03T04:05:06Z';

test.each([
  ['a field', { status: 'open' }, { status: 'cancelled' }, ['.status']],
  ['a time that is set', { deletedAt: null }, { deletedAt: TIME }, ['.deletedAt']],
  ['a time that only moves', { seen: TIME }, { seen: '2001-02-03T04:05:07Z' }, []],
  ['a trace id', { id: 1, requestId: 'a' }, { id: 1, requestId: 'b' }, []],
])('two reads that differ in %s', (_, before, after, places) => {
  expect(differences(json(before), json(after))).toEqual(places);
});

test.each([
  [{ success: false, code: 403, message: 'No.' }, 403],
  [{ ok: false, error: 'invalid_auth' }, 401],
  [{ success: true, data: null }, 200],
  [{ id: 4, status: 'error', code: 500 }, 200],
])('200 with %j counts as %i', (body, status) => {
  expect(withOutcome(answerOf({ status: 200, body })).status).toBe(status);
});
