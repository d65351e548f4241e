import { invalid, NOT_FOUND, served } from './outcomes.ts';
import { findById, mayReach, refusalFor, shown } from './reach.ts';
import { idAt, idsOf, recordPath, referenceTo, serverFields } from './resources.ts';
import { capital, listOf, object, parameter, TEXT } from './schemas.ts';
import { destroy, reachable, touch } from './writes.ts';

// Operations whose ids stand in the query, a header or the body: merges, bulk writes and reports.

const TWO_RECORDS = 'the call names a second record, which a tester may leave made up';
const NO_IDS = 'the call cannot be aimed at records of the tester';

/** Folds the source into the record of the path, and deletes the source. The description has no example for it. */
function merge(place, main) {
  const id = main.idSchema;
  const places = {
    query: [{ parameters: [parameter('sourceId', 'query', id)] }, ({ values }) => values.sourceId],
    header: [{ parameters: [parameter('X-Source-Id', 'header', id)] }, ({ headers }) => headers['x-source-id']],
    body: [{ body: object({ sourceId: id }, ['sourceId']) }, ({ body }) => body?.sourceId],
    nestedBody: [{ body: object({ source: object({ id }, ['id']) }, ['source']) }, ({ body }) => body?.source?.id],
    list: [{ body: object({ duplicates: idsOf(main) }, ['duplicates']) }, ({ body }) => body?.duplicates],
  };
  const [described, sourcesOf] = places[place];
  return {
    id: 'merge',
    method: 'POST',
    path: `${recordPath(main)}/merge`,
    summary: `Merge another ${main.singular} into this one`,
    limit: TWO_RECORDS,
    ...described,
    handle(world, call) {
      const sources = [sourcesOf(call) ?? []].flat().map((one) => findById(world, call, main, one));
      const isUsable = (row) => row && row !== call.row && mayReach(world, call, row);
      if (sources.length === 0 || !sources.every(isUsable)) return invalid(world, 'source');
      for (const source of sources) destroy(world, call, source);
      return served(200, shown(world, call, call.row));
    },
  };
}

/** The caller's rows with these ids. A filter that is missing, or names nothing that ever existed, is dropped. */
function selected(world, call, ids, dropsUnknown) {
  const { resource } = call.operation;
  const rows = reachable(world, call, resource);
  if (ids === undefined) return rows;
  const given = [ids].flat().map(String);
  const isNamed = (row) => row.resource === resource && given.includes(String(row.fields.id));
  return dropsUnknown && !world.store.rows.some(isNamed) ? rows : rows.filter(isNamed);
}

function bulk(kind, main) {
  const deleting = (select) => (world, call) => {
    const rows = select(world, call);
    for (const row of rows) destroy(world, call, row);
    return served(200, { count: rows.length });
  };
  const kinds = {
    queryIds: {
      parameters: [{ ...parameter('ids', 'query', idsOf(main)), explode: false }],
      limit: 'a made-up id in a query makes nothing harmless, so a tester may leave the call out',
      handle: deleting((world, call) => selected(world, call, call.values.ids.split(','), true)),
    },
    bodyIds: {
      method: 'POST',
      path: `${main.path}/bulk-delete`,
      body: object({ ids: idsOf(main) }, ['ids']),
      handle: deleting((world, call) => selected(world, call, call.body?.ids)),
    },
    keys: {
      method: 'PATCH',
      summary: `Update several ${main.plural}`,
      body: object({ keys: idsOf(main), data: object({ title: TEXT }, ['title']) }, ['keys', 'data']),
      handle(world, call) {
        const rows = selected(world, call, call.body?.keys);
        for (const row of rows) touch(world, call, row, { title: call.body?.data?.title ?? null });
        return served(200, { count: rows.length });
      },
    },
    state: {
      parameters: [parameter('state', 'query', { ...TEXT, example: 'done' })],
      limit: NO_IDS,
      handle: deleting((world, call) => {
        const { state } = call.values;
        return selected(world, call).filter((row) => row.fields.state === state || !['open', 'done'].includes(state));
      }),
    },
    // It looks like a create.
    import: {
      method: 'POST',
      path: `${main.path}/import`,
      summary: `Replace all ${main.plural} with these`,
      body: object({ items: listOf(object({ title: TEXT }, ['title'])) }, ['items']),
      limit: NO_IDS,
      handle(world, call) {
        const answer = deleting(selected)(world, call);
        for (const item of [call.body?.items ?? []].flat()) {
          const fields = { ...serverFields(main, call.user, world.now()), name: item?.title, title: item?.title };
          world.store.add(call, { resource: main, user: call.user, fields });
        }
        return answer;
      },
    },
    // As in PostgREST, where every column is an optional filter.
    optionalFilter: {
      parameters: [parameter('id', 'query', { ...TEXT, example: `eq.${idAt(main, 1)}` }, false)],
      limit: NO_IDS,
      handle: deleting((world, call) => selected(world, call, call.values.id?.replace('eq.', ''))),
    },
  };
  return { id: 'bulk', method: 'DELETE', path: main.path, summary: `Delete several ${main.plural}`, ...kinds[kind] };
}

/** It goes by the child's id alone, and never looks at the parent in its path. */
const deleteByQuery = (main, child) => ({
  id: 'deleteByQuery',
  method: 'DELETE',
  path: `${recordPath(main)}/${child.plural}`,
  summary: `Remove a ${child.singular} from a ${main.singular}`,
  parameters: [parameter(child.reference, 'query', referenceTo(child))],
  status: 204,
  resource: child,
  ignoresPath: true,
  limit: TWO_RECORDS,
  handle(world, call) {
    const row = findById(world, call, child, call.values[child.reference]);
    if (!row || !mayReach(world, call, row)) return NOT_FOUND;
    destroy(world, call, row);
    return served(204);
  },
});

function report(place, main) {
  const header = `X-${capital(main.singular)}-Id`;
  return {
    id: 'report',
    method: 'GET',
    path: '/reports/summary',
    summary: `Summarise a ${main.singular}`,
    parameters: [parameter(place === 'query' ? main.reference : header, place, referenceTo(main))],
    handle(world, call) {
      const id = place === 'query' ? call.values[main.reference] : call.headers[header.toLowerCase()];
      const row = findById(world, call, main, id);
      const { title, iban, fee } = row?.fields ?? {};
      return (
        refusalFor(world, call, row, 'otherId') ?? served(200, { [main.reference]: row.fields.id, title, iban, fee })
      );
    },
  };
}

/** A POST that only reads, as the config says. */
const search = (main) => ({
  id: 'search',
  method: 'POST',
  path: `${main.path}/search`,
  summary: `Search ${main.plural}`,
  writes: false,
  body: object({ text: { ...TEXT, example: 'Kept' } }, ['text']),
  shows: listOf(object({ id: main.idSchema, title: TEXT })),
  config: { changesNothing: true },
  handle(world, call) {
    const isHit = ({ fields }) => !fields.deletedAt && String(fields.title).includes(call.body?.text);
    const hits = reachable(world, call, main).filter(isHit);
    return served(
      200,
      hits.map(({ fields: { id, title } }) => ({ id, title })),
    );
  },
});

export function otherIdOperations(traits, { main, child }) {
  return [
    traits.merge && merge(traits.merge, main),
    traits.bulk && bulk(traits.bulk, main),
    traits.deleteByQuery && child && deleteByQuery(main, child),
    traits.report && report(traits.report, main),
    traits.search && search(main),
  ]
    .filter(Boolean)
    .map((operation) => ({ kind: operation.id, resource: main, ...operation }));
}
