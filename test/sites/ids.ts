import { answers, collectionPaths, INTEGER, inPath, objectOf, TEXT } from './descriptions.ts';
import { hasBadNote, notes } from './notes.ts';
import { BAD_BODY, isWrite, NOT_FOUND, reply } from './stack.ts';

// Backends whose records take some work to find or to create.

/** Answers reads from a table of paths. `described` has the description's paths, whose parameters are all text. */
export function readOnly(described, table) {
  const parametersOf = (path) => [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => inPath(name, TEXT));
  return {
    paths: Object.fromEntries(described.map((path) => [path, { parameters: parametersOf(path), get: answers(200) }])),
    serve({ segments }) {
      const body = table[`/${segments.join('/')}`];
      return body ? reply(200, body) : NOT_FOUND;
    },
  };
}

/** A booking names a record of a list that cannot be added to, unless `creatable`. */
export function bookings(field, listName, { creatable = false } = {}) {
  const data = { [listName]: new Map([['31', { id: 31, title: 'An older one' }]]), bookings: new Map() };
  let next = 100;
  return {
    data,
    paths: {
      ...collectionPaths(`/${listName}`, { body: objectOf({ title: TEXT }), without: creatable ? [] : ['create'] }),
      ...collectionPaths('/bookings', { body: objectOf({ title: TEXT, [field]: INTEGER }) }),
    },
    serve(request) {
      const { method, segments, json } = request;
      const store = data[segments[0]];
      if (hasBadNote(request)) return BAD_BODY;
      if (json && store === data.bookings && !data[listName].has(String(json[field]))) return BAD_BODY;
      const id = method === 'POST' ? String(next++) : segments[1];
      if (!id) return reply(200, [...store.values()]);
      if (method !== 'POST' && !store.has(id)) return NOT_FOUND;
      if (method === 'DELETE') return store.delete(id) && reply(204);
      if (json) store.set(id, { ...json, id: Number(id) });
      return reply(method === 'POST' ? 201 : 200, store.get(id));
    },
  };
}

const header = (name, schema) => [{ name, in: 'header', required: true, schema }];

/** A create whose key was seen before is answered as it was then, or refused if its body differs. */
export function idempotent() {
  const site = notes();
  const earlier = new Map();
  site.paths['/notes'].post.parameters = header('Idempotency-Key', { ...TEXT, example: 'one-key' });
  return {
    ...site,
    serve(request) {
      if (request.method !== 'POST') return site.serve(request);
      const key = request.headers['idempotency-key'];
      if (!key) return BAD_BODY;
      if (!earlier.has(key)) earlier.set(key, { body: request.body, answer: site.serve(request) });
      const { body, answer } = earlier.get(key);
      return body === request.body ? answer : reply(409, { error: 'The key was used for another request.' });
    },
  };
}

/** A change needs the record's current ETag. */
export function versioned({ documented }) {
  const site = notes();
  const etagOf = (id) => `"${Buffer.from(site.data.get(id).title).toString('hex')}"`;
  if (documented)
    for (const method of ['put', 'delete']) site.paths['/notes/{id}'][method].parameters = header('If-Match', TEXT);
  return {
    ...site,
    serve(request) {
      const id = request.segments[1];
      if (!site.data.has(id)) return site.serve(request);
      if (!isWrite(request)) return { ...site.serve(request), headers: { etag: etagOf(id) } };
      const given = request.headers['if-match'];
      if (!given) return reply(428, { error: 'Send If-Match.' });
      return given === etagOf(id) ? site.serve(request) : reply(412, { error: 'The record has changed.' });
    },
  };
}

/** A create is answered 202, and its note shows only after two further calls. `answerFor` gives that 202. */
export function queued(answerFor = (note) => reply(202, note, { location: `notes/${note.id}` })) {
  const site = notes();
  const waiting = new Set();
  site.paths['/notes'].post.responses = answers(202).responses;
  let next = 100;
  return {
    ...site,
    waiting,
    serve(request) {
      for (const job of waiting) {
        if (job.calls++ === 2 && waiting.delete(job)) site.data.set(String(job.note.id), job.note);
      }
      if (request.method !== 'POST' || hasBadNote(request)) return site.serve(request);
      const note = { id: next++, title: request.json.title };
      waiting.add({ note, calls: 0 });
      return answerFor(note);
    },
  };
}
