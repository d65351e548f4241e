import { wordsOf } from '../text/words.ts';

/**
 * By conventional name, what others call it, without case or punctuation. A `maybe` name has other uses too:
 * `size` may be a shoe's, and `after` a date.
 */
const SYNONYMS: Record<string, { sure: string; maybe?: string }> = {
  limit: {
    sure: 'pagesize perpage pagelimit pagelen pagelength maxresults maxitems maxrecords maxpagesize maxcount maxrows itemsperpage resultsperpage top take',
    maybe: 'size count max first rows num',
  },
  offset: {
    sure: 'skip skipcount pageoffset pagenumber pagenum pageno pageindex startindex',
    maybe: 'page start startat from',
  },
  next_cursor: {
    sure: 'cursor pagecursor pagetoken nexttoken nextpagetoken continuationtoken continuation paginationtoken skiptoken startingafter',
    maybe: 'after marker',
  },
  sort: {
    sure: 'orderby sortby sorting sortfield sortfields sortkey sortcolumn ordering sortorder sortdirection sortdir orderdirection',
    maybe: 'order direction dir',
  },
  fields: { sure: 'select selectfields includefields fieldmask readmask fieldlist', maybe: 'projection columns' },
  next: { sure: 'nextpage' },
  previous: { sure: 'prev prevpage previouspage prevcursor previouscursor endingbefore', maybe: 'before' },
};

const NAMES = new Map<string, { name: string; sure: boolean }>(
  Object.entries(SYNONYMS).flatMap(([name, { sure, maybe = '' }]) => [
    ...[wordsOf(name).join(''), ...sure.split(' ')].map((other) => [other, { name, sure: true }] as const),
    ...wordsOf(maybe).map((other) => [other, { name, sure: false }] as const),
  ]),
);

/** The conventional name for what a query parameter is called, which may be that name itself. */
export function conventionFor(name: string): { name: string; sure: boolean } | undefined {
  return NAMES.get(wordsOf(name).join(''));
}
