import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { generate } from '../../src/index.ts';
import { stockNewman } from '../support/processes.ts';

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
