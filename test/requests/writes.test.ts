import { describe, expect, test } from 'vitest';
import { partsOf } from '../../src/engine/wire/parts.ts';
import { collectionPaths, INTEGER, inPath, listOf, objectOf, TEXT, takes } from '../sites/descriptions.ts';
import { planOf } from '../sites/in-memory.ts';

// What the planner makes of a write: its effect, its ids, and the request for a record of the run's own.

const NAMED = objectOf({ name: TEXT });
const BOOLEAN = { type: 'boolean' };
const FORM = 'application/x-www-form-urlencoded';
const example = (value, rest) => ({ ...TEXT, example: value, ...rest });
const parameter = (place, name, more) => ({ name, in: place, required: true, schema: INTEGER, ...more });

/** One operation's metadata, in an API that also has contacts, orders and products. */
async function planned(name, operation = {}, config = undefined) {
  const [method, path] = name.split(' ');
  const paths = Object.assign(
    {},
    ...['/contacts', '/orders', '/products'].map((one) => collectionPaths(one, { body: NAMED })),
  );
  paths[path] = { ...paths[path], [method.toLowerCase()]: operation };
  const site = { paths, operations: config && { [name]: config } };
  return (await planOf(site, { operations: [name], scenarios: ['success', 'invalid-request'] })).operations[0].metadata;
}

const bodyAs = (endpoint, body) => partsOf({ endpoint, path: [], ids: [], body }).body;

describe('the effect of a write', () => {
  test.each([
    ['POST /orders', takes(NAMED), 'create'],
    ['POST /messages', takes(NAMED), 'create'],
    ['POST /signup', { responses: { 201: {} } }, 'create'],
    ['POST /profile', { ...takes(NAMED), responses: { 201: {} } }, 'action'],
    ['POST /api-key', { ...takes(NAMED), responses: { 201: {} } }, 'action'],
    ['POST /messages', {}, 'action'],
    ['POST /orders', { ...takes(NAMED), summary: 'Replace all orders' }, 'action'],
    ['POST /settings', { ...takes(NAMED), responses: { 201: {} } }, 'action'],
    ['POST /sessions/revoke', takes(NAMED), 'action'],
    ['POST /orders/{id}/cancel', {}, 'action'],
    ['POST /contacts/{id}/avatar', takes(NAMED, { type: 'multipart/form-data' }), 'action'],
    ['POST /orders/{id}', takes(NAMED), 'update'],
    ['PUT /orders/{id}', takes(NAMED), 'update'],
    ['PATCH /settings', takes(NAMED), 'update'],
    ['DELETE /cart', {}, 'remove'],
    ['POST /orders/{id}/delete', {}, 'remove'],
    ['GET /orders/{id}/delete', {}, 'remove'],
    ['GET /api-key/rotate', {}, 'action'],
  ])('%s (row %#)', async (name, operation, effect) => {
    expect((await planned(name, operation)).write.effect).toBe(effect);
  });

  test.each([
    ['GET /orders', undefined, false],
    ['GET /orders', false, true],
    ['GET /api-key/rotate', true, false],
    ['POST /search', true, false],
  ])('%s with changesNothing: %s is a write: %s', async (name, changesNothing, isWrite) => {
    expect((await planned(name, {}, { changesNothing })).write !== undefined).toBe(isWrite);
  });

  test.each([
    ['POST /orders', takes(NAMED, { required: false }), { needsBody: true }],
    ['POST /orders', takes(objectOf({ name: TEXT }, []), { required: false }), { needsBody: undefined }],
    ['POST /orders', takes(NAMED, { type: FORM }), { needsBody: undefined, syntax: undefined }],
    ['POST /orders', { ...takes(NAMED), description: 'Overwrites an order of the same name.' }, { overwrites: true }],
    ['PUT /orders/{id}', takes(NAMED), { createsAtId: true }],
    ['PATCH /orders/{id}', takes(NAMED), { createsAtId: undefined }],
    ['POST /contacts/{id}/make-primary', {}, { takesOver: true }],
    ['POST /cart/apply-product', takes(objectOf({ productId: INTEGER })), { reachesFurther: true }],
    ['PUT /contacts', takes(objectOf({ ids: listOf(INTEGER) })), { reachesFurther: true }],
    ['POST /contacts/archive', takes(objectOf({ ids: listOf(INTEGER) })), { reachesFurther: undefined }],
    [
      'POST /orders',
      takes(objectOf({ name: TEXT }, []), { required: false, type: 'application/*+json' }),
      { needsBody: true },
    ],
    ['POST /orders/{id}/clone', {}, { leaves: 'copy' }],
    ['POST /orders/{id}/archive', {}, { leaves: 'hidden' }],
  ])('%s (row %#) has the marks that the gate needs', async (name, operation, marks) => {
    expect((await planned(name, operation)).write).toMatchObject(marks);
  });
});

