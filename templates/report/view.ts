// What the page shows is kept in its address, so that a reload, a copied link and Back all work.
import type { Result } from '../../src/result/result.ts';

/** An empty text means no filter, or no open check. */
export interface View {
  /** Separated by commas. */
  verdicts: string;
  tag: string;
  text: string;
  check: string;
}

let render: (view: View) => void = () => {};

/** By name and not by place, so that a link also works in the next run's report. */
export function checkName({ operation, scenario }: Result): string {
  return `${scenario} ${operation}`;
}

export function currentView(): View {
  const fields = new URLSearchParams(location.hash.slice(1));
  const field = (name: keyof View): string => fields.get(name) ?? '';
  return { verdicts: field('verdicts'), tag: field('tag'), text: field('text'), check: field('check') };
}

/** With `sameStep`, the change adds no step to the browser's history. */
export function changeView(changes: Partial<View>, sameStep = false): void {
  const hashOf = (view: View): string => `#${new URLSearchParams(Object.entries(view).filter(([, value]) => value))}`;
  const view = { ...currentView(), ...changes };
  if (hashOf(view) === hashOf(currentView())) return;
  history[sameStep ? 'replaceState' : 'pushState'](null, '', hashOf(view));
  render(view);
}

/** Opens a check, or with no result closes it. A reader opens dozens, and Back should not have to pass them all. */
export function openCheck(result?: Result): void {
  changeView({ check: result ? checkName(result) : '' }, true);
}

export function onView(listener: (view: View) => void): void {
  render = listener;
  addEventListener('hashchange', () => render(currentView()));
  render(currentView());
}
