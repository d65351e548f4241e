import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { load } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { TABLES, withCurrentTables } from '../../scripts/reference-tables.js';
import { configJsonSchema } from '../../src/config/json-schema.ts';
import { RULES } from '../../src/lint/rules.ts';
import { describing, findingsOf } from '../lint/descriptions.ts';
import { ROOT, readData, USERS_CONFIG } from '../support/files.ts';

const FOLDER = join(ROOT, 'docs/reference');
const PAGES = readdirSync(FOLDER).filter((name) => name.endsWith('.md'));
const read = (name) => readFileSync(join(FOLDER, name), 'utf8');

test.each(PAGES)('%s is current: "npm run reference" renews it', (name) => {
  expect(read(name)).toBe(withCurrentTables(read(name)));
});

test('every generated table stands on one page', () => {
  const used = PAGES.flatMap((name) => read(name).match(/(?<=<!-- generated: )\S+/g) ?? []);
  expect(used.sort()).toEqual(Object.keys(TABLES).sort());
});

describe("the config's published schema", () => {
  const schema = readData(join(ROOT, 'schemas/config.schema.json'));

  test('is current: "npm run schema" renews it', () => {
    expect(schema).toEqual(configJsonSchema());
  });

  test('accepts the example and refuses a misspelt key', () => {
    const accepts = new Ajv({ strict: false, logger: false }).compile(schema);
    expect([accepts(readData(USERS_CONFIG)), accepts({ gateway: { keyHedaer: 'a' } })]).toEqual([true, false]);
  });
});

test.each(RULES.map(({ id }) => id))('the wrong example of %s breaks it, and the right one nothing', async (id) => {
  const [, section] = read('lint.md').split(`### ${id}\n`);
  const [, wrong, right] = /# Wrong\n(.*?)# Right\n(.*?)```/s.exec(section);
  // The examples leave out what OpenAPI requires and the rule does not read.
  const rules = id === 'openapi-schema' ? {} : { 'openapi-schema': 'off' };
  const broken = async (paths) =>
    (await findingsOf(describing([], { paths: load(paths) }), { rules })).map(({ rule }) => rule);
  expect(new Set(await broken(wrong))).toEqual(new Set([id]));
  expect(await broken(right)).toEqual([]);
});
