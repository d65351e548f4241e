import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { exportedApi, initInRepository } from '../init/project.ts';
import { program } from './stacks/tools.ts';

const files = { ...exportedApi('export/apis/orders'), ...exportedApi('export/apis/users') };

test.each([
  ['one API', 'export/apis/orders', '.'],
  ['one API in a sub-folder', '../export/apis/orders', 'security'],
  ['an estate', 'export', '.'],
  ['an estate in a sub-folder', '../export', 'security'],
])('the GitHub workflow for %s passes actionlint', async (_, apim, folder) => {
  const { root } = await initInRepository(['--apim', apim, '--ci', 'github'], files, folder);
  const options = { cwd: root, encoding: 'utf8' };
  const { status, stdout } = spawnSync(program('actionlint'), ['.github/workflows/gatefive.yml'], options);
  expect([stdout, status]).toEqual(['', 0]);
});
