import { invalid, served } from './outcomes.ts';
import { holderOf, mayReach, rowsFor, shown } from './reach.ts';
import { recordSchema } from './resources.ts';
import { INTEGER, listOf, object, parameter, TEXT, UUID } from './schemas.ts';

// Lists, with their filters and pages.

const PAGE_SIZE = 3;
const optional = (name, schema) => parameter(name, 'query', schema, false);
const PAGE = optional('page', { ...INTEGER, minimum: 1, default: 1 });
const startOfPage = ({ page = 1 }) => (Number(page) - 1) * PAGE_SIZE;

/** `answer` gets the page's items, the whole list's length, and where the next page starts, if there is one. */
const PAGINGS = {
  page: {
    parameter: PAGE,
    start: startOfPage,
    schema: (items) => object({ items, total: INTEGER }),
    answer: ({ items, total }) => served(200, { items, total }),
  },
  offset: {
    parameter: optional('offset', { ...INTEGER, minimum: 0 }),
    start: ({ offset = 0 }) => Number(offset),
    schema: (results) => object({ count: INTEGER, next: { ...TEXT, nullable: true }, results }),
    answer: ({ items, total, next, link }) =>
      served(200, { count: total, next: next ? link('offset', next) : null, results: items }),
  },
  cursor: {
    parameter: optional('cursor', TEXT),
    start: ({ cursor }) => (cursor ? Number(Buffer.from(cursor, 'base64url').toString().slice(6)) : 0),
    schema: (items) => object({ items, nextCursor: { ...TEXT, nullable: true } }),
    answer: ({ items, next }) =>
      served(200, { items, nextCursor: next ? Buffer.from(`after:${next}`).toString('base64url') : null }),
  },
  link: {
    parameter: PAGE,
    start: startOfPage,
    schema: (items) => items,
    answer: ({ items, next, link }) =>
      served(200, items, next && { link: `<${link('page', next / PAGE_SIZE + 1)}>; rel="next"` }),
  },
};

function linkTo(call, name, value) {
  const url = new URL(call.url);
  url.searchParams.set(name, value);
  return url.href;
}

function paged(world, call, rows) {
  const show = (row) => shown(world, call, row);
  const paging = PAGINGS[world.traits.paging];
  if (!paging) return served(200, rows.map(show));
  const start = paging.start(call.values);
  if (!(start >= 0)) return invalid(world, paging.parameter.name);
  const end = start + PAGE_SIZE;
  return paging.answer({
    items: rows.slice(start, end).map(show),
    total: rows.length,
    next: end < rows.length ? end : undefined,
    link: (name, value) => linkTo(call, name, value),
  });
}

/** The parameter by which a list can be narrowed to an owner or a parent. */
function filterOf(traits, resource) {
  if (!traits.filters || resource.nested) return undefined;
  const { parent } = resource;
  return parent ? optional(parent.reference, parent.idSchema) : optional('ownerId', UUID);
}

function list(world, call) {
  const { resource, filter } = call.operation;
  if (call.values.filter?.includes('<')) return invalid(world, 'filter');
  const wanted = filter && call.values[filter.name];
  const isWanted = (row) => wanted === (resource.parent ? String(row.parent.fields.id) : holderOf(row).id);
  const rows = rowsFor(world, call, resource).filter((row) => {
    if (row.fields.deletedAt || row.fields.state === 'trash') return false;
    if (resource.nested && call.parent) return row.parent === call.parent;
    if (resource.nested)
      return (
        !row.parent &&
        row.fields[resource.parent.reference] === call.values[resource.parent.parameter] &&
        mayReach(world, call, row)
      );
    if (!wanted) return mayReach(world, call, row, 'list');
    return isWanted(row) && (mayReach(world, call, row, 'list') || mayReach(world, call, row, 'listFilter'));
  });
  return paged(world, call, world.traits.newestFirst ? rows.reverse() : rows);
}

export function listOperation(traits, resource) {
  const paging = PAGINGS[traits.paging];
  const filter = filterOf(traits, resource);
  const placeholder =
    traits.placeholder && optional('filter', { ...TEXT, example: '{"<field>":{"<operator>":"<value>"}}' });
  const items = listOf(recordSchema(resource));
  return {
    kind: 'list',
    method: 'GET',
    path: resource.path,
    summary: `List ${resource.plural}`,
    parameters: [paging?.parameter, filter, placeholder].filter(Boolean),
    shows: paging ? paging.schema(items) : items,
    filter,
    handle: list,
  };
}
