import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { expect, test } from 'vitest';
import { catalogue } from '../../src/plan/catalogue.ts';
import { ROOT } from '../support/files.ts';

/** A folder imports only from those before it. */
const ORDER =
  'text result engine files network hosts mock description config requests scenarios postman lint run report estate init cli'.split(
    ' ',
  );

const sources = readdirSync(join(ROOT, 'src'), { recursive: true })
  .filter((file) => file.endsWith('.ts'))
  .map((file) => ({ file, text: readFileSync(join(ROOT, 'src', file), 'utf8') }));
const rank = (file) => ORDER.indexOf(file.split(sep)[0]);
const filesWith = (pattern) =>
  sources.filter(({ text }) => pattern.test(text)).map(({ file }) => file.replaceAll(sep, '/'));

test('imports run one way', () => {
  const backward = sources
    .filter(({ file }) => file.includes(sep))
    .flatMap(({ file, text }) =>
      [...text.matchAll(/(?:from |import\()'(\.[^']+)'/g)]
        .filter(([, path]) => rank(join(dirname(file), path)) > rank(file))
        .map(([, path]) => `${file} imports ${path}`),
    );
  expect(backward).toEqual([]);
});

test('every folder has its place in that order', () => {
  expect(sources.filter(({ file }) => file.includes(sep) && rank(file) < 0)).toEqual([]);
});

test('only the command line prints or exits, and only its host imports Newman', () => {
  const printing = filesWith(/(?<![.\w])console\.\w+\(|process\.(exit|stdout|stderr)/);
  // The collection's script has the sandbox's console, and no other way to speak.
  expect(printing.filter((file) => !/^(cli|hosts\/postman)\//.test(file))).toEqual([]);
  expect(filesWith(/from 'newman'/)).toEqual(['hosts/newman/job.ts']);
});

test('the engine imports no package and no part of Node, and its judge makes no call', () => {
  const inEngine = (files) => files.filter((file) => file.startsWith('engine/'));
  expect(inEngine(filesWith(/from '[^.]|\bpm\./))).toEqual([]);
  const calling = filesWith(/\b(await|async)\b|from '\.\.\/(calls|test-data)\//);
  expect(calling.filter((file) => file.startsWith('engine/judge/'))).toEqual([]);
});

test('the engine names no scenario, and no identity of a scenario', () => {
  const names = catalogue([]).flatMap(({ id, spec }) => [id, spec.token?.identity ?? []].flat());
  const compared = new RegExp(`\\b(scenario|identity) [!=]== '(${names.join('|')})'`);
  expect(filesWith(compared).filter((file) => /^(engine|hosts)\//.test(file))).toEqual([]);
});

test('templates holds only what is copied out', () => {
  expect(readdirSync(join(ROOT, 'templates')).sort()).toEqual(['ci', 'report']);
});
