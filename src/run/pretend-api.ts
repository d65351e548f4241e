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
    // Records are kept by id alone, since the backend may have another path for them than the gateway.
    const id = path.replace(/.*\//, '');
    const record = records.get(id);
    const isTagged = /gfv\w{5}/.test(id);
    const sent = asObject([tryJson(body)].flat()[0] ?? { text: body });
    if (isTagged && !record && /^(PUT|POST)$/.test(method)) return answer(201, records.set(id, sent).get(id));
    if (MADE_UP_ID.test(path) || (!record && (isTagged || OWN_ID.test(id)))) return answer(404);
    if (method === 'DELETE') return answer(200, { deleted: records.delete(id) });
    if (method === 'GET' || method === 'HEAD') {
      const existing = { id: Number(EXISTING_ID) };
      return answer(200, record ?? (id === EXISTING_ID ? existing : [existing, ...records.values()]));
    }
    if (record) return answer(200, Object.assign(record, sent, { id: record.id }));
    if (rejectsCreates) return answer(422);
    const created = { ...sent, id: Number(`7171${String(++count).padStart(4, '0')}`) };
    records.set(String(created.id), created);
    return answer(201, created);
  };
}
