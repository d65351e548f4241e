import type { Operation } from '../../description/api.ts';
import { type Element, elementsAt } from './element.ts';
import { FROM_REQUEST } from './expressions.ts';
import type { Notes } from './notes.ts';
import type { PolicyChain } from './steps.ts';

const READS = /^(GET|HEAD|OPTIONS|TRACE)$/;
const REWRITES = /^(set-body|json-to-xml|xml-to-json|xsl-transform|find-and-replace|redirect-content-urls)$/;
/** The gateway itself puts the request into a queue or a store, with no backend to parse it first. */
const PUBLISHES = /^(send-service-bus-message|publish-to-dapr|invoke-dapr-binding)$/;

/**
 * The writes whose body the gateway may rewrite or pass on. A run counts on the backend to refuse a body that cannot
 * be parsed, and such a policy can turn that body into one that is accepted.
 */
export function rewrittenWrites(chains: PolicyChain[], notes: Notes): Operation[] {
  return chains.flatMap(({ operation, steps }) => {
    const statements = READS.test(operation.method) ? [] : steps.map(({ element }) => element).filter(handlesBody);
    for (const { name, place } of statements) {
      const action = REWRITES.test(name) ? "rewrites the request's body" : "passes the request's body on";
      const effect = 'so one that cannot be parsed may take effect. "bodyRewritten: true" keeps a run from sending it';
      notes.warn('body-rewritten', place, `<${name}> ${action}, ${effect}.`, operation);
    }
    return statements.length > 0 ? [operation] : [];
  });
}

function handlesBody(element: Element): boolean {
  const { name, attributes } = element;
  if (name !== 'send-request' && name !== 'send-one-way-request') return REWRITES.test(name) || PUBLISHES.test(name);
  const [body] = elementsAt(element, 'set-body');
  return body ? FROM_REQUEST in body.attributes : attributes.mode === 'copy';
}
