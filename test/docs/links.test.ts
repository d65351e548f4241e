import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { marked } from 'marked';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { ROOT } from '../support/files.ts';

const MANUAL = globSync('docs/**/*.md', { cwd: ROOT });
const read = (file) => readFileSync(join(ROOT, file), 'utf8');

function tokensOf(page, ...types) {
  const found = [];
  marked.walkTokens(marked.lexer(read(page)), (token) => void (types.includes(token.type) && found.push(token)));
  return found;
}

/** A heading's anchor, as GitHub makes it. */
const anchorOf = ({ text }) =>
  text
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');

const linksOf = (page) =>
  tokensOf(page, 'link', 'image')
    .filter(({ href }) => !/^\w+:/.test(href))
    .map(({ href }) => {
      const [path, anchor] = href.split('#');
      return { file: path ? posix.join(posix.dirname(page), path) : page, anchor };
    });

test.each(['README.md', 'CHANGELOG.md', ...MANUAL])('every link of %s leads to a file and a heading', (page) => {
  const resolves = ({ file, anchor }) =>
    existsSync(join(ROOT, file)) && (!anchor || tokensOf(file, 'heading').map(anchorOf).includes(anchor));
  expect(linksOf(page).filter((link) => !resolves(link))).toEqual([]);
});

test('the README links to every page', () => {
  const linked = linksOf('README.md').map(({ file }) => file);
  expect(MANUAL.filter((page) => !linked.includes(page))).toEqual([]);
});

test('every page that the code names exists', () => {
  const named = globSync('{src,templates,scripts,bench}/**/*.{ts,js,yml}', { cwd: ROOT }).flatMap(
    (file) => read(file).match(/\bdocs\/[\w/-]+\.md/g) ?? [],
  );
  expect(named).not.toEqual([]);
  expect(named.filter((page) => !MANUAL.includes(page))).toEqual([]);
});
