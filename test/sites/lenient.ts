import { answers, collectionPaths, INTEGER, inPath, objectOf, TEXT, takes } from './descriptions.ts';
import { BAD_BODY, NOT_FOUND, reply } from './stack.ts';

// Backends that act on requests which a strict one would reject.

const upTo = (count) => Array.from({ length: count }, (_, index) => index);

/** It reads an id's leading digits, and any other text as 0. */
export function castIds() {
  const data = new Set(upTo(1000));
  return {
    data,
    paths: { '/users/{id}': { delete: { parameters: [inPath('id', TEXT, { example: '17' })], ...answers(204) } } },
    serve: ({ segments: [, id] }) => (data.delete(Number.parseInt(id, 10) || 0) ? reply(204) : NOT_FOUND),
  };
}

/** It stores whatever can be parsed. The body of a reset is never read. */
export function takesAnything() {
  const data = { members: [], profile: { motto: 'Old' }, options: { locked: true }, pages: {}, reset: 0 };
  const write = (method, schema, rest) => ({ [method]: { ...takes(schema, rest), ...answers(200) } });
  return {
    data,
    paths: {
      '/members': write('post', objectOf({ name: TEXT })),
      '/profile': write('patch', objectOf({ motto: TEXT }, [])),
      '/options': write('put', objectOf({ locked: { type: 'boolean' } })),
      '/pages/{slug}': { parameters: [inPath('slug', TEXT)], ...write('put', objectOf({ text: TEXT })) },
      '/reset': write('post', objectOf({ why: TEXT }, []), { required: false }),
    },
    serve({ segments: [store, slug], body, json }) {
      const fields = body ? json : {};
      if (store === 'reset') data.reset++;
      else if (!fields) return BAD_BODY;
      else if (store === 'members') data.members.push(String(fields.name));
      else if (store === 'pages') data.pages[slug] = String(fields.text);
      else data[store] = { ...fields };
      return reply(200, {});
    },
  };
}

/** A create updates the contact that has the same `field`, and answers 201 all the same. The list's page lacks it. */
export function upserts(field = 'phone', schema = { ...TEXT, example: '555-0142' }) {
  const data = new Map([
    ['1', { id: 1, name: 'First', [field]: 'other' }],
    ['2', { id: 2, name: 'Second', [field]: schema.example }],
  ]);
  let next = 50;
  return {
    data,
    paths: collectionPaths('/contacts', { body: objectOf({ name: TEXT, [field]: schema }), without: ['update'] }),
    serve({ method, segments: [, id], json }) {
      if (method === 'POST') {
        if (typeof json?.name !== 'string' || json[field] === undefined) return BAD_BODY;
        const contact = { ...json, id: [...data.values()].find((one) => one[field] === json[field])?.id ?? next++ };
        data.set(String(contact.id), contact);
        return reply(201, contact);
      }
      if (!id) return reply(200, [...data.values()].slice(0, 1));
      if (!data.has(id)) return NOT_FOUND;
      return method === 'DELETE' ? data.delete(id) && reply(204) : reply(200, data.get(id));
    },
  };
}

/** A bulk delete whose filter is dropped where its value is unknown. */
export function dropsFilter(name = 'state', schema = TEXT) {
  const data = { jobs: ['open', 'done', 'done'] };
  const parameters = [{ name, in: 'query', required: true, schema, example: 'done' }];
  return {
    data,
    paths: { '/jobs': { get: answers(200), delete: { parameters, ...answers(204) } } },
    serve({ method, query }) {
      if (method === 'GET') return reply(200, data.jobs);
      const state = query.get(name);
      data.jobs = data.jobs.includes(state) ? data.jobs.filter((job) => job !== state) : [];
      return reply(204);
    },
  };
}

/** The path takes a name. The older teams are named as the next ids will be. */
export function namedLikeIds({ without = [], parameter = 'team' } = {}) {
  const data = new Map(upTo(60).map((index) => [`${index + 61}`, { id: index + 1, name: `${index + 61}` }]));
  let next = 61;
  const [body, record] = [objectOf({ name: TEXT }), objectOf({ id: INTEGER, name: TEXT })];
  return {
    data,
    paths: collectionPaths('/teams', { id: inPath(parameter, TEXT), body, record, without: ['update', ...without] }),
    serve({ method, segments: [, name], json }) {
      if (method === 'POST') {
        if (typeof json?.name !== 'string' || data.has(json.name)) return BAD_BODY;
        data.set(json.name, { id: next++, name: json.name });
        return reply(201, data.get(json.name));
      }
      if (!name) return reply(200, [...data.values()].slice(0, 5));
      if (!data.has(name)) return NOT_FOUND;
      return method === 'DELETE' ? data.delete(name) && reply(204) : reply(200, data.get(name));
    },
  };
}

/** It acts on a call without reading the body that its description requires. */
export function ignoresBody() {
  const data = { sent: 0 };
  return {
    data,
    paths: { '/mailings': { post: { ...takes(objectOf({ subject: TEXT })), ...answers(200) } } },
    serve: () => reply(200, { sent: ++data.sent }),
  };
}
