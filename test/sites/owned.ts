import { collectionPaths, INTEGER, inPath, objectOf, TEXT } from './descriptions.ts';
import { BAD_BODY, NOT_FOUND, reply } from './stack.ts';

// Backends whose records belong to users.

export const NOT_YOURS = reply(403, { error: 'This is not your order.' });
export const refusing = (refusal) => () => refusal;
export const unguarded = (act) => act();

const BODY = objectOf({ title: TEXT });
const isBad = ({ method, json }) => ['POST', 'PUT'].includes(method) && typeof json?.title !== 'string';

function act(store, id, { method, json }) {
  if (method === 'DELETE') return store.delete(id) && reply(204);
  if (method === 'PUT') store.set(id, { ...store.get(id), title: json.title });
  return reply(200, store.get(id));
}

/**
 * Orders, of which the owner and the peer have one each. A guard answers a user who names another's order, and is given
 * what would be done for its owner. `guards` has those that differ, by method.
 */
export function orders({
  guard = refusing(NOT_FOUND),
  guards = {},
  absent = NOT_FOUND,
  listsAll = false,
  without,
  operations,
} = {}) {
  const data = new Map([
    ['11', { id: 11, user: 'owner', title: 'A desk lamp' }],
    ['12', { id: 12, user: 'peer', title: 'Two chairs' }],
  ]);
  let next = 100;
  return {
    data,
    operations,
    paths: collectionPaths('/orders', { body: BODY, without }),
    serve(request) {
      const { method, segments, json, user } = request;
      if (isBad(request)) return BAD_BODY;
      const id = method === 'POST' ? String(next++) : segments[1];
      if (method === 'POST') return reply(201, data.set(id, { id: Number(id), user, title: json.title }).get(id));
      if (!id)
        return reply(
          200,
          [...data.values()].filter((order) => listsAll || order.user === user),
        );
      if (!data.has(id)) return absent;
      const done = () => act(data, id, request);
      return data.get(id).user === user ? done() : (guards[method] ?? guard)(done);
    },
  };
}

/** Folders with files. `checks` says what is compared on a file's address: the folder's `user`, the file's `folder`. */
export function folders(checks = ['user', 'folder']) {
  const data = {
    folders: new Map([
      ['11', { id: 11, user: 'owner', title: 'Tax papers' }],
      ['12', { id: 12, user: 'peer', title: 'Holiday plans' }],
    ]),
    files: new Map([
      ['21', { id: 21, folder: '11', title: 'A receipt' }],
      ['22', { id: 22, folder: '12', title: 'A timetable' }],
    ]),
  };
  let next = 100;
  const onCollection = (store, { method, json }, field, value) => {
    if (method === 'GET')
      return reply(
        200,
        [...store.values()].filter((record) => record[field] === value),
      );
    const record = { id: next++, [field]: value, title: json.title };
    store.set(String(record.id), record);
    return reply(201, record);
  };
  const folder = inPath('folder_id');
  return {
    data,
    paths: {
      ...collectionPaths('/folders', { id: folder, body: BODY, without: ['update'] }),
      ...collectionPaths('/folders/{folder_id}/files', { id: inPath('file_id'), parents: [folder], body: BODY }),
    },
    serve(request) {
      const [, folderId, below, fileId] = request.segments;
      if (isBad(request)) return BAD_BODY;
      if (!folderId) return onCollection(data.folders, request, 'user', request.user);
      const holder = data.folders.get(folderId)?.user;
      if (!holder || (holder !== request.user && (!fileId || checks.includes('user')))) return NOT_FOUND;
      if (!below) return act(data.folders, folderId, request);
      if (!fileId) return onCollection(data.files, request, 'folder', folderId);
      const file = data.files.get(fileId);
      if (!file || (checks.includes('folder') && file.folder !== folderId)) return NOT_FOUND;
      return act(data.files, fileId, request);
    },
  };
}

/** Accounts with fields that the server decides. `writable` says, by method, which of them it takes from a body. */
export function accounts(writable = {}, role = 'member') {
  const data = new Map([['11', { id: 11, title: 'An older account', price: 30, role: 'member' }]]);
  let next = 100;
  const price = { type: 'number', readOnly: true };
  const body = objectOf({ title: TEXT, price }, ['title']);
  const record = objectOf({ id: INTEGER, title: TEXT, price, role: { ...TEXT, enum: ['member', 'admin'] } });
  return {
    data,
    paths: collectionPaths('/accounts', { body, record }),
    serve(request) {
      const { method, segments, json } = request;
      if (isBad(request)) return BAD_BODY;
      const id = method === 'POST' ? String(json.id ?? next++) : segments[1];
      if (!id) return reply(200, [...data.values()]);
      if (method !== 'POST' && !data.has(id)) return NOT_FOUND;
      if (!json) return act(data, id, request);
      const taken = Object.entries(json).filter(([name]) => name === 'title' || writable[method]?.includes(name));
      data.set(id, { id: Number(id), price: 30, role, ...data.get(id), ...Object.fromEntries(taken) });
      // The answer repeats what was sent, so only a read shows what was stored.
      return reply(method === 'POST' ? 201 : 200, { ...data.get(id), ...json });
    },
  };
}
