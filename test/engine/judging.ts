import { judgeCheck } from '../../src/engine/judge/judge.ts';
import { newOperationState } from '../../src/engine/state.ts';
import { catalogue } from '../../src/plan/catalogue.ts';

// Runs the judge on a table's answers. Nothing is sent, and nothing is built.

const SCENARIOS = catalogue(['Things.Other']);
const specs = Object.fromEntries(SCENARIOS.map(({ id, spec }) => [id, spec]));
const success = { scenario: 'success', expect: 'success', allowed: true };

/** A status, or `[status, body, headers]`, or `{ error }` for no answer. */
export function answer(given) {
  if (given.error) return { status: 0, statusText: '', headers: [], body: '', error: given.error };
  const [status, body = '', headers = {}] = [given].flat();
  return {
    status,
    statusText: '',
    headers: Object.entries(headers),
    body: typeof body === 'string' ? body : JSON.stringify(body),
  };
}

/** The verdict, with its cause or `unconfirmed`. A control that the table does not give cannot be made. */
export function judged(scenario, got, controls = {}, { api, operation, check, known, settings, ...rest } = {}) {
  const { expect, spec } = SCENARIOS.find(({ id }) => id === scenario);
  const evidence = {
    api: { keys: { gateway: [], backend: [] }, roles: {}, specs, ...api },
    operation: { name: 'GET /things', method: 'GET', basePath: '', path: '/things', success, ...operation },
    check: { scenario, expect, allowed: expect === 'success' || spec.invalidBody, ...check },
    known: { ...newOperationState(), ...known },
    settings: { writes: 'none', backendCredential: 'key', backendUnreachable: false, ...settings },
    spec,
    answer: answer(got),
    form: 'read',
    guessed: [],
    canCallDirectly: true,
    runsSuccess: true,
    directControl: scenario === 'success' ? 'authorisedDirect' : 'direct',
    ...rest,
  };
  const all = { authorised: 200, authorisedDirect: 200, ...controls };
  const form = evidence.form === 'well-formed' ? 'harmless' : evidence.form;
  const deciding = judgeCheck(evidence);
  let step = deciding.next();
  while (!step.done) {
    const given = all[step.value];
    step = deciding.next(given ? { form, guessed: evidence.guessed, answer: answer(given) } : undefined);
  }
  const { verdict, finding, unconfirmed } = step.value;
  return [verdict, finding?.cause ?? (unconfirmed.length > 0 ? 'unconfirmed' : [])].flat().join(' ');
}
