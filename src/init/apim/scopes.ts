import type { Operation } from '../../description/api.ts';
import { descendantsOf, type Element, elementsAt } from './element.ts';
import type { Layout } from './layout.ts';
import type { Notes } from './notes.ts';
import { alternatives, type PolicyChain, type Step, stepsIn, untilAnswered } from './steps.ts';
import { noteUnknown } from './unknown.ts';

const SECTIONS = ['inbound', 'backend', 'outbound', 'on-error'] as const;
type Section = (typeof SECTIONS)[number];

export function chainsOf(operations: Operation[], layout: Layout, notes: Notes): PolicyChain[] {
  const own = operationPolicies(operations, layout, notes);
  const products = layout.products.map(({ policy }) => policy);
  const policies = [...layout.outer, ...products, layout.api].filter((policy) => policy !== undefined);
  for (const policy of [...policies, ...own.values()]) noteSections(policy, policy !== policies[0], notes);

  return operations.map((operation) => {
    const inSection = (section: Section, method: string | undefined, ofProducts = products): Step[] => {
      const expand = (inherited: Step[], policy: Element | undefined): Step[] => {
        const element = policy && sectionOf(policy, section);
        return element ? stepsIn(element, { layout, notes, method, inherited }) : inherited;
      };
      const outer = layout.outer.reduce(expand, []);
      const above = ofProducts.length > 0 ? acrossProducts(ofProducts.map((policy) => expand(outer, policy))) : outer;
      return untilAnswered([layout.api, own.get(operation)].reduce(expand, above));
    };
    const toBackend = (method: string | undefined): Step[] =>
      untilAnswered([...inSection('inbound', method), ...inSection('backend', method)]);
    const changesMethod = toBackend(operation.method).some(({ element }) => element.name === 'set-method');
    const method = changesMethod ? undefined : operation.method;
    return {
      operation,
      steps: toBackend(method),
      withoutProduct: inSection('inbound', method, []),
      outbound: inSection('outbound', method),
      onError: inSection('on-error', method),
    };
  });
}

/** A fragment that is given as a policy stands for its `<inbound>`. */
function sectionOf(policy: Element, section: Section): Element | undefined {
  if (policy.name === 'policies') return elementsAt(policy, section)[0];
  return section === 'inbound' ? policy : undefined;
}

/** The subscription key decides which product's policy runs. */
function acrossProducts(products: Step[][]): Step[] {
  const inAll = ({ element }: Step): boolean =>
    products.every((steps) => steps.some((step) => step.element === element));
  const particular = products.map((steps) => steps.filter((step) => !inAll(step)));
  const marked = new Map(alternatives(particular, "the subscription's product").map((step) => [step.element, step]));
  return products.flatMap((steps, index) =>
    steps.flatMap((step) => marked.get(step.element) ?? (index === 0 && inAll(step) ? step : [])),
  );
}

function noteSections(policy: Element, hasParent: boolean, notes: Notes): void {
  if (policy.name !== 'policies') return;
  const sections = SECTIONS.map((section) => sectionOf(policy, section));
  for (const child of policy.children) if (!sections.includes(child)) noteUnknown(child, notes);
  const [inbound, backend] = sections;
  const has = (section: Element, names: RegExp): boolean => descendantsOf(section).some(({ name }) => names.test(name));
  if (!inbound) {
    notes.leaveOpen(
      'no-inbound',
      policy.place,
      'It has no <inbound>. Check that it inherits that section, as was assumed.',
    );
  } else if (hasParent && !has(inbound, /^base$/)) {
    notes.warn('no-base', inbound.place, '<inbound> has no <base />, so it inherits nothing, not even a token check.');
  }
  if (backend && !has(backend, /^(base|forward-request|include-fragment)$/)) {
    const effect = "so the backend may never be called, and pentest-only cannot get the backend's 403";
    notes.leaveOpen('no-forwarding', backend.place, `<backend> has no <base /> or <forward-request>, ${effect}.`);
  }
}

/** A folder has the operation's id, as it is or as API Management renamed it on import. */
function operationPolicies(operations: Operation[], layout: Layout, notes: Notes): Map<Operation, Element> {
  const imported = new Map<string, Operation>();
  for (const operation of operations) {
    const stem = (operation.id ?? `${operation.method}-${operation.path}`)
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, '-')
      .replace(/^-|-$/g, '')
      .slice(0, 76);
    let name = stem;
    for (let clash = 1; imported.has(name); clash += 1) name = `${stem}-${clash}`;
    imported.set(name, operation);
  }
  const letters = (id = ''): string => id.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const policies = new Map<Operation, Element>();
  for (const [name, policy] of layout.operations) {
    const alike = operations.filter(({ id }) => id && !layout.operations.has(id) && letters(id) === letters(name));
    const operation =
      operations.find(({ id }) => id === name) ??
      imported.get(name.toLowerCase()) ??
      (alike.length === 1 ? alike[0] : undefined);
    if (operation && !policies.has(operation)) policies.set(operation, policy);
    else
      notes.warn(
        'unknown-operation',
        policy.place,
        `"${name}" matches no operation of the description, so it is not tested.`,
      );
  }
  return policies;
}
