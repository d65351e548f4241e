import { pasteable, readsVariables } from '../../src/report/command.ts';
import { fieldsOf, titleOf } from '../../src/report/findings.ts';
import { markOf } from '../../src/report/mark.ts';
import { ABOUT_VARIABLES } from '../../src/report/wording.ts';
import type { Exchange, Header, Result } from '../../src/result/result.ts';
import { printable } from '../../src/text/printable.ts';
import { addCopyButtons } from './copy.ts';
import { byId, data } from './data.ts';
import { checkName, openCheck, type View } from './view.ts';

const ABOUT_BODIES =
  "A response's body is shown as its shape: each value is replaced by its type, so that no data reaches this report. An error may keep its message. A name in [brackets] stands for something that was left out, such as a secret.";

const dialog = document.querySelector('dialog') as HTMLDialogElement;
let shown: Result | undefined;

export function startDetail(): void {
  // A click on the backdrop is one on the dialog itself, which has no padding.
  dialog.addEventListener('mousedown', ({ target, detail }) => target === dialog && detail === 1 && dialog.close());
  // This event comes late, when another check may be open already.
  dialog.addEventListener('close', () => shown && !dialog.open && openCheck());
}

export function showDetail({ check }: View): void {
  const result = check ? data.results.find((candidate) => checkName(candidate) === check) : undefined;
  if (result !== shown && result) fill(result);
  shown = result;
  showMissing(result ? '' : check);
  if (!result) dialog.close();
  else if (!dialog.open) {
    dialog.showModal();
    dialog.scrollTop = 0;
  }
}

/** A link may come from another run, which had other operations or scenarios. */
function showMissing(check: string): void {
  const notice = byId('notice');
  notice.hidden = check === '';
  notice.textContent = check && `The link names a check that this report does not have: ${printable(check)}`;
  if (check) notice.scrollIntoView({ block: 'nearest' });
}

/** Strings become text nodes, so nothing in a response is ever markup. */
function element(tag: string, ...children: (Node | string)[]): HTMLElement {
  const node = document.createElement(tag);
  node.append(...children.map((child) => (typeof child === 'string' ? printable(child) : child)));
  return node;
}

function fill(result: Result): void {
  const { operation, known, unconfirmed, mayHaveChanged, exchange, controls = [], curl } = result;
  const mark = markOf(result);
  const proves = data.scenarios.find(({ id }) => id === result.scenario)?.proves;
  const fields = [
    ...fieldsOf(data, [result]),
    ...(proves ? [['A pass shows', proves] as const] : []),
    ...unconfirmed.map((note) => ['Unconfirmed', note] as const),
    ...(known ? [['Baseline', 'Known, so it does not decide the exit code.'] as const] : []),
    ...(mayHaveChanged ? [['Data', mayHaveChanged] as const] : []),
  ];
  byId('detail').replaceChildren(
    Object.assign(element('span', mark), { className: `mark ${mark}` }),
    Object.assign(element('h2', operation), { id: 'detail-title' }),
    element('p', titleOf(result)),
    element('dl', ...fields.flatMap(([label, value]) => [element('dt', label), element('dd', value)])),
    ...(exchange ? [element('h3', 'Request and response'), ...messages(exchange)] : []),
    ...([exchange, ...controls].some((call) => call?.response?.body) ? [aside('about-bodies', ABOUT_BODIES)] : []),
    ...command(curl),
    ...(curl && readsVariables(curl) ? [aside('about-variables', ABOUT_VARIABLES)] : []),
    ...controls.flatMap((control) => [
      element('h3', `Control: ${control.purpose}`),
      ...messages(control),
      ...command(control.curl),
    ]),
  );
  addCopyButtons(byId('detail'));
}

function aside(kind: string, text: string): HTMLElement {
  return Object.assign(element('p', text), { className: `aside ${kind}` });
}

function messages({ request, response }: Exchange): HTMLElement[] {
  return [
    message(`${request.method} ${request.url}`, request.headers, request.body),
    response
      ? message(`${response.status} ${response.statusText}`, response.headers, response.body)
      : element('p', 'Nothing answered.'),
  ];
}

function message(first: string, headers: Header[], body = ''): HTMLElement {
  const lines = headers.map(([name, value]) => `\n${name}: ${value}`);
  return element('pre', element('b', first), ...lines, body && `\n\n${body.replaceAll('\r\n', '\n')}`);
}

function command(curl: string | undefined): HTMLElement[] {
  return curl ? [Object.assign(element('pre', pasteable(curl)), { className: 'copyable' })] : [];
}
