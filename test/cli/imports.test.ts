import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/files.ts';

/** A folder imports only from those before it. */
const ORDER =
  'text result files network mock identities description config requests scenarios postman lint run report init cli'.split(
    ' ',
  );

const sources = readdirSync(join(ROOT, 'src'), { recursive: true })
  .filter((file) => file.endsWith('.ts'))
  .map((file) => ({ file, text: readFileSync(join(ROOT, 'src', file), 'utf8') }));
const rank = (file) => ORDER.indexOf(file.split(sep)[0]);
const having = (pattern) => [
  ...new Set(sources.filter(({ text }) => pattern.test(text)).map(({ file }) => file.split(sep)[0])),
];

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

test('only the command line prints or exits, and only run imports Newman', () => {
  expect(having(/\bconsole\.\w+\(|process\.(exit|stdout|stderr)/)).toEqual(['cli']);
  expect(having(/from 'newman'/)).toEqual(['run']);
});
