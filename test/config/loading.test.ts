import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { loadEnvironment } from '../../src/config/environment.ts';
import { descriptionSource, loadConfig } from '../../src/config/load.ts';
import { openapi } from '../description/described.ts';
import { command } from '../support/command.ts';
import { environmentOf, folderWith } from '../support/files.ts';

const configOf = (text) => loadConfig(join(folderWith({ 'config.yaml': text }), 'config.yaml'));

function variablesIn(files, given, overrides = {}) {
  const before = process.cwd();
  process.chdir(folderWith(files));
  try {
    return Object.fromEntries(loadEnvironment(given, overrides, {}, [], ['orders_']).variables);
  } finally {
    process.chdir(before);
  }
}

test('a section with everything commented out is empty', async () => {
  const config = await configOf('gateway:\n  # keyHeader: a\nbackend:\n  rewrite:\noperations:\n  getUser:\n');
  expect(config).toEqual({ backend: {}, operations: { getUser: {} }, file: config.file });
});

test.each([
  ['gatway:', { remedy: expect.stringContaining('"gateway"') }],
  ['waivers:\n  - operations:\n    reason: Slow', { place: 'waivers.0.operations' }],
  ['name: a\nname: b', { place: '2:1' }],
])('the config %j is refused', async (text, error) => {
  await expect(configOf(text)).rejects.toMatchObject({ code: 'config', ...error });
});

test('a parameter that is null is not sent, at the top as under an operation', async () => {
  const parameters = ['filter', 'sort'].map((name) => ({ name, in: 'query', required: true, example: 'a' }));
  const cwd = folderWith({
    'a.json': openapi({ paths: { '/a': { get: { parameters } } } }),
    'gatefive.config.yaml': 'parameters: { filter: null }',
  });
  expect((await command(['run', 'a.json', '--dry-run'], { cwd })).stdout).toContain('/a?sort=a\n');
});

test.each([
  ['gatefive.config.yaml', 'gateway: { key: none, keyHeader: Key }', 'gateway.keyHeader'],
  ['gatefive.config.yaml', 'backend: { keyHeader: Key, keyQuery: key }', 'backend.keyQuery'],
  ['gatefive.config.yaml', 'operations: { GET /users: { access: public, roles: [a] } }', 'GET /users.roles'],
  ['gatefive.config.yml', 'extended: true', 'gatefive.config.yml'],
])('%s with %s has no effect, and gets a warning', async (name, text, place) => {
  const cwd = folderWith({ 'a.json': openapi({}), [name]: text });
  expect(await command(['generate', 'a.json'], { cwd })).toMatchObject({
    code: 0,
    stderr: expect.stringContaining(place),
  });
});

test("a config's values stay as they were typed", async () => {
  const { operations } = await configOf(`operations:
  a:
    parameters: { id: 007, version: 1.10, big: 9007199254740993, user: {{user_id}} }
    body: { price: 1.50, note: null }`);
  expect(operations.a).toEqual({
    parameters: { id: '007', version: '1.10', big: 9007199254740993n, user: '{{user_id}}' },
    body: { price: 1.5, note: null },
  });
});

test('a path with backslashes is found beside the config', () => {
  const config = { file: join('ci', 'config.yaml'), description: 'specs\\openapi.yaml' };
  expect(descriptionSource(undefined, config)).toBe(join('ci', 'specs', 'openapi.yaml'));
});

test('--var beats the process, which beats .env, which beats the file', () => {
  vi.stubEnv('GATEFIVE_C', 'process');
  vi.stubEnv('GATEFIVE_D', 'process');
  onTestFinished(() => void vi.unstubAllEnvs());
  const files = {
    'environments/test.postman_environment.json': environmentOf({ a: 'file', b: 'file' }),
    '.env': 'GATEFIVE_B=dotenv\nGATEFIVE_C=dotenv',
  };
  expect(variablesIn(files, 'test', { d: 'flag' })).toMatchObject({ a: 'file', b: 'dotenv', c: 'process', d: 'flag' });
});

test('.env is read as PowerShell saves it, and a # within a secret is kept', () => {
  const text = '\ufeffexport GATEFIVE_A=x#y\r\nGATEFIVE_B=x#y # note\r\nGATEFIVE_C="x #y"\r\nGATEFIVE_D=x #y\r\n';
  expect(variablesIn({ '.env': Buffer.from(text, 'utf16le') })).toMatchObject({
    a: 'x#y',
    b: 'x#y',
    c: 'x #y',
    d: 'x',
  });
});

test('a folder named .env is passed over', () => {
  expect(variablesIn({ '.env/pyvenv.cfg': '' }, undefined, { a: 'flag' })).toMatchObject({ a: 'flag' });
});

test("an environment's values become text with every digit", () => {
  const text = `values:
  - { key: a, value: 007 }
  - { key: b, value: 12345678901234567890 }
  - { key: c, value: true }
  - { key: d, value: [1] }
  - { key: a, value: off, enabled: false }`;
  expect(variablesIn({ 'e.yaml': text }, 'e.yaml')).toMatchObject({
    a: '007',
    b: '12345678901234567890',
    c: 'true',
    d: '[1]',
  });
});

test.each([
  ['', undefined],
  ['{"base_url": "a"}', undefined],
  ['{"values": [{"name": "a"}]}', '/values/0'],
])('the environment %j is refused', (text, place) => {
  const error = expect.objectContaining({ code: 'environment', file: 'e.json', place });
  expect(() => variablesIn({ 'e.json': text }, 'e.json')).toThrow(error);
});

const FILE = { base_url: 'https://{{host}}/', host: 'a.example.com', backend_url: '', base_path: '/v1', writes: 'own' };
const withDotenv = (line, values = FILE) => ({ 'e.json': environmentOf(values), '.env': `GATEFIVE_${line}` });

test.each([
  ['BASE_URL=https://b.example.com'],
  ['HOST=b.example.com'],
  ['BASE_PATH='],
  ['TOKEN_URL=https://b.example.com', { token_url: 'https://a.example.com' }],
  ['WRITES=Any'],
  ['WRITES=own', { writes: '' }],
  ['ORDERS_BASE_URL=https://b.example.com'],
  ['ORDERS_WRITES=any'],
])('%s in .env contradicts the named environment', (line, values) => {
  const error = expect.objectContaining({ file: '.env', message: expect.not.stringContaining('example') });
  expect(() => variablesIn(withDotenv(line, values), 'e.json')).toThrow(error);
});

test.each([
  ['BASE_URL=https://A.example.com', {}, { base_url: 'https://A.example.com' }],
  ['BACKEND_URL=https://b.example.com', {}, { backend_url: 'https://b.example.com' }],
  ['HOST=b.example.com', {}, { host: 'b.example.com' }, { ...FILE, host: '' }],
  ['WRITES=none', {}, { writes: 'none' }],
  ['WRITES=any', { writes: 'own' }, { writes: 'own' }],
  ['BASE_URL=https://b.example.com', { base_url: 'https://c.example.com' }, { base_url: 'https://c.example.com' }],
  ['CALLBACK_BASE_URL=https://b.example.com', {}, { callback_base_url: 'https://b.example.com' }],
  ['OUTSIDER_TENANTID=b', {}, { outsider_tenantId: 'b' }, { tenantId: 'a' }],
])('%s in .env, with --var %j, gives %j', (line, flags, wanted, values) => {
  expect(variablesIn(withDotenv(line, values), 'e.json', flags)).toMatchObject(wanted);
});
