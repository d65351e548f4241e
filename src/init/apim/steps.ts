import type { Operation } from '../../description/api.ts';
import { holds } from './conditions.ts';
import { FROM_TEMPLATE } from './directives.ts';
import { type Element, isAnswer, isTokenCheck, statusOf } from './element.ts';
import { codeOf } from './expressions.ts';
import type { Layout } from './layout.ts';
import type { Notes, Topic } from './notes.ts';

/** A policy statement that a request meets. */
export interface Step {
  element: Element;
  /** What decides whether it runs, unless it always does. */
  condition?: string;
  /** Whether it is in one of several branches, each of which checks the token or refuses the request. */
  isInGuardedChoice?: boolean;
}

/** The statements that an operation's requests meet. */
export interface PolicyChain {
  operation: Operation;
  /** On the way to the backend. */
  steps: Step[];
  /** The inbound ones, for a subscription that belongs to no product. */
  withoutProduct: Step[];
  /** On the way back. */
  outbound: Step[];
  /** After a statement has refused the request. */
  onError: Step[];
}

const FRAGMENT: Topic = { kind: 'fragment', subject: 'The fragment', remedy: 'Add what it sets to the config.' };

interface Walk {
  layout: Layout;
  notes: Notes;
  /** The request's method, or undefined where a policy may change it. */
  method: string | undefined;
  /** What `<base />` stands for. */
  inherited: Step[];
  /** The fragments that are already filled in, within the fragment that is being read. */
  included?: Set<Element>;
}

/** The statements in an element in the order in which they run, with `<base />` and fragments filled in. */
export function stepsIn({ children }: Element, walk: Walk): Step[] {
  return children.flatMap((element): Step[] => {
    if (element.name === 'base') return walk.inherited;
    if (element.name === 'choose') return chosenSteps(element, walk);
    if (element.name === 'include-fragment') return fragmentSteps(element, walk);
    if (element.name === 'retry' || element.name === 'wait') return stepsIn(element, walk);
    // What stands inside any other statement, such as <send-request>, is about another message.
    return element.name === 'limit-concurrency' ? [{ element }, ...stepsIn(element, walk)] : [{ element }];
  });
}

/** The steps of branches of which one runs, and the files do not tell which. */
export function alternatives(branches: Step[][], condition: string): Step[] {
  const isRefusal = (element: Element): boolean => isAnswer(element) && (statusOf(element) ?? 0) >= 400;
  const isInGuardedChoice = branches.every(
    (steps) => isGuarded(steps) || steps.some((step) => !step.condition && isRefusal(step.element)),
  );
  return branches.flatMap(untilAnswered).map(({ element }) => ({ element, condition, isInGuardedChoice }));
}

/** Whether every request that takes these steps meets some token check. */
export function isGuarded(steps: Step[]): boolean {
  return untilAnswered(steps).some((step) => isTokenCheck(step.element) && (!step.condition || step.isInGuardedChoice));
}

/** Nothing runs after a statement that always answers. */
export function untilAnswered(steps: Step[]): Step[] {
  const end = steps.findIndex(({ element, condition }) => !condition && isAnswer(element));
  return end < 0 ? steps : steps.slice(0, end + 1);
}

function chosenSteps({ children, attributes }: Element, walk: Walk): Step[] {
  const truthOf = ({ name, attributes: own }: Element): boolean | undefined =>
    name === 'otherwise' || holds(codeOf(own.condition ?? ''), walk.method);
  const possible = children.filter((branch) => truthOf(branch) !== false);
  const last = possible.findIndex(truthOf);
  const branches = (last < 0 ? possible : possible.slice(0, last + 1)).map((branch) =>
    // Anything but a branch is kept as a statement, so that it gets its notice.
    stepsIn(/^(when|otherwise)$/.test(branch.name) ? branch : { ...branch, children: [branch] }, walk),
  );
  if (last === 0) return branches.flat();
  const condition = FROM_TEMPLATE in attributes ? "a template's directive" : 'a condition';
  return alternatives(last < 0 ? [...branches, []] : branches, condition);
}

/** A fragment that cannot be read stays as a step, since it may hold anything. */
function fragmentSteps(element: Element, walk: Walk): Step[] {
  const { layout, notes, included = new Set() } = walk;
  const id = notes.plain(element.attributes['fragment-id'], element.place, FRAGMENT);
  const fragment = id === undefined ? undefined : layout.fragment(id);
  if (id && !fragment)
    notes.leaveOpen('fragment', element.place, `The fragment "${id}" is not among the files. ${FRAGMENT.remedy}`);
  if (!fragment) return [{ element }];
  if (included.has(fragment)) return [];
  return stepsIn(fragment, { ...walk, included: included.add(fragment) });
}
