import type { Report, ReportedScenario, Result } from '../result/result.ts';
import { markOf } from './mark.ts';
import { type Markup, markup } from './markup.ts';
import { isRole, type Row, rowsOf } from './matrix.ts';
import { answerOf } from './wording.ts';

/** Each result's place in the report, by which the page's script finds it. */
export type Places = Map<Result, number>;

/** The most columns that fit beside the operation: with a status in each cell, and with only a sign. */
const MOST_COLUMNS = { plain: 6, dense: 30, denseOfRoles: 22 };
/** On a phone, the most columns that fit under one line of headings. */
const MOST_ON_A_PHONE = 5;

/**
 * Operations by scenarios, and then by roles where those were tested. No matrix scrolls sideways, which would hide
 * failures and names: what does not fit goes into a further one.
 */
export function* matrices(report: Report, places: Places): Iterable<Markup> {
  const used = new Set(report.results.map(({ scenario }) => scenario));
  const columns = report.scenarios.filter(({ id }) => used.has(id));
  const [roles, others] = [columns.filter(isRole), columns.filter((scenario) => !isRole(scenario))];
  for (const part of split(others, MOST_COLUMNS.dense)) yield* matrix(report, part, places, false);
  if (roles.length > 0) yield markup`<h2 id="roles">Roles</h2>\n`;
  for (const part of split(roles, MOST_COLUMNS.denseOfRoles)) yield* matrix(report, part, places, true);
}

/** As few parts as will do, of about the same size. */
function split<Item>(items: Item[], most: number): Item[][] {
  const count = Math.ceil(items.length / most);
  const size = Math.ceil(items.length / count);
  return Array.from({ length: count }, (_, index) => items.slice(index * size, (index + 1) * size));
}

function* matrix(report: Report, scenarios: ReportedScenario[], places: Places, ofRoles: boolean): Iterable<Markup> {
  const labels = scenarios.map(({ id }) => (ofRoles ? id.slice('role:'.length) : id));
  const headings = scenarios.map(
    ({ id, title, proves = title }, index) =>
      markup`<th scope="col" title="${id}: ${proves}"><span>${labels[index]}</span></th>`,
  );
  const dense = scenarios.length + Number(ofRoles) > MOST_COLUMNS.plain;
  const wide = ofRoles || scenarios.length > MOST_ON_A_PHONE;
  yield markup`<div class="matrix card${dense && ' dense'}${wide && ' wide'}"><table aria-label="Operations by ${ofRoles ? 'roles' : 'scenarios'}">
<thead><tr><th scope="col">Operation</th>${headings}${ofRoles && markup`<th scope="col" class="allowed">May call it</th>`}</tr></thead>
<tbody>\n`;
  for (const row of rowsOf(report, scenarios)) yield rowOf(row, labels, places, ofRoles);
  yield markup`</tbody></table></div>\n`;
}

function rowOf({ operation: { name, roles }, cells }: Row, labels: string[], places: Places, ofRoles: boolean): Markup {
  const [, method, path = name] = /^(\S+) (.*)$/s.exec(name) ?? [];
  const allowed =
    ofRoles && markup`<td class="allowed" data-label="May call it">${roles?.join(', ') ?? 'not stated'}</td>`;
  // On a narrow screen, a wide matrix has no room for headings, and cells show their labels.
  const verdicts = cells.map((result, index) =>
    result ? markup`<td data-label="${labels[index]}">${cellOf(result, places)}</td>` : markup`<td></td>`,
  );
  return markup`<tr><th scope="row"><b>${method}</b> ${path}</th>${verdicts}${allowed}</tr>\n`;
}

function cellOf(result: Result, places: Places): Markup {
  const mark = markOf(result);
  return markup`<button class="mark ${mark}${result.known && ' known'}" data-result="${places.get(result)}" tabindex="-1" aria-label="${result.known && 'known '}${mark}, ${answerOf(result)}">${result.status ?? ''}</button>`;
}
