import { readdirSync, readFileSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import { expect, test } from 'vitest';
import { catalogue } from '../../src/plan/catalogue.ts';
import { ROOT } from '../support/files.ts';

/** A folder imports only from those before it. */
const FOLDERS =
  'text result engine files network hosts mock description config requests plan postman lint run report estate init cli'.split(
    ' ',
  );

/** The same within the engine. Its other files, such as draft.ts, come before all of these. */
const ENGINE = 'answers wire identity safety.ts probe.ts records controls scenarios run-check.ts'.split(' ');

const sources = new Map(
  readdirSync(join(ROOT, 'src'), { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => [file.replaceAll(sep, '/'), readFileSync(join(ROOT, 'src', file), 'utf8')]),
);

/** An import of types counts too. */
const importsOf = (file) =>
  Array.from(sources.get(file)?.matchAll(/(?:from |import\()'(\.[^']+)'/g) ?? [], ([, path]) =>
    posix.join(posix.dirname(file), path),
  );

const imports = [...sources.keys()].flatMap((file) => importsOf(file).map((target) => [file, target]));
const importsWhere = (isWrong) =>
  imports.filter(([file, target]) => isWrong(file, target)).map((pair) => pair.join(' imports '));
const filesWith = (pattern) => [...sources].filter(([, text]) => pattern.test(text)).map(([file]) => file);
const rank = (file) => FOLDERS.indexOf(file.split('/')[0]);
const inEngine = (file) => file.startsWith('engine/');

test('imports run one way', () => {
  expect(importsWhere((file, target) => file.includes('/') && rank(target) > rank(file))).toEqual([]);
});

test('every folder has its place in that order', () => {
  const files = [...sources.keys()];
  expect(files.filter((file) => file.includes('/') && rank(file) < 0)).toEqual([]);
  expect(files.filter((file) => /^engine\/.*\//.test(file) && !ENGINE.includes(file.split('/')[1]))).toEqual([]);
});

test("the engine's imports run one way", () => {
  const place = (file) => ENGINE.indexOf(file.split('/')[1]);
  expect(importsWhere((file, target) => inEngine(file) && inEngine(target) && place(target) > place(file))).toEqual([]);
});

test('only scenarios import controls', () => {
  const isOutside = (file) => !/^engine\/(scenarios|controls)\//.test(file);
  expect(importsWhere((file, target) => target.startsWith('engine/controls/') && isOutside(file))).toEqual([]);
});

test('no files import one another in a ring', () => {
  const [rings, done] = [[], new Set()];
  const visit = (file, trail) => {
    if (trail.includes(file)) rings.push([...trail.slice(trail.indexOf(file)), file].join(' > '));
    else if (!done.has(file)) {
      for (const target of new Set(importsOf(file))) visit(target, [...trail, file]);
      done.add(file);
    }
  };
  for (const file of sources.keys()) visit(file, []);
  expect(rings).toEqual([]);
});

test('only the probe, which asks the gate, and a sign-in send a request', () => {
  const senders = imports.filter(([file, target]) => inEngine(file) && target === 'engine/wire/send.ts');
  expect(senders.map(([file]) => file).sort()).toEqual(['engine/identity/sign-in.ts', 'engine/probe.ts']);
  expect(filesWith(/\bhost\.send\(/).filter(inEngine)).toEqual(['engine/wire/send.ts']);
});

test('only the command line prints or exits, and only its host imports Newman', () => {
  const printing = filesWith(/(?<![.\w])console\.\w+\(|process\.(exit|stdout|stderr)/);
  // The collection's script has the sandbox's console, and no other way to speak.
  expect(printing.filter((file) => !/^(cli|hosts\/postman)\//.test(file))).toEqual([]);
  expect(filesWith(/from 'newman'/)).toEqual(['hosts/newman/job.ts']);
});

test('the engine imports no package and no part of Node, and what reads answers makes no call', () => {
  expect(filesWith(/from '[^.]|\bpm\./).filter(inEngine)).toEqual([]);
  expect(filesWith(/\b(await|async)\b/).filter((file) => file.startsWith('engine/answers/'))).toEqual([]);
});

test('no file of the engine or a host treats a scenario by its name', () => {
  const compared = new RegExp(
    `\\bscenario(\\.id)? [!=]== '(${catalogue()
      .map(({ id }) => id)
      .join('|')})'`,
  );
  expect(filesWith(compared).filter((file) => /^(engine|hosts)\//.test(file))).toEqual([]);
});

test('templates holds only what is copied out', () => {
  expect(readdirSync(join(ROOT, 'templates')).sort()).toEqual(['ci', 'report']);
});
