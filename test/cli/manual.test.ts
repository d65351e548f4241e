import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { command } from '../support/command.ts';
import { ROOT } from '../support/files.ts';

const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const pages = readdirSync(join(ROOT, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

test('the manual has every flag that --help has, and no other', async () => {
  const flagsIn = (text) => [...new Set(text.match(/(?<=[ `])--[a-z][a-z-]+/g))].sort();
  const commands = (await command(['--help'])).stdout.match(/(?<=^ {2}gatefive )(?!help|completion)\w+(?= {2})/gm);
  const helps = [];
  for (const name of commands) helps.push(await command([name, '--help']));
  expect(flagsIn(read('docs/commands.md'))).toEqual(flagsIn(helps.map(({ stdout }) => stdout).join('\n')));
});

test('the README lists every page, and every link leads to a file', () => {
  expect(pages.filter((page) => !read('README.md').includes(`(${page})`))).toEqual([]);
  const links = ['README.md', ...pages].flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#\s]+)/g)].map(([, target]) => join(dirname(page), target)),
  );
  expect(links.filter((link) => !existsSync(join(ROOT, link)))).toEqual([]);
});
