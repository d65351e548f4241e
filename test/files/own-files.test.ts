// gatefive replaces or deletes only a file that it wrote, for this API, and that no one has edited.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { marked, ownerIfUnedited } from '../../src/files/mark.ts';
import { openapi } from '../description/described.ts';
import { command } from '../support/command.ts';
import { folderWith } from '../support/files.ts';

const apiWith = (...paths) => openapi({ paths: Object.fromEntries(paths.map((path) => [path, { get: {} }])) });
const withCrlf = (text) => text.replaceAll('\n', '\r\n');

function project(folder, files = {}) {
  const cwd = folderWith({ 'a.json': apiWith('/health', '/notes'), 'b.json': apiWith('/health', '/orders'), ...files });
  const read = (name) => readFileSync(join(cwd, folder, name), 'utf8');
  return {
    read,
    gatefive: (...args) => command(args, { cwd }),
    edit: (name, change) => writeFileSync(join(cwd, folder, name), change(read(name))),
    copies: () => readdirSync(join(cwd, folder)).filter((name) => name.endsWith('.bak')),
  };
}

test('a mark does not depend on how the text is cut into pieces', () => {
  const text = `${JSON.stringify({ list: Array(40_000).fill('é') }, null, 2)}\n`;
  const whole = [...marked('a.json', [text], 'ab')].join('');
  expect([...marked('a.json', text.match(/.{1,5}/gs), 'ab')].join('')).toBe(whole);
  expect(JSON.parse(whole)).toMatchObject(JSON.parse(text));
  expect(ownerIfUnedited(join(folderWith({ a: whole }), 'a'))).toBe('ab');
});

describe('a collection', () => {
  const FILE = 'users.postman_collection.json';

  test.each([
    ['untouched', String, false],
    ['with the line ends that git gives it on Windows', withCrlf, false],
    ['with one word changed', (text) => text.replace('GET', 'PUT'), true],
    ['saved by another tool', (text) => JSON.stringify({ ...JSON.parse(text), item: [] }), true],
    ['made by hand', () => '{"item":[]}', true],
  ])('%s', async (_, change, isKept) => {
    const { gatefive, edit, read, copies } = project('out');
    await gatefive('generate', 'a.json');
    const first = read(FILE);
    edit(FILE, change);
    expect((await gatefive('generate', 'a.json', '--check')).code).toBe(isKept ? 1 : 0);
    const { code, stderr } = await gatefive('generate', 'a.json');
    expect([code, read(FILE) === first]).toEqual([0, true]);
    expect(copies().map((name) => read(name) === change(first))).toEqual(isKept ? [true] : []);
    expect(stderr).toMatch(isKept ? /\.bak.*"checks"/ : /^$/);
  });

  test.each([
    ['has gained operations', ['/health', '/notes', '/tags', '/users'], 0],
    ['has lost one', ['/notes'], 0],
    ['is another with the same title', ['/health', '/orders'], 1],
  ])('for an API that %s', async (_, paths, kept) => {
    const { gatefive, copies } = project('out', { 'later.json': apiWith(...paths) });
    await gatefive('generate', 'a.json');
    expect((await gatefive('generate', 'later.json')).code).toBe(0);
    expect(copies()).toHaveLength(kept);
  });

  test("a folder that has the collection's name is refused, and stays", async () => {
    const { gatefive, read } = project('out', { [`out/${FILE}/notes.txt`]: 'mine' });
    expect([(await gatefive('generate', 'a.json')).code, read(`${FILE}/notes.txt`)]).toEqual([2, 'mine']);
  });

  test('each edit that is set aside has a copy of its own', async () => {
    const { gatefive, edit, read, copies } = project('out', { [`out/${FILE}`]: 'first' });
    await gatefive('generate', 'a.json');
    edit(copies()[0], () => 'first, and more');
    edit(FILE, () => 'first');
    await gatefive('generate', 'a.json');
    expect(copies().map(read).sort()).toEqual(['first', 'first, and more']);
  });
});

describe.each([
  ['the default folder', 'out/reports/users/default', []],
  ['a folder that is named', 'results', ['--report-dir', 'results']],
])('reports in %s', (_, folder, flags) => {
  const NAMES = ['junit.xml', 'report.html', 'report.json', 'report.sarif', 'summary.md'];
  const run = (description) => ['run', description, '--runner', 'direct', ...flags];

  test('are replaced by the next run, whatever their line ends', async () => {
    const { gatefive, edit, copies } = project(folder);
    await gatefive(...run('a.json'));
    for (const name of NAMES) edit(name, withCrlf);
    expect([(await gatefive(...run('./a.json'))).code, copies()]).toEqual([3, []]);
  });

  test.each(['a.json', 'a.json --strikt'])('keep their edits through "run %s"', async (words) => {
    const { gatefive, edit, read, copies } = project(folder);
    await gatefive(...run('a.json'));
    for (const name of NAMES) edit(name, (text) => text.replace('Users', 'MINE'));
    edit('report.sarif', (text) => `${text}MINE`);
    await gatefive(...run('a.json'), ...words.split(' ').slice(1));
    expect(copies().map((name) => read(name).includes('MINE'))).toEqual(NAMES.map(() => true));
  });

  test("do not replace another tool's files", async () => {
    const { gatefive, read, copies } = project(
      folder,
      Object.fromEntries(NAMES.map((name) => [`${folder}/${name}`, name])),
    );
    const { code, stderr } = await gatefive(...run('a.json'));
    expect([code, copies().map(read)]).toEqual([3, NAMES]);
    for (const name of copies()) expect(stderr).toContain(name);
  });

  test('of two APIs with one title both stay, and do not pile up', async () => {
    const { gatefive, read, copies } = project(folder);
    for (const description of ['a.json', 'b.json', 'a.json', 'b.json']) await gatefive(...run(description));
    const reports = copies().filter((name) => name.startsWith('report.json'));
    expect(reports.map((name) => JSON.parse(read(name)).api.file).sort()).toEqual(['a.json', 'b.json']);
    expect(JSON.parse(read('report.json')).api.file).toBe('b.json');
  });
});

test("an estate's index does not replace the user's files, and replaces its own", async () => {
  const { gatefive, read, copies } = project('site', {
    'gatefive.config.yaml': { apis: ['api.yaml'] },
    'api.yaml': { description: 'a.json' },
    'site/index.html': 'MINE',
  });
  for (const _ of ['first', 'again']) await gatefive('run', '--runner', 'direct', '--report-dir', 'site');
  expect(copies().map(read)).toEqual(['MINE']);
});
