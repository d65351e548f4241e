import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ROOT, readData } from '../support/files.ts';

const folder = mkdtempSync(join(tmpdir(), 'gatefive-package-'));
const project = join(folder, 'project');
const installed = join(project, 'node_modules/gatefive');
const manifest = readData(join(ROOT, 'package.json'));
let packed;

/** The output of a program that must succeed. */
function output(program, args, cwd = project) {
  return new Promise((resolve, reject) => {
    execFile(program, args, { cwd }, (error, stdout, stderr) =>
      error ? reject(new Error(`${error.message}\n${stdout}`)) : resolve({ stdout, stderr }),
    );
  });
}

const gatefive = (...args) => output(join(project, 'node_modules/.bin/gatefive'), args);

beforeAll(async () => {
  // Packing builds, so it works on a copy: other tests are using dist/.
  const source = join(folder, 'source');
  const filter = (path) => !/^(node_modules|\.git|\.tools|dist|bench.\.work)$/.test(relative(ROOT, path));
  cpSync(ROOT, source, { recursive: true, filter });
  symlinkSync(join(ROOT, 'node_modules'), join(source, 'node_modules'));
  [packed] = JSON.parse((await output('npm', ['pack', '--json'], source)).stdout);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  const flags = ['--save-dev', '--ignore-scripts', '--prefer-offline', '--no-audit', '--no-fund'];
  await output('npm', ['install', ...flags, join(source, packed.filename)]);
}, 600_000);

afterAll(() => rmSync(folder, { recursive: true, force: true }));

test('the tarball holds only what the package needs', () => {
  const needed =
    /^(package\.json|README\.md|CHANGELOG\.md|LICENSE|dist\/.*\.(js|json|css|d\.ts)|docs\/.*\.(md|png)|(examples|schemas|templates\/ci)\/.*)$/;
  expect(packed.files.map(({ path }) => path).filter((path) => !needed.test(path))).toEqual([]);
});

test('the demo passes, and --version works', async () => {
  await gatefive('demo');
  const { summary } = readData(join(project, 'out/reports/users/demo/report.json'));
  expect(summary).toMatchObject({ pass: 25, fail: 0, inconclusive: 0 });
  expect((await gatefive('--version')).stdout).toBe(`${manifest.version}\n`);
});

test('init finds its templates, and the config finds its schema', async () => {
  const example = 'node_modules/gatefive/examples/users';
  await gatefive('init', `${example}/openapi.yaml`, '--apim', `${example}/apim`, '--ci', 'azure');
  const [, schema] = /\$schema=(.*)/.exec(readFileSync(join(project, 'gatefive.config.yaml'), 'utf8'));
  expect(readData(join(project, schema)).title).toBe('gatefive config');
  expect((await gatefive('generate', '--check')).stdout).toContain('is current');
});

test("the library works, prints nothing, and has types that need no package of the project's development", async () => {
  const consumer = `
    import { type LintFinding, GatefiveError, generate, lint, type Report, run } from 'gatefive';
    const config = ${JSON.stringify(join(installed, 'examples/users/gatefive.config.yaml'))};
    const { collection } = await generate({ config });
    await lint({ config, description: { openapi: '3.1.0', info: { title: 'A', version: '1' }, paths: { '/a': { get: { responses: {} } } } } });
    const findings: LintFinding[] = await lint({ config });
    const report: Report = await run({ config, env: { name: 'blank', values: {} } });
    // @ts-expect-error: a wrong option is a type error.
    const code = await generate({ config: 'absent.yaml', extended: 'yes' }).catch((error) => error instanceof GatefiveError && error.code);
    console.log(JSON.stringify([collection.item.length > 0, findings.length, report.summary.inconclusive, code]));
  `;
  writeFileSync(join(project, 'consumer.ts'), consumer);
  const compilerOptions = { strict: true, module: 'nodenext', target: 'es2023', types: [], skipLibCheck: false };
  writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['consumer.ts'] }));
  expect(existsSync(join(project, 'node_modules/@types/node'))).toBe(false);
  await output(process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc')]);
  expect(await output(process.execPath, ['consumer.js'])).toEqual({ stdout: '[true,0,25,"config"]\n', stderr: '' });
});
