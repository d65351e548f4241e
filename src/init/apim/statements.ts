import type { Operation } from '../../description/api.ts';
import { type Element, isAnswer, isTokenCheck, statusOf } from './element.ts';
import { dependencyOf, type Notes } from './notes.ts';
import { isGuarded, type PolicyChain, type Step } from './steps.ts';
import { noteUnknown } from './unknown.ts';

/** These change neither who gets in nor the status. A statement that is on no list here gets a notice. */
const HARMLESS = new Set(
  `set-variable set-body find-and-replace json-to-xml xml-to-json xsl-transform redirect-content-urls
  cors cross-domain jsonp proxy forward-request send-one-way-request trace emit-metric log-to-eventhub
  cache-store cache-lookup-value cache-store-value cache-remove-value
  llm-emit-token-metric llm-semantic-cache-store azure-openai-emit-token-metric azure-openai-semantic-cache-store`.split(
    /\s+/,
  ),
);

/** These put another body in place of the one that they are given. */
const REPLACES_BODY = /^(set-body|json-to-xml|xml-to-json|xsl-transform)$/;

/** Other files read these on the way to the backend, and give their own notices. */
const READ_ELSEWHERE =
  /^(validate-jwt|validate-azure-ad-token|set-backend-service|rewrite-uri|set-query-parameter|authentication-(basic|certificate|managed-identity))$/;

const RATE = 'may refuse calls with 429. Set rate_limit below it.';
const QUOTA = 'refuses calls with 403 once it is used up. Check that a run fits within it.';
const SCHEMA = "may refuse a request with 400 before the backend sees it, a write's harmless form included.";
const ANSWER_SCHEMA = "may replace the backend's answer with 502, and then pentest-only cannot pass.";

/** What a statement does to a run. Each text follows the statement's name. */
const EFFECTS = new Map<string, string | ((element: Element) => string)>([
  ['ip-filter', 'refuses some addresses with 403. The address of the machine that runs the tests must be allowed.'],
  ['check-header', headerEffect],
  ['validate-client-certificate', 'refuses callers without the right certificate, and a run shows the gateway none.'],
  ['rate-limit', RATE],
  ['rate-limit-by-key', RATE],
  ['limit-concurrency', 'may refuse calls with 429 when too many come at once. Set rate_limit.'],
  ['quota', QUOTA],
  ['quota-by-key', QUOTA],
  ['validate-content', 'may refuse a request with 400, or replace an answer with 502, if its body breaks the schema.'],
  ['validate-parameters', SCHEMA],
  ['validate-headers', ANSWER_SCHEMA],
  ['validate-status-code', ANSWER_SCHEMA],
  [
    'cache-lookup',
    "may answer from the cache, so pentest-only may get another caller's 200 and not the backend's 403.",
  ],
  ['send-request', 'calls another service, and the request fails with 500 if that call does.'],
  ['forward-request', "sends the backend's refusals through <on-error>, so pentest-only may not get its 403."],
  ['set-method', methodEffect],
  ['set-status', (element) => `may change the status${toStatus(element)}. Check what callers get.`],
]);

