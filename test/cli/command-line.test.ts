import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FAULTS } from '../../src/mock/faults.ts';
import { command } from '../support/command.ts';
import { folderWith } from '../support/files.ts';
import { gatefive } from '../support/processes.ts';

const operation = (tag) => ({ get: { tags: [tag], responses: { 200: { description: 'OK' } } } });
const description = {
  openapi: '3.0.3',
  info: { title: 'Shop', version: '1' },
  paths: { '/agents': operation('007'), '/dashes': operation('-x'), '/quotes': operation('"q"') },
};
const FILES = Object.fromEntries(['api.json', '-api.json', '1.50', 'true', 'help'].map((name) => [name, description]));
const run = (line) => command(line.split(' ').filter(Boolean), { cwd: folderWith(FILES) });

// Every row holds for version 0.1.0 too.
test.each([
  ['--help', /^Usage: gatefive .*\bgenerate\b/s],
  ['-h', /^Usage: gatefive /],
  ['help', /^Usage: gatefive .*\bgenerate\b/s],
  ['help run', /^Usage: gatefive run .*--dry-run/s],
  ['report -h', /^Usage: gatefive report /],
  ['run --stict -h', /^Usage: gatefive run /],
  ['mock --help', /backend-no-role-check/],
  ['generate --tag 007 api.json', /: 1 operation,/],
  ['generate --tag=007 --tag -x api.json', /: 2 operations,/],
  ['generate --tag="q" api.json', /: 1 operation,/],
  ['generate api.json --tag !007', /: 2 operations,/],
  ['generate api.json --scenario success,no-role', /: 3 operations, 6 requests/],
  ['generate api.json --out a --out=007', /^Wrote 007.shop/],
  ['generate api.json --out --check', /^Wrote --check.shop/],
  ['generate api.json --out=a=b', /^Wrote a=b.shop/],
  ['generate --extended --extended true', /: 3 operations,/],
  ['generate 1.50', /: 3 operations, 15 requests/],
  ['generate help', /: 3 operations,/],
  ['generate -- -api.json', /: 3 operations,/],
  ['-- generate api.json', /: 3 operations,/],
  ['run --dry-run --var base_url=http://127.0.0.1:1/a=b api.json', /GET http:\/\/127.0.0.1:1\/a=b\/agents/],
  ['run api.json --dry-run --workers 256 --workers 1', /15 checks/],
])('"%s" exits 0 and prints %s', async (line, printed) => {
  const { code, stdout } = await run(line);
  expect(stdout).toMatch(printed);
  expect(code).toBe(0);
});

test.each([
  ['', /^Usage: gatefive /],
  ['nope', /unknown command 'nope'/],
  ['help nope', /help/],
  ['--strict', /unknown option '--strict'/],
  ['-v', /unknown option '-v'/],
  ['run api.json --dryRun', /unknown option '--dryRun'/],
  ['generate api.json --no-extended', /unknown option '--no-extended'/],
  ['generate api.json --out.dir x', /unknown option '--out.dir'/],
  ['generate --description api.json', /unknown option '--description'/],
  ['generate api.json --extended=false', /extended/],
  ['generate api.json --out', /out/],
  ['generate api.json api.json', /too many arguments/],
  ['generate -- api.json --check', /too many arguments/],
  ['mock api.json', /too many arguments/],
  ['init', /missing required argument/],
  ['report', /missing required argument/],
  ['lint api.json --format xml', /xml.*text.*json.*sarif/],
  ['run api.json --dry-run --workers 1 --workers many', /workers is out of range/],
])('"%s" exits 2, says %s and writes nothing', async (line, complaint) => {
  const { code, stdout, stderr, cwd } = await run(line);
  expect(stderr).toMatch(complaint);
  expect([code, stdout, readdirSync(cwd).sort()]).toEqual([2, '', Object.keys(FILES).sort()]);
});

// yargs prints the version itself, so it takes the binary.
test.each(['--version', 'run -V'])('"%s" prints the version', async (line) => {
  expect(await gatefive(line.split(' '))).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^\d+\.\d+\.\d+\n$/),
  });
});

test('of two formats the last wins', async () => {
  expect((await run('lint --format text api.json --format=sarif')).stdout).toContain('"$schema"');
});

test.each([
  'run api.json --vr=name=hunter2',
  'run api.json --vr name=hunter2',
  'run api.json -var=name=hunter2',
  'run api.json --var name hunter2',
  'run api.json --var hunter2',
  'run api.json --strict=hunter2',
  'generate api.json --var=name=hunter2',
  '--var=name=hunter2',
])('"%s" is refused without echoing the secret', async (line) => {
  const { code, stdout, stderr } = await run(line);
  expect(stdout + stderr).not.toContain('hunter2');
  expect(code).toBe(2);
});

test('completion prints a script, which asks for commands, flags and choices', async () => {
  const bash = { env: { SHELL: '/bin/bash', ZSH_NAME: '' } };
  const offered = async (...words) =>
    (await gatefive(['--get-yargs-completions', 'gatefive', ...words], bash)).stdout.split('\n');
  const { code, stdout, stderr } = await gatefive(['completion'], bash);
  expect([code, stderr]).toEqual([0, '']);
  expect(stdout).toContain('gatefive --get-yargs-completions');
  expect(await offered('')).toEqual(expect.arrayContaining(['generate', 'run', 'lint']));
  expect(await offered('run', '--dr')).toContain('--dry-run');
  expect(await offered('lint', '--format', '')).toContain('sarif');
});

test("the help keeps each fault's name apart from its effect", async () => {
  const { stdout } = await run('mock --help');
  for (const name of Object.keys(FAULTS)) expect(stdout).toContain(`  ${name}  `);
});
