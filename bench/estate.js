import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { descriptionOf, startApi } from './api.js';
import { GATEFIVE, save, WORK } from './inputs.js';
import { measure } from './measure.js';

/** APIs of ten operations, each with a backend and a key of its own, as `init` writes them. Gives the command. */
function estateOf(count, { backend_url, ...shared }) {
  const folder = `estate${count}`;
  mkdirSync(join(WORK, folder, 'apis'), { recursive: true });
  const variables = { ...shared };
  for (let index = 0; index < count; index++) {
    save(`${folder}/apis/api${index}.json`, descriptionOf(10));
    save(`${folder}/apis/api${index}.yaml`, { name: `api${index}`, description: `api${index}.json` });
    variables[`api${index}_backend_url`] = backend_url;
    variables[`api${index}_backend_key`] = 'backend-key';
  }
  const values = Object.entries(variables).map(([key, value]) => ({ key, value }));
  const config = save(`${folder}/estate.yaml`, { name: folder, apis: ['apis/*.yaml'] });
  const environment = save(`${folder}/bench.json`, { name: 'bench', values });
  return [GATEFIVE, 'run', '--config', config, '--env', environment, '--runner', 'direct'];
}

export const ESTATE = {
  async estate() {
    const { variables } = await startApi(0);
    const { gatefive, peer } = await measure(3, { gatefive: estateOf(200, variables), peer: estateOf(20, variables) });
    const ratio = `${(gatefive.seconds / peer.seconds).toFixed(1)}× the time, ${(gatefive.megabytes / peer.megabytes).toFixed(1)}× the memory`;
    return [
      { work: '`run --runner direct`, 200 APIs of 10 operations', beside: 'the same on 20', gatefive, peer, ratio },
    ];
  },
};
