import { STATUS_CODES } from 'node:http';
import { validateConfig } from '../../src/config/validate.ts';
import { loadDescription } from '../../src/description/load.ts';
import { noAnswer } from '../../src/engine/draft.ts';
import { runCheck } from '../../src/engine/run-check.ts';
import { readSettings } from '../../src/engine/settings.ts';
import { newOperationState, newRunState } from '../../src/engine/state.ts';
import { base64 } from '../../src/hosts/direct/host.ts';
import { makePlan } from '../../src/plan/plan.ts';
import { seeded } from '../simulator/random.ts';
import { CREDENTIALS, filesOf, stackOf } from './stack.ts';

// The real planner and engine against a site in memory. No socket is opened, and a wait only moves the clock.

const ADDRESSES = {
  base_url: 'https://gateway.test',
  backend_url: 'https://backend.test',
  token_url: 'https://issuer.test',
};

/** What a site gives for a call that nothing answers. */
export const silence = (code, connected = true) => ({ error: { code, connected } });

/** A site's reply, as the engine gets it. A header may have a list of values. */
export function answerOf({ status, statusText = STATUS_CODES[status] ?? '', body = '', headers = {}, error }) {
  if (error) return noAnswer(error);
  const isJson = typeof body !== 'string';
  const all = Object.entries({ ...(isJson && { 'content-type': 'application/json' }), ...headers });
  return {
    status,
    statusText,
    headers: all.flatMap(([name, values]) => [values].flat().map((value) => [name, String(value)])),
    body: isJson ? JSON.stringify(body) : body,
  };
}

export async function planOf(site, { config, document, ...selection } = {}) {
  const files = filesOf(site, { config, document });
  return makePlan(await loadDescription(files.description), validateConfig(files.config, 'config.yaml'), selection);
}

/**
 * Gives the results, the leftovers and the site's record of calls. An undefined variable is unset. `options` has the
 * selection of a run, the `config` and `document` of `filesOf`, a `clock` for a site that goes by the time, and
 * `hasCertificate` for a run that can present the backend's client certificate.
 */
export async function runSite(site, variables = {}, { clock = { now: Date.now() }, hasCertificate, ...options } = {}) {
  const plan = await planOf(site, options);
  const stack = stackOf(site);
  const values = { ...ADDRESSES, ...CREDENTIALS, ...variables };
  const variable = (name) => values[name] || undefined;
  const leftovers = new Map();
  const host = {
    async send({ method, url, headers, body = '', certificate }) {
      const [, target, rest] = /^https?:\/\/(gateway|backend|issuer)\.test(.*)$/.exec(url);
      const named = Object.fromEntries(headers.map(([name, value]) => [name.toLowerCase(), value]));
      const answer = answerOf(stack.answer(target, { method, url: rest, headers: named, body, certificate }));
      return method === 'HEAD' ? { ...answer, body: '' } : answer;
    },
    variable,
    defines: (name) => values[name] !== undefined,
    dynamicVariable: String,
    settings: readSettings(variable),
    environments: ['test'],
    now: () => clock.now,
    async sleep(milliseconds) {
      clock.now += milliseconds;
    },
    random: seeded(1),
    base64,
    state: newRunState(),
    runner: hasCertificate && { hasCertificate, lanes: 1, lane: 0 },
    emit(event) {
      if (event.kind === 'left') leftovers.set(event.leftover.resource, event.leftover);
      else if (event.kind === 'removed') leftovers.delete(event.resource);
    },
  };
  const results = [];
  for (const { metadata: operation, checks } of plan.operations) {
    const known = newOperationState();
    for (const { scenario, metadata: check } of checks)
      results.push(await runCheck(host, { api: plan.metadata, operation, scenario, check }, known));
  }
  // The engine turns an error into a result, which would hide a slip in the engine or in the site.
  const crashed = results.find(({ finding }) => finding?.cause === 'script-error');
  if (crashed) throw new Error(`${crashed.scenario} crashed on ${crashed.operation}: ${crashed.reason}`);
  return { ...stack, results, leftovers: [...leftovers.values()], warnings: plan.warnings };
}
