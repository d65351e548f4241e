import { expect, test } from 'vitest';
import { readShowsRecord, twinShows, unreadableId } from '../../src/engine/answers/creation.ts';
import { entriesOf, keysOf } from '../../src/engine/answers/ids.ts';
import { answerOf } from '../sites/in-memory.ts';

const answer = (status, body, headers) => answerOf({ status, body, headers });
const byName = { id: { fields: ['org'] } };
const byId = { id: { fields: ['id'], kind: 'id' } };
const TAG = 'gfvabcde';
const created = (body, tagged = ['name'], headers = {}) => ({ answer: answer(201, body, headers), tag: TAG, tagged });
const NEW = { id: 6, name: `new${TAG}` };

test.each([
  ['a plain list', '[{"id":1}]'],
  ['a page', '{"links":[{"rel":"next"}],"total":1,"items":[{"id":1}]}'],
  ['HAL', '{"_embedded":{"things":[{"id":1}]}}'],
  ['a list beside one of words', '{"fields":["id"],"things":[{"id":1}]}'],
])('the entries of %s', (_, body) => {
  expect(entriesOf(body)).toEqual([{ id: 1 }]);
});

test.each([
  ['a name before an id', byName, { id: 4, name: 'acme' }, ['acme', '4']],
  ['an id before a name', byId, { name: 'acme', id: 4 }, ['4', 'acme']],
  [
    'only numbers for an integer',
    { id: { fields: ['index'], kind: 'integer' } },
    { id: 9, title: 'a', number: 2 },
    ['9', '2'],
  ],
  ['a field in another language', byName, { kennung: 'k7' }, ['k7']],
  [
    'two parts',
    { id: { fields: ['repo'] }, firstPart: { fields: ['owner'] } },
    { name: 'demo', owner: { login: 'acme' } },
    ['acme,demo'],
  ],
  ['nothing that would name the collection', byName, { name: '..' }, []],
])('the candidates for a path: %s', (_, resource, entry, wanted) => {
  expect(keysOf(entry, resource).map(String)).toEqual(wanted);
});

test.each([
  ['its tag', created(NEW), NEW, true],
  ['an older record that is named 6', created(NEW), { id: 2, name: '6' }, false],
  ['the same id, where nothing can be tagged', created({ id: 6 }, []), { id: 6 }, true],
  ['another id, where nothing can be tagged', created({ id: 6 }, []), { id: 2, label: '6' }, false],
])("a read of the new record's id shows %s", (_, creation, read, wanted) => {
  expect(readShowsRecord(answer(200, read), '6', byId, creation)).toBe(wanted);
});

test.each([
  ['a parameter that is an id takes the id', byId, created(NEW), [], '6'],
  ['one that says nothing takes the tagged name', byName, created(NEW), [], NEW.name],
  ['an id by which another record goes is not used', byId, created(NEW), [{ id: 2, name: '6' }], NEW.name],
  ["an envelope's code is no id", byId, created({ code: 200 }, []), [], undefined],
  ["someone else's record has none", byId, created({ id: 3, name: 'old' }), [], undefined],
  ['Location is the address', byName, created({}, [], { location: '/orgs/6' }), [], '6'],
])('where a record cannot be read, %s', (_, resource, creation, others, wanted) => {
  expect(unreadableId(resource, creation, undefined, others)).toBe(wanted);
});

test.each([
  [201, 201, true, 'always-new'],
  [201, 409, false, 'new'],
  [201, 200, false, 'new'],
  [201, 201, false, 'unproven'],
  [200, 200, false, 'unproven'],
])('a create that got %i, whose twin got %i, another record: %s', (first, twin, isAnother, wanted) => {
  expect(twinShows(answer(first), answer(twin), isAnother)).toBe(wanted);
});
