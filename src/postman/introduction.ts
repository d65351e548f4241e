import { METADATA_HEADER } from '../hosts/postman/protocol.ts';
import type { Plan } from '../plan/plan.ts';
import { OPTIONAL_VARIABLES, variablesOf } from './variables.ts';

/** The collection's description. It is the whole manual of someone who was sent only the collection. */
export function introduction(plan: Plan): string {
  const variables = [...variablesOf(plan), ...OPTIONAL_VARIABLES];
  return `Security tests for every operation, written by gatefive. Generate the collection again rather than edit it.

Fill in the variables below in an environment, then run the whole collection, or one folder with \`--folder\`:

    newman run ${plan.slug}.postman_collection.json -e <environment> --timeout-request 20000

In Postman, use Run, and not Send.

A test fails when the API answered wrongly (Fail), and when it could prove nothing (Inconclusive). "Unconfirmed" in a test's name says what a pass could not show.

A check may take several calls: a sign-in, test data, and controls that show who refused. Each appears under the request's name, and the test stands beside the call that decided it.

**With only some of the credentials**, name the scenarios that you have the means for. With just the key and the pentest identity:

    newman run ${plan.slug}.postman_collection.json -e <environment> --env-var scenarios=pentest-only

This collection has ${plan.scenarios.map(({ id }) => `\`${id}\``).join(', ')}.

**Secrets.** Newman's JSON and HTML reports, \`--verbose\` and \`--export-environment\` hold keys and tokens in clear, and its terminal output shows a key that is sent in a query. Its JUnit report holds none.

**Your own requests** may use \`{{valid_token}}\` and the like after a generated request has signed in. Leave each generated request's switched-off ${METADATA_HEADER} header, and each folder's script, as they are.

| Variable | Meaning |
|---|---|
${variables.map(({ name, meaning }) => `| \`${name}\` | ${meaning} |`).join('\n')}`;
}
