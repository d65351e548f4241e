import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadEnvironment } from '../../src/config/environment.ts';
import { folderWith } from '../support/files.ts';

const entry = (key, value, more) => ({ key, value, ...more });

test.each([
  ['the last of two entries', [entry('a', '1'), entry('a', '2')], { a: '2' }],
  ['the last that is switched on', [entry('a', '1'), entry('a', '2'), entry('a', '3', { enabled: false })], { a: '2' }],
  ['nothing that is switched off', [entry('a', '1', { disabled: true }), entry('b', '1', { enabled: 'false' })], {}],
  ['no switched-off entry without a key', [{ enabled: false }], {}],
  [
    'text, whatever its type',
    [entry('a', '007', { type: 'number' }), entry('b', 'false', { type: 'boolean' })],
    { a: '007', b: 'false' },
  ],
  ['a missing value as empty', [entry('a', null), entry('b')], { a: '', b: '' }],
  ['another variable unexpanded', [entry('a', '{{b}}'), entry('b', '{{$guid}}')], { a: '{{b}}', b: '{{$guid}}' }],
  ['names in their own case', [entry('a', '1'), entry(' A ', '2')], { a: '1', A: '2' }],
  [
    "names that JavaScript's objects have",
    [entry('constructor', '1'), entry('toString', '2', { enabled: false })],
    { constructor: '1' },
  ],
])('an environment file gives %s', (_, values, wanted) => {
  const { variables } = loadEnvironment(join(folderWith({ 'e.json': { values } }), 'e.json'), {}, {}, []);
  expect([...variables]).toEqual(Object.entries(wanted));
});

test.each([
  ['production', { production: 'test', test: 'test' }, ['production']],
  ['test', { production: 'test', test: 'test' }, ['test']],
  ['production', { production: 'Test', test: 'Another' }, ['production']],
  ['production', { production: 'Shop Test', test: 'Shop Test' }, ['production']],
  ['test', { production: 'Shop Test', test: 'Shop Test' }, ['test', 'Shop Test']],
  ['shop', { shop: 'Shop Test', 'shop-test': 'Shop Test' }, ['shop']],
  ['production', { production: 'shop', test: 'shop' }, ['production']],
  ['ci', { ci: 'staging', production: 'production' }, ['ci', 'staging']],
])('the file %s, among files with the names %j inside, is called %j', (stem, names, wanted) => {
  const files = Object.entries(names).map(([file, name]) => [`${file}.json`, { name, values: [] }]);
  const folder = folderWith({ ...Object.fromEntries(files), 'staging.yaml': 'no: environment', 'broken.json': '{' });
  const { name, aliases } = loadEnvironment(join(folder, `${stem}.json`), {}, {}, []);
  expect([name, [...new Set(aliases)]]).toEqual([wanted.at(-1), wanted]);
});