/** A slot as `place name part`. A target that cannot be made up is a filter. */
const slotText = ({ in: place, name, part, absent }) => `${place} ${name} ${part ?? (absent ? 'target' : 'filter')}`;

test.each([
  ['DELETE /tenants/{tenant}/jobs/{id}', ['tenant scope', 'id target']],
  ['DELETE /tenants/{tenant}', ['tenant target']],
  ['DELETE /{locale}/pages/{slug}', ['locale scope', 'slug target']],
  ['DELETE /{org}/jobs', ['org scope']],
  ['DELETE /items/{collection}/{id}', ['collection scope', 'id target']],
  ['DELETE /events/before/{id}', ['id filter']],
  ['DELETE /backups/{days}', ['days filter']],
])('the path of %s has %j', async (name, slots) => {
  expect((await planned(name)).parameters.map(slotText)).toEqual(slots.map((slot) => `path ${slot}`));
});

test.each([
  ['POST /contacts/{id}/merge', { parameters: [parameter('query', 'sourceId')] }, ['query sourceId target']],
  ['POST /contacts/{id}/merge', { parameters: [parameter('header', 'X-Source-Id')] }, ['header X-Source-Id target']],
  [
    'POST /contacts/{id}/merge',
    takes(objectOf({ options: objectOf({ sourceId: INTEGER }) })),
    ['body sourceId target'],
  ],
  ['POST /contacts/bulk-delete', takes(objectOf({ ids: listOf(INTEGER) })), ['body ids target']],
  ['POST /orders', takes(objectOf({ productId: INTEGER })), ['body productId reference']],
  ['PUT /orders/{id}', takes(objectOf({ productId: INTEGER })), ['body productId reference']],
  ['POST /orders', takes(objectOf({ productIds: listOf(INTEGER) })), ['body productIds target']],
  ['POST /orders/{id}/ship', takes(objectOf({ productId: INTEGER })), ['body productId target']],
  ['POST /orders', { parameters: [parameter('header', 'X-Tenant-Id')] }, ['header X-Tenant-Id scope']],
  ['DELETE /orders', { parameters: [parameter('query', 'beforeId')] }, ['query beforeId filter']],
  ['POST /orders', { parameters: [parameter('header', 'X-Request-Id')] }, []],
  ['POST /orders', takes(objectOf({ taxId: TEXT, quantity: INTEGER })), []],
  [
    'GET /totals',
    { parameters: [parameter('query', 'user_id'), parameter('query', 'paid')] },
    ['query user_id target'],
  ],
])('outside its path, %s (row %#) has its ids', async (name, operation, slots) => {
  expect(((await planned(name, operation)).slots ?? []).map(slotText)).toEqual(slots);
});