/** Gives a notice for every statement that may change who gets in or with which status, and is not read elsewhere. */
export function noteStatements(chains: PolicyChain[], notes: Notes): void {
  const uses = new Map<Element, Set<Operation>>();
  for (const { operation, steps, outbound, onError } of chains) {
    for (const { element } of [...steps, ...outbound, ...onError]) {
      uses.set(element, (uses.get(element) ?? new Set()).add(operation));
    }
  }
  for (const { operation, steps, outbound, onError } of chains) {
    // Operations are named only where a statement spares some of them.
    const scopeOf = ({ element }: Step): Operation | undefined =>
      uses.get(element)?.size === chains.length ? undefined : operation;
    for (const [index, step] of steps.entries()) {
      if (READ_ELSEWHERE.test(step.element.name)) continue;
      const isEarly = !isGuarded(steps.slice(0, index));
      if (isAnswer(step.element)) noteAnswer(step, isEarly, notes, scopeOf(step));
      else if (step.element.name === 'cache-lookup' && isEarly && steps.some(({ element }) => isTokenCheck(element))) {
        const warning = '<cache-lookup> may answer before the token is checked. Move it after the check.';
        notes.warn('cache-before-token-check', step.element.place, warning, scopeOf(step));
      } else noteEffect(step.element, notes, scopeOf(step));
    }
    for (const step of outbound) {
      const { element } = step;
      if (isAnswer(element) || element.name === 'set-status') {
        const effect = `may replace the backend's status${toStatus(element)}. If it does so for a 403, pentest-only cannot pass`;
        notes.leaveOpen('outbound-status', element.place, `<${element.name}> in <outbound> ${effect}.`, scopeOf(step));
      } else if (REPLACES_BODY.test(element.name)) {
        const effect = "may replace the backend's refusals, and then their words do not tell the two layers apart";
        const remedy = 'Check that it leaves a 401 or a 403 as it is.';
        notes.leaveOpen(
          'outbound-body',
          element.place,
          `<${element.name}> in <outbound> ${effect}. ${remedy}`,
          scopeOf(step),
        );
      } else noteEffect(element, notes, scopeOf(step));
    }
    for (const step of onError) {
      if (replacesRefusal(step.element)) {
        const remedy = 'Set gateway.message, and expect if need be, to what a caller with a bad token or key gets.';
        const notice = `<on-error> may replace the gateway's refusals, with <${step.element.name}>. ${remedy}`;
        notes.leaveOpen('on-error', step.element.place, notice, scopeOf(step));
      } else noteEffect(step.element, notes, scopeOf(step));
    }
  }
}

/** Whether a statement of `<on-error>` changes the status or the body that the caller gets. */
export function replacesRefusal(element: Element): boolean {
  return isAnswer(element) || REPLACES_BODY.test(element.name) || /^(set-status|find-and-replace)$/.test(element.name);
}

function noteEffect(element: Element, notes: Notes, operation: Operation | undefined): void {
  const { name, place } = element;
  if (isHarmless(element)) return;
  const effect = EFFECTS.get(name);
  if (!effect) noteUnknown(element, notes, operation);
  else notes.leaveOpen(name, place, `<${name}> ${typeof effect === 'string' ? effect : effect(element)}`, operation);
}

function isHarmless({ name, attributes }: Element): boolean {
  if (name === 'forward-request') return (attributes['fail-on-error-status-code'] ?? 'false') === 'false';
  if (name === 'send-request') return attributes['ignore-error'] === 'true';
  // A request's headers and a missing fragment get their notices where they are read.
  return HARMLESS.has(name) || name === 'set-header' || (name === 'include-fragment' && !!attributes['fragment-id']);
}

function noteAnswer({ element, condition }: Step, isEarly: boolean, notes: Notes, operation?: Operation): void {
  const { name, place } = element;
  const status = statusOf(element);
  const withStatus = status ? ` with ${status}` : '';
  if (!condition) {
    const effect = isEarly
      ? `answers first${withStatus}, so no token check runs and the backend is never called`
      : `answers${withStatus} in place of the backend, so pentest-only cannot pass`;
    notes.warn(isEarly ? 'answer-before-token-check' : 'answer', place, `<${name}> ${effect}.`, operation);
    return;
  }
  const verb = status && status >= 400 ? 'refuse' : 'answer';
  const effect = isEarly
    ? 'and the token may not have been checked by then. Check which calls that affects'
    : "so pentest-only may not reach the backend. If it tests for a role, set the operation's roles";
  notes.leaveOpen(
    isEarly ? 'may-answer-before-token-check' : 'may-answer',
    place,
    `Depending on ${condition}, <${name}> may ${verb}${withStatus}, ${effect}.`,
    operation,
  );
}

function headerEffect({ attributes }: Element): string {
  const name = attributes.name ?? attributes['header-name'] ?? '';
  const code = attributes['failed-check-httpcode'] ?? '';
  const refuses = /^\d{3}$/.test(code) ? `refuses with ${code}` : 'refuses';
  if (/^authorization$/i.test(name)) return `${refuses} unless Authorization is as it demands. Check expect.`;
  const header = dependencyOf(name) ? 'a header' : `the header "${name}"`;
  return `${refuses} unless a call has ${header} as it demands. Add that to extra_headers.`;
}

function methodEffect({ text }: Element): string {
  const method = /^[A-Z]+$/.test(text.trim()) ? text.trim() : 'another method';
  return `gives the backend ${method}, while the direct calls to the backend use the description's method.`;
}

function toStatus(element: Element): string {
  const status = statusOf(element);
  return status ? ` (it sets ${status})` : '';
}
