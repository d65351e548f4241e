import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { generate } from '../../src/index.ts';
import { stockNewman } from '../support/processes.ts';
import { startSites } from './stack.ts';
import { wordFor } from './verdicts.ts';

const requestsIn = (folder) =>
  folder.item.flatMap((item) =>
    item.item ? requestsIn(item) : [{ operation: folder.name.replace(' (extended)', '') }],
  );

function wordOfTest({ assertion, error }) {
  if (error) return error.name.toLowerCase();
  return assertion.includes('Unconfirmed:') ? 'unconfirmed' : 'pass';
}

/** The verdict in stock Newman of each check that is not skipped, by operation and scenario. */
export async function stockVerdicts(stack, variables, options) {
  const { collection } = await generate({ config: stack.configFile, ...options });
  const args = ['--reporters', 'json', '--reporter-json-export', 'run.json'];
  const { cwd } = await stockNewman(collection, { ...stack.variables, ...variables }, args);
  const { executions, failures } = JSON.parse(readFileSync(join(cwd, 'run.json'), 'utf8')).run;
  const requests = requestsIn(collection);
  // A request that is not sent has no execution, so its test shows only among the failures.
  const tests = [
    ...executions.flatMap(({ cursor, assertions = [] }) => assertions.map((test) => ({ ...test, cursor }))),
    ...failures.map(({ cursor, error }) => ({ assertion: error.test ?? error.message, error, cursor })),
  ];
  const nameOf = ({ cursor, assertion }) => `${requests[cursor.position].operation} ${assertion.split(': ')[0]}`;
  return Object.fromEntries(tests.filter(({ skipped }) => !skipped).map((test) => [nameOf(test), wordOfTest(test)]));
}

async function runVerdicts(stack, variables, options) {
  const { results } = await stack.run(variables, options);
  const judged = results.filter(({ verdict }) => verdict !== 'skipped');
  return Object.fromEntries(judged.map((result) => [`${result.operation} ${result.scenario}`, wordFor(result)]));
}

const dataOf = (sites) => Object.entries(sites).map(([prefix, { data }]) => [prefix, structuredClone(data)]);

/**
 * Runs fresh sites in Newman and in stock Newman, or in those that `runners` names. Each must give the direct runner's
 * verdict for every check, and leave the data as it found it.
 */
export async function expectAgreement(
  makeSites,
  variables,
  { config, runners = ['newman', 'stock'], ...options } = {},
) {
  const [direct, ...others] = await Promise.all(
    ['direct', ...runners].map(async (runner) => {
      const sites = makeSites();
      const before = dataOf(sites);
      const stack = await startSites(sites, { config });
      const verdicts = await (runner === 'stock'
        ? stockVerdicts(stack, variables, options)
        : runVerdicts(stack, variables, { ...options, runner, workers: 1 }));
      expect.soft(dataOf(sites), `the data after ${runner}`).toEqual(before);
      return verdicts;
    }),
  );
  expect(Object.values(direct)).toContain('pass');
  for (const [index, verdicts] of others.entries()) expect.soft(verdicts, runners[index]).toEqual(direct);
}
