import newman from 'newman';
import { environmentOf } from './files.ts';

/**
 * Runs a collection in stock Newman, in this process and with its default options. `tests` has each test in turn, and
 * `executions` is what Newman's JSON and HTML reports show.
 */
export async function runCollection(collection, variables, options = {}) {
  const [tests, logged] = [[], []];
  const summary = await new Promise((resolve, reject) => {
    newman
      .run({ collection, environment: environmentOf(variables), timeoutRequest: 20_000, ...options }, (error, done) =>
        error ? reject(error) : resolve(done),
      )
      .on('console', (_, { messages }) => logged.push(messages.join(' ')))
      .on('assertion', (error, { assertion, skipped, item }) => {
        const passed = assertion.includes('Unconfirmed:') ? 'unconfirmed' : 'pass';
        tests.push({
          operation: item.parent().name?.replace(' (extended)', ''),
          scenario: assertion.split(': ')[0],
          verdict: skipped ? 'skipped' : (error?.name.toLowerCase() ?? passed),
          text: error?.message ?? assertion,
        });
      });
  });
  return { tests, logged, executions: summary.run.executions, failed: summary.run.failures.length > 0 };
}
