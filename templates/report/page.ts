import { addCopyButtons } from './copy.ts';
import { resultOf } from './data.ts';
import { showDetail, startDetail } from './detail.ts';
import { applyFilters, startFilters } from './filters.ts';
import { startKeys } from './keys.ts';
import { changeView, checkName, onView } from './view.ts';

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
  if (result) changeView({ check: checkName(result) });
});

// Following the link itself would replace the view that the address holds.
for (const link of document.querySelectorAll<HTMLAnchorElement>('nav a')) {
  link.addEventListener('click', (event) => {
    event.preventDefault();
    document.querySelector(link.hash)?.scrollIntoView();
  });
}

// Paper cannot be unfolded.
addEventListener('beforeprint', () => {
  const folded = [...document.querySelectorAll<HTMLDetailsElement>('details:not([open])')];
  const unfold = (open: boolean): void => {
    for (const details of folded) details.open = open;
  };
  unfold(true);
  addEventListener('afterprint', () => unfold(false), { once: true });
});
