import { addCopyButtons } from './copy.ts';
import { byId, resultOf } from './data.ts';
import { showDetail, startDetail } from './detail.ts';
import { applyFilters, clearFilters, startFilters } from './filters.ts';
import { startKeys } from './keys.ts';
import { onView, openCheck } from './view.ts';

startKeys();
startFilters();
startDetail();
addCopyButtons(document.body);
onView((view) => {
  applyFilters(view);
  showDetail(view);
});

// The second click of a double click would undo the first, or land on whatever the first one revealed.
document.addEventListener(
  'click',
  (event) => {
    if (event.detail < 2 || !(event.target as Element).closest('a, button, summary')) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

document.addEventListener('click', ({ target }) => {
  const result = resultOf((target as Element).closest('[data-result]'));
  if (result) openCheck(result);
});

// Following such a link would replace the view that the address holds.
for (const link of document.querySelectorAll<HTMLAnchorElement>('a[href^="#"]')) {
  link.addEventListener('click', (event) => {
    event.preventDefault();
    const target = byId(link.hash.slice(1));
    if (target.hidden) clearFilters();
    target.focus({ preventScroll: true });
    target.scrollIntoView();
  });
}

// A dense matrix has room for neither a cell's status nor a level heading, so the pointer tells both.
document.addEventListener('mouseover', ({ target }) => {
  const cell = (target as Element).closest<HTMLElement>('td [data-result]');
  if (cell) cell.title = `${resultOf(cell)?.scenario}: ${cell.getAttribute('aria-label')}`;
});

// Paper cannot be unfolded.
addEventListener('beforeprint', () => {
  const folded = [...document.querySelectorAll<HTMLDetailsElement>('details:not([open])')];
  const unfold = (open: boolean): void => {
    for (const details of folded) details.open = open;
  };
  unfold(true);
  addEventListener('afterprint', () => unfold(false), { once: true });
});