describe("the request for a record of the run's own", () => {
  test.each([
    [{ email: TEXT, country: example('NL') }, '{"email":"user{{$unique}}@example.com","country":"NL"}', ['email']],
    [{ login: { ...TEXT, maxLength: 10 } }, '{"login":"ex{{$unique}}"}', ['login']],
    [
      { code: example('ABC', { pattern: '^[A-Z]{3}$' }), note: TEXT },
      '{"code":"{{$capitals3}}","note":"example{{$unique}}"}',
      ['note'],
    ],
    [{ telefon: example('555-0103') }, '{"telefon":"5{{$digits2}}-{{$digits4}}"}', undefined],
    [{ kennzeichen: example('Berlin') }, '{"kennzeichen":"Berlin{{$unique}}"}', ['kennzeichen']],
    [{ userId: { ...TEXT, format: 'uuid' } }, '{"userId":"{{$guid}}"}', undefined],
    [{ id: INTEGER, quantity: INTEGER }, '{"id":20{{$digits8}},"quantity":1}', undefined],
    [
      { badge: INTEGER, day: example('2024-05-01') },
      '{"badge":20{{$digits8}},"day":"21{{$digits2}}-05-01"}',
      undefined,
    ],
    [{ code: example('AB12', { maxLength: 6 }) }, '{"code":"{{$capitals2}}{{$digits2}}{{$digits2}}"}', undefined],
    [{ user: NAMED }, '{"user":{"name":"example{{$unique}}"}}', ['name']],
    [
      { name: { enum: ['a'] }, id: { ...INTEGER, maximum: 50 }, born: example('2001-02-03') },
      '{"name":"a","id":1,"born":"2001-02-03"}',
      undefined,
    ],
  ])('reuses no example of %j that could name a record', async (properties, body, tagged) => {
    const endpoint = await planned('POST /users', takes(objectOf(properties)));
    expect([bodyAs(endpoint, 'valid').replace(/\s/g, ''), endpoint.write.tagged]).toEqual([body, tagged]);
  });

  test.each([
    ['the required fields', { name: TEXT, phone: example('555-0103') }, ['name'], ['name'], ['phone']],
    [
      'one more, to carry the tag',
      { size: INTEGER, note: TEXT, weight: INTEGER },
      ['size'],
      ['size', 'note'],
      ['weight'],
    ],
    ['no optional id', { name: TEXT, productId: { ...INTEGER, example: 3 } }, ['name'], ['name'], []],
    ['no optional flag that is set', { name: TEXT, active: { ...BOOLEAN, example: true } }, ['name'], ['name'], []],
    ['no read-only field', { name: TEXT, total: { ...INTEGER, readOnly: true } }, ['name'], ['name'], []],
  ])('has %s, and keeps the rest for a backend that asks', async (_, properties, required, fields, extras) => {
    const { write } = await planned('POST /users', takes(objectOf(properties, required)));
    expect([Object.keys(write.fields), Object.keys(write.extras ?? {})]).toEqual([fields, extras]);
  });

  test.each(['isDefault', 'primary', 'is_primary'])('never sets %s', async (flag) => {
    const { write } = await planned(
      'POST /users',
      takes(objectOf({ name: TEXT, [flag]: { ...BOOLEAN, example: true } })),
    );
    expect(write.fields[flag]).toBe('false');
  });

  test('leaves out an optional parameter, which may widen the write', async () => {
    const cascade = parameter('query', 'cascade', { required: false, schema: BOOLEAN, example: true });
    const endpoint = await planned('DELETE /orders/{id}', { parameters: [inPath('id'), cascade] });
    expect(partsOf({ endpoint, path: [], ids: [], body: 'valid' }).query).toEqual([]);
  });

  const AGED = objectOf({ name: TEXT, age: INTEGER }, ['name']);

  test.each([
    ['application/json', { allOf: [AGED] }, /^\{ "name": \[[^\]]+\] \}$/],
    ['application/json', listOf(NAMED), /^\[\s*\{\s*"name": \[/],
    [FORM, AGED, /^(?=.*name=example).*age=invalid%20on%20purpose/],
    ['multipart/form-data', AGED, /^(?=.*name="name").*name="age"\r\n\r\ninvalid on purpose\r\n/s],
    ['application/xml', AGED, /^(?=.*<name>).*<age>invalid on purpose<\/age>/s],
  ])('as invalid %s is whole, with one field broken', async (type, schema, wanted) => {
    expect(bodyAs(await planned('POST /users', takes(schema, { type })), 'invalid')).toMatch(wanted);
  });

  test('is made invalid by leaving a field out, where no value can be wrong', async () => {
    const endpoint = await planned('POST /users', takes(NAMED, { type: FORM }));
    expect(bodyAs(endpoint, 'invalid')).not.toContain('name=');
  });
});
