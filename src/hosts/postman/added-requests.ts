import { isConfigured } from '../../engine/identity/grants.ts';
import type { RunState } from '../../engine/state.ts';
import { variablesIn } from './host.ts';
import type { Sandbox } from './sandbox.ts';
import { failAloud } from './verdicts.ts';

// A request that someone added by hand may name `{{valid_token}}`, which is blank where the identity signs in.

/** The variables that were set for the last request. Left in place, they would pass for ready tokens, and never be renewed. */
let lent: string[] = [];

export function takeTokensBack({ pm }: Sandbox): void {
  for (const name of lent) pm.variables.unset(name);
  lent = [];
}

/** Sets the tokens that the request names. One that would go out empty proves nothing, so the request is then not sent. */
export function lendTokens(sandbox: Sandbox, { grants }: RunState): void {
  const { pm } = sandbox;
  const variable = variablesIn(() => sandbox);
  for (const [, name = '', identity = ''] of JSON.stringify(pm.request).matchAll(/\{\{(([^{}\s]+)_token)\}\}/g)) {
    const isIdentity =
      /^(valid|no_role|pentest|owner|peer|outsider|role_.*)$/.test(identity) || isConfigured(identity, variable);
    if (!isIdentity || variable(name) !== undefined) continue;
    const grant = grants[identity];
    if (grant && 'token' in grant) {
      pm.variables.set(name, grant.token);
      lent.push(name);
      continue;
    }
    const remedy =
      grant?.remedy ?? `Put this request after a generated one that is sent as ${identity}, or set ${name}.`;
    failAloud(
      pm.test,
      pm.info.requestName,
      `Not sent: ${name} would be empty. ${grant?.problem ?? `${identity} has not signed in yet.`}`,
      remedy,
    );
    pm.execution.skipRequest();
    return;
  }
}
