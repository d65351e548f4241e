import type { Report, ReportedScenario, Result } from '../result/result.ts';
import { markOf } from './mark.ts';
import { type Markup, markup } from './markup.ts';
import { type Row, rowsOf } from './matrix.ts';
import { answerOf } from './wording.ts';

/** Each result's place in the report, by which the page's script finds it. */
export type Places = Map<Result, number>;

const ROLE = /^role:/;

/** Operations by scenarios, and then by roles where those were tested. */
export function* matrices(report: Report, places: Places): Iterable<Markup> {
  const roles = report.scenarios.filter(({ id }) => ROLE.test(id));
  const others = report.scenarios.filter(({ id }) => !ROLE.test(id));
  if (others.length > 0) yield* matrix(report, others, places, false);
  if (roles.length > 0) {
    yield markup`<h2 id="roles">Roles</h2>\n`;
    yield* matrix(report, roles, places, true);
  }
}

function* matrix(report: Report, scenarios: ReportedScenario[], places: Places, ofRoles: boolean): Iterable<Markup> {
  const headings = scenarios.map(
    ({ id, title }) => markup`<th scope="col" title="${title}">${id.replace(ROLE, '')}</th>`,
  );
  yield markup`<div class="matrix card${scenarios.length > 8 && ' dense'}${(ofRoles || scenarios.length > 5) && ' wide'}"><table aria-label="Operations by ${ofRoles ? 'roles' : 'scenarios'}">
<thead><tr><th scope="col">Operation</th>${headings}${ofRoles && markup`<th scope="col">May call it</th>`}</tr></thead>
<tbody>\n`;
  for (const row of rowsOf(report, scenarios)) yield rowOf(row, places, ofRoles);
  yield markup`</tbody></table></div>\n`;
}

function rowOf({ operation: { name, roles }, cells }: Row, places: Places, ofRoles: boolean): Markup {
  const [, method, path = name] = /^(\S+) (.*)$/s.exec(name) ?? [];
  const allowed =
    ofRoles && markup`<td class="allowed" data-label="May call it">${roles?.join(', ') ?? 'not stated'}</td>`;
  // On a narrow screen, a wide matrix has no room for headings, and each cell shows its label.
  const verdicts = cells.map((result) =>
    result
      ? markup`<td data-label="${result.scenario.replace(ROLE, '')}">${cellOf(result, places)}</td>`
      : markup`<td></td>`,
  );
  return markup`<tr><th scope="row"><b>${method}</b> ${path}</th>${verdicts}${allowed}</tr>\n`;
}

function cellOf(result: Result, places: Places): Markup {
  const mark = markOf(result);
  return markup`<button class="mark ${mark}${result.known && ' known'}" data-result="${places.get(result)}" tabindex="-1" aria-label="${result.known && 'known '}${mark}, ${answerOf(result)}">${result.status ?? ''}</button>`;
}
