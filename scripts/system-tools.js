// Installs the programs that the system tests run: `npm run test:system:install`.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

// FastAPI and Gitea are held to a minor version, since the tests name what their descriptions hold.
const FROM_CONDA_FORGE = [
  'actionlint',
  'nginx',
  'gitea=1.25',
  'python=3.12',
  'fastapi=0.136',
  'uvicorn',
  'pyjwt',
  'cryptography',
  'python-multipart',
  'email-validator',
];
const FROM_NPM = ['oauth2-mock-server@8.2.3'];

const folder = resolve(process.env.SYSTEM_TEST_TOOLS ?? fileURLToPath(new URL('../.tools', import.meta.url)));
const programs = join(folder, 'conda');
const record = join(folder, 'installed.txt');
const wanted = [...FROM_CONDA_FORGE, ...FROM_NPM].join('\n');

function stop(message) {
  console.error(message);
  process.exit(1);
}

function run(program, args) {
  if (spawnSync(program, args, { stdio: 'inherit' }).status !== 0) stop(`${program} could not install the tools.`);
}

if (!existsSync(record) || readFileSync(record, 'utf8') !== wanted) {
  if (spawnSync('micromamba', ['--version']).error) {
    stop('The system tests get their programs from conda-forge with micromamba. Install it, and put it on the PATH.');
  }
  for (const path of [record, programs]) rmSync(path, { recursive: true, force: true });
  run('micromamba', ['create', '--yes', '--quiet', '--prefix', programs, '-c', 'conda-forge', ...FROM_CONDA_FORGE]);
  run('npm', ['install', '--prefix', join(folder, 'npm'), '--ignore-scripts', '--no-audit', '--no-fund', ...FROM_NPM]);
  writeFileSync(record, wanted);
}
console.log(`The system tests' programs are in ${folder}.`);
