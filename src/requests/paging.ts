import type { Api } from '../description/api.ts';
import type { Endpoint, OperationMetadata } from '../engine/metadata.ts';
import { wordsOf } from './names.ts';
import type { Chosen } from './parameters.ts';
import { satisfies } from './schema/satisfies.ts';
import { queryName } from './wire/styles.ts';

const PAGE = /^(page|page (number|num|no|index)|p|current( page)?)$/;
const OFFSET = /^(offset|skip( count)?|start|start (index|at)|page offset)$/;
const CURSOR =
  /\b(cursor|page token|next token|continuation( token)?|skip ?token|marker)$|^(after|next|starting after)$/;
const SIZE = /^(limit|per page|page (size|limit)|size|top|take|max (results|items|result count))$/;
const SEARCH = /^(q|query|search|term|search term|keywords?|text)$/;

/** The query parameters with which a list's further pages are asked for. */
export function pagingOf(api: Api, chosen: Chosen[]): Endpoint['paging'] {
  const [page, offset, cursor, size] = [PAGE, OFFSET, CURSOR, SIZE].map((words) => named(chosen, words));
  const largest = size && [100, 50, 25].find((count) => satisfies(api, size.shape, count));
  if (!page && !offset && !cursor && !largest) return undefined;
  const nameOf = (entry: Chosen | undefined): string | undefined => entry && queryName(entry.parameter.name);
  return {
    page: nameOf(page),
    offset: nameOf(offset),
    cursor: nameOf(cursor),
    size: size && largest ? { name: queryName(size.parameter.name), value: String(largest) } : undefined,
  };
}

/** The query parameter that takes a text to search for, and whether a read can do without one. */
export function searchOf(chosen: Chosen[], path: string): OperationMetadata['search'] {
  const { name, required } = named(chosen, SEARCH)?.parameter ?? {};
  return name === undefined
    ? undefined
    : { name: queryName(name), optional: !(required || /search/i.test(path)) || undefined };
}

function named(chosen: Chosen[], words: RegExp): Chosen | undefined {
  return chosen.find(
    ({ parameter, configured }) => parameter.in === 'query' && !configured && words.test(wordsOf(parameter.name)),
  );
}
