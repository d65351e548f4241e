import type { Answer, OutgoingRequest } from '../engine/draft.ts';
import { WRONG_KEY } from '../engine/wire/compose.ts';
import { asObject, type JsonObject, tryJson } from '../text/json.ts';

// A sound API in memory, which takes any path. A dry run has the engine call it, to see what a run would send.

/** Its ids are easy to find in an address, and to show as what they stand for. */
export const EXISTING_ID = '70707070';
export const OWN_ID = /7171\d{4,}/;
/** The starts of the planner's made-up ids. */
export const MADE_UP_ID = /2147483629|9007197107|98765431/;

export function standInToken(identity: string): string {
  return `stand-in.${Buffer.from(identity).toString('hex')}.token`;
}

export function identityIn({ headers }: Pick<OutgoingRequest, 'headers'>): string | undefined {
  const hex = /\.([\da-f]+)\.\w*(;|,|$)/.exec(headers.map(([, value]) => value).join())?.[1];
  return hex && Buffer.from(hex, 'hex').toString();
}

/** With `rejectsCreates`, it shows what a run falls back to when it can make no record. */
export function pretendApi(rejectsCreates: boolean): (request: OutgoingRequest) => Answer {
  const records = new Map<string, JsonObject>();
  let count = 0;
  const answer = (status: number, body: unknown = {}): Answer => ({
    status,
    statusText: '',
    headers: [],
    body: JSON.stringify(body),
  });
  return (request) => {
    const { method, url, body = '' } = request;
    const path = url.replace(/^\w+:\/\/[^/]*|\/?(\?.*)?$/g, '');
    const identity = identityIn(request) ?? '';
    const isRefused =
      !/^(valid|owner|peer|outsider|role_.*)$/.test(identity) || JSON.stringify(request).includes(WRONG_KEY);
    if (isRefused) return answer(identity === 'pentest' ? 403 : 401);
    if (/on purpose/.test(body) || body === '[]') return answer(400);
    const record = records.get(path);
    const isTagged = /gfv\w{5}/.test(path.replace(/.*\//, ''));
    const isAbsent = MADE_UP_ID.test(path) || (!record && (isTagged || OWN_ID.test(path.replace(/.*\//, ''))));
    const sent = asObject([tryJson(body)].flat()[0] ?? { text: body });
    if (isTagged && !record && /^(PUT|POST)$/.test(method)) return answer(201, records.set(path, sent).get(path));
    if (isAbsent) return answer(404);
    if (method === 'DELETE') return answer(200, { deleted: records.delete(path) });
    if (method === 'GET' || method === 'HEAD') {
      const children = [...records]
        .filter(([address]) => address.replace(/\/[^/]*$/, '') === path)
        .map(([, one]) => one);
      const existing = { id: Number(EXISTING_ID) };
      return answer(200, record ?? (path.endsWith(EXISTING_ID) ? existing : [existing, ...children]));
    }
    if (record) return answer(200, Object.assign(record, sent, { id: record.id }));
    if (rejectsCreates) return answer(422);
    const created = { ...sent, id: Number(`7171${String(++count).padStart(4, '0')}`) };
    records.set(`${path}/${created.id}`, created);
    return answer(201, created);
  };
}
