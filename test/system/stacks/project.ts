import { join } from 'node:path';
import { environmentOf, folderWith, readData } from '../../support/files.ts';
import { gatefive } from '../../support/processes.ts';

/** A user's folder, with a stack's config and environment, in which the built binary is run. */
export function projectFor(stack, changes, variables) {
  const cwd = folderWith({
    'gatefive.config.yaml': { ...readData(new URL(`${stack}.config.yaml`, import.meta.url)), ...changes },
    'test.json': environmentOf(variables),
  });
  const reports = join(cwd, 'reports');
  async function run(flags = [], runner = 'direct') {
    const args = ['run', '--env', 'test.json', '--report-dir', reports, '--runner', runner, ...flags];
    const { code, stdout, stderr } = await gatefive(args, { cwd });
    if (code === 2 || code > 3) throw new Error(`gatefive ended with ${code}:\n${stderr}`);
    return { code, stdout, stderr, reports, report: readData(join(reports, 'report.json')) };
  }
  return { config: join(cwd, 'gatefive.config.yaml'), variables, run };
}

export function resultOf({ results }, operation, scenario) {
  return results.find((result) => result.operation === operation && result.scenario === scenario);
}

/** The results with a verdict, one a line, so that an unexpected one explains itself. */
export function linesOf({ results }, wanted) {
  return results
    .filter(({ verdict }) => verdict === wanted)
    .map(({ operation, scenario, status, reason }) => `${operation} ${scenario} (${status}): ${reason}`);
}

export function failuresOf({ results }) {
  return results
    .filter(({ verdict }) => verdict === 'fail')
    .map(({ operation, scenario, finding }) => ({ operation, scenario, layer: finding.layer }));
}
