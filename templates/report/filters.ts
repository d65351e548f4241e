import { fieldsOf } from '../../src/report/findings.ts';
import { fieldList, findingCommands } from '../../src/report/html-finding.ts';
import { markOf } from '../../src/report/mark.ts';
import { tagsIn } from '../../src/report/matrix.ts';
import type { Result, Summary } from '../../src/result/result.ts';
import { summarise } from '../../src/result/summary.ts';
import { counted } from '../../src/text/counting.ts';
import { addCopyButtons } from './copy.ts';
import { byId, cellsIn, data, resultOf } from './data.ts';
import { resetTabStops } from './keys.ts';
import { changeView, currentView, type View } from './view.ts';

const toggles = [...document.querySelectorAll<HTMLElement>('[data-verdict]')];
const tagList = byId<HTMLSelectElement>('tag');
const search = byId<HTMLInputElement>('text');
const withCells = (selector: string) =>
  Array.from(document.querySelectorAll<HTMLElement>(selector), (box) => ({ box, cells: cellsIn(box) }));
const [rows, findings] = [withCells('tbody tr'), withCells('.finding')];
const tagsOf = new Map(data.operations.map(({ name, tags }) => [name, tags]));
const tagChoices = ['', ...tagsIn(data.operations)];
const methods = new Set(data.operations.map(({ name }) => name.split(' ', 1)[0]?.toLowerCase()));
/** The filters in force. With 58,000 cells, filtering again would add about 170 ms to the 20 that opening a check takes. */
let applied: string | undefined;

const verdictOf = ({ dataset }: HTMLElement): keyof Summary => dataset.verdict as keyof Summary;
const pressedIn = ({ verdicts }: View): string[] =>
  toggles.map(verdictOf).filter((one) => verdicts.split(',').includes(one));

export function startFilters(): void {
  for (const toggle of toggles) {
    toggle.addEventListener('click', () => {
      const [pressed, own] = [pressedIn(currentView()), verdictOf(toggle)];
      changeView({
        verdicts: (pressed.includes(own) ? pressed.filter((one) => one !== own) : [...pressed, own]).join(),
      });
    });
  }
  tagList.addEventListener('change', () => changeView({ tag: tagChoices[tagList.selectedIndex] }));
  // What is typed in one go is one step for Back.
  let typing = false;
  const endTyping = (): void => {
    typing = false;
  };
  search.addEventListener('input', () => {
    changeView({ text: search.value }, typing && search.value !== '');
    typing = search.value !== '';
  });
  search.addEventListener('blur', endTyping);
  addEventListener('hashchange', endTyping);
  byId('clear').addEventListener('click', () => {
    clearFilters();
    // The button has gone, and the keyboard's place with it.
    tagList.focus();
  });
}

export function clearFilters(): void {
  changeView({ verdicts: '', tag: '', text: '' });
}

export function applyFilters(view: View): void {
  const verdicts = pressedIn(view);
  // A link may come from another run, and name a tag that this one lacks.
  const tag = tagChoices.includes(view.tag) ? view.tag : '';
  const filters = JSON.stringify([verdicts, tag, view.text]);
  if (filters === applied) return;
  applied = filters;
  const words = view.text.toLowerCase().split(/\s+/).filter(Boolean);
  const found = data.results.filter((result) => {
    const tags = tagsOf.get(result.operation) ?? [];
    const operation = result.operation.toLowerCase();
    const text = [operation, result.scenario, ...tags, result.finding?.title].join(' ').toLowerCase();
    // "delete" means the operation, and not the column of a role such as Users.Delete.All.
    const has = (word: string): boolean => (methods.has(word) ? operation : text).includes(word);
    return (!tag || tags.includes(tag)) && words.every(has);
  });
  const hasVerdict = (result: Result): boolean =>
    verdicts.includes(result.verdict) || verdicts.includes(markOf(result));
  const matching = verdicts.length > 0 ? found.filter(hasVerdict) : found;
  const filtered = verdicts.length > 0 || tag !== '' || words.length > 0;

  tagList.selectedIndex = tagChoices.indexOf(tag);
  if (search.value !== view.text) search.value = view.text;
  showCounts(summarise(found), verdicts);
  showOnly(new Set(matching), filtered);
  const operations = new Set(matching.map(({ operation }) => operation)).size;
  byId('shown').textContent = filtered
    ? `${operations} of ${counted(data.operations.length, 'operation')}`
    : 'Select a cell for its request and response.';
  byId('shown').classList.toggle('hint', !filtered);
  byId('clear').hidden = !filtered;
  resetTabStops();
}

/** Each count is what pressing it would show, so it follows the other two filters. */
function showCounts(summary: Summary, pressed: string[]): void {
  for (const toggle of toggles) {
    const count = summary[verdictOf(toggle)];
    toggle.querySelector('b')?.replaceChildren(String(count));
    toggle.classList.toggle('zero', count === 0);
    toggle.setAttribute('aria-pressed', String(pressed.includes(verdictOf(toggle))));
  }
}

/** Hides the rows and findings in which nothing matches. In the other rows, what does not match is dimmed. */
function showOnly(matching: Set<Result | undefined>, filtered: boolean): void {
  const matches = (cell: HTMLElement): boolean => matching.has(resultOf(cell));
  for (const { box, cells } of rows) {
    box.hidden = filtered && !cells.some(matches);
    if (!box.hidden) for (const cell of cells) cell.classList.toggle('dimmed', !matches(cell));
  }
  for (const { box, cells } of findings) {
    for (const cell of cells) cell.hidden = !matches(cell);
    const results = cells.filter(matches).flatMap((cell) => resultOf(cell) ?? []);
    box.hidden = results.length === 0;
    if (!box.hidden) narrowFinding(box, results);
  }
  const count = findings.filter(({ box }) => !box.hidden).length;
  const total = counted(findings.length, 'finding');
  document
    .querySelector('nav [href="#findings"]')
    ?.replaceChildren(count < findings.length ? `${count} of ${total}` : total);
}

/** Makes a finding's fields and commands those of the results that it still lists. */
function narrowFinding(box: HTMLElement, results: Result[]): void {
  const operations = new Set(results.map(({ operation }) => operation)).size;
  box.querySelector('summary')?.replaceChildren(counted(operations, 'operation'));
  const parts = { '.fields': fieldList(fieldsOf(data, results)), '.commands': findingCommands(results) };
  for (const [selector, { source }] of Object.entries(parts)) {
    // This is the markup that the page was written with, in which every text is escaped.
    const part = box.querySelector(selector) as HTMLElement;
    part.innerHTML = source;
    addCopyButtons(part);
  }
}
