import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exportedApi, initInRepository } from '../init/project.ts';
import { program } from './stacks/tools.ts';

const files = {
  ...exportedApi('export/apis/orders'),
  ...exportedApi('export/apis/users', 'https://gateway.example.com'),
};

const DEPLOYMENT = `on: push
jobs:
  deploy:
    runs-on: ubuntu-latest
    steps: [{ run: make deploy }]
`;

test.each([
  ['one API', 'export/apis/orders', '.'],
  ['one API that no push tests', 'export/apis/users', '.'],
  ['one API in a sub-folder', '../export/apis/orders', 'security'],
  ['an estate', 'export', '.'],
  ['an estate in a sub-folder', '../export', 'security'],
])('the GitHub workflow for %s passes actionlint, and so does the call that it shows', async (_, apim, folder) => {
  const { root, after } = await initInRepository({ apim, ci: 'github' }, files, folder);
  const call = after['.github/workflows/gatefive.yml'].match(/(?<=^# ) {2}.*\n/gm);
  writeFileSync(join(root, '.github/workflows/deploy.yml'), DEPLOYMENT + call.join(''));
  const { status, stdout } = spawnSync(program('actionlint'), [], { cwd: root, encoding: 'utf8' });
  expect([stdout, status]).toEqual(['', 0]);
});
