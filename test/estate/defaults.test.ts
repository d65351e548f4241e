import { expect, test } from 'vitest';
import { loadDescription } from '../../src/description/load.ts';
import { fittedConfig } from '../../src/estate/defaults.ts';
import { environmentOfApi, prefixOf } from '../../src/estate/variables.ts';
import { makePlan } from '../../src/plan/plan.ts';
import { withIds } from '../sites/descriptions.ts';

const api = await loadDescription({
  openapi: '3.0.3',
  info: { title: 'Things', version: '1' },
  paths: { '/health': { get: { operationId: 'health' } }, '/things/{id}': { get: withIds('id') } },
});
const waiver = (more) => ({ reason: 'Known.', ...more });

test.each([
  [
    'sections merge',
    { gateway: { vendor: 'aws', message: 'No' } },
    { gateway: { vendor: 'kong' } },
    { gateway: { vendor: 'kong', message: 'No' } },
  ],
  [
    "a key's place is one value",
    { gateway: { keyHeader: 'Key' } },
    { gateway: { keyQuery: 'key' } },
    { gateway: { keyQuery: 'key' } },
  ],
  [
    'paths stay with their file',
    { baseline: 'known.json', name: 'all' },
    {},
    { baseline: '../../known.json', name: undefined },
  ],
  [
    'waivers add up, as far as they apply',
    {
      waivers: [
        waiver({ operations: ['health', 'other'] }),
        waiver({ operations: ['other'] }),
        waiver({ scenarios: ['role:Other'] }),
      ],
    },
    { waivers: [waiver({ scenarios: ['success'] })] },
    { waivers: [waiver({ scenarios: ['success'] }), waiver({ operations: ['health'] })] },
  ],
  [
    'what matches nothing is left out',
    {
      expect: { 'role:Other': 403, success: 200 },
      parameters: { other: 1 },
      backend: { rewrite: { '/other': '/' } },
      operations: {
        other: { roles: [] },
        '* /other/**': { roles: [] },
        'GET /**': { parameters: { id: 1, other: 2 } },
      },
    },
    {},
    { expect: { success: 200 }, parameters: {}, operations: { 'GET /**': { parameters: { id: 1 } } } },
  ],
  [
    'checks and required scenarios apply where they match',
    {
      checks: { a: { operations: ['health', 'other'] }, b: { operations: ['other'] }, c: { request: 'GET /debug' } },
      require: ['check:b', 'success'],
    },
    {},
    { checks: { a: { operations: ['health'] }, c: { request: 'GET /debug' } }, require: ['success'] },
  ],
  ["a token's place is one value", { token: { cookie: 'a' } }, { token: { header: 'B' } }, { token: { header: 'B' } }],
  [
    'two names of one operation merge',
    { operations: { 'GET /health': { access: 'public', backendPath: '/up' } } },
    { operations: { health: { access: 'key-only' } } },
    { operations: { health: { access: 'key-only', backendPath: '/up' } } },
  ],
  [
    "an API's glob beats a default's exact name",
    { operations: { health: { access: 'public' } } },
    { operations: { 'GET /**': { access: 'roles' } } },
    { operations: { health: { access: 'roles' }, 'GET /**': { access: 'roles' } } },
  ],
])('%s', (_, defaults, own, wanted) => {
  const { config } = fittedConfig(
    api,
    { ...own, file: 'apis/a/a.yaml' },
    { ...defaults, file: 'all.yaml' },
    (_, applies) => applies,
  );
  for (const [key, value] of Object.entries(wanted)) expect(config[key]).toEqual(value);
  expect(makePlan(api, config, {}).warnings).toEqual([]);
});

test.each([
  ['orders', { backend_url: 'shared', orders_backend_url: 'own' }, 'backend_url', 'own'],
  ['orders', { backend_url: 'shared', orders_backend_url: '' }, 'backend_url', 'shared'],
  ['orders', { orders_base_path: '' }, 'base_path', ''],
  ['orders', { orders_v2_backend_url: 'other' }, 'v2_backend_url', undefined],
  ['orders-v2', { orders_backend_url: 'other', orders_v2_backend_url: 'own' }, 'backend_url', 'own'],
  ['orders-backend', { orders_backend_url: 'other' }, 'url', undefined],
  ['orders', { backend_url: 'shared' }, 'backend_url', 'shared'],
  ['orders', { orders_tenantid: 'from the process' }, 'tenantId', 'from the process'],
  ['orders', { backend_url: '{{orders_v2_host}}', orders_v2_host: 'named' }, 'orders_v2_host', 'named'],
])('%s with %j has %s: %j', (slug, values, name, wanted) => {
  const prefixes = new Set(['orders', 'orders-v2', 'orders-backend', 'backend'].map(prefixOf));
  const shared = { variables: new Map(Object.entries(values)), secret: new Set() };
  const names = ['backend_url', 'base_path', 'tenantId'];
  const known = { names, has: (other) => names.includes(other) };
  expect(environmentOfApi(shared, { slug, prefixes, known, given: {} }).variables.get(name)).toBe(wanted);
});
