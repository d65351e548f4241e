import { collectionPaths, objectOf, TEXT } from './descriptions.ts';
import { BAD_BODY, NOT_FOUND, reply } from './stack.ts';

export const hasBadNote = ({ method, json }) => ['POST', 'PUT'].includes(method) && typeof json?.title !== 'string';

/** A strict store with one note. `changes` replaces parts of the site. */
export function notes(changes = {}) {
  const data = new Map([['7', { id: 7, title: 'An older note' }]]);
  let next = 100;
  return {
    data,
    paths: collectionPaths('/notes', { body: objectOf({ title: TEXT }) }),
    serve(request) {
      const { method, segments, json } = request;
      if (hasBadNote(request)) return BAD_BODY;
      const id = method === 'POST' ? String(next++) : segments[1];
      if (!id) return reply(200, [...data.values()]);
      if (method !== 'POST' && !data.has(id)) return NOT_FOUND;
      if (method === 'DELETE') return data.delete(id) && reply(204);
      if (method !== 'GET') data.set(id, { id: Number(id), title: json.title });
      return reply(method === 'POST' ? 201 : 200, data.get(id));
    },
    ...changes,
  };
}
