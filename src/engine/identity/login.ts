import { headerOf } from '../../result/headers.ts';
import type { Header } from '../../result/result.ts';
import { asObject, asText, type Json, tryJson } from '../../text/json.ts';
import { obstacleIn } from '../answers/obstacles.ts';
import { isRedirect } from '../answers/status.ts';
import { type Answer, atGateway, type OutgoingRequest } from '../draft.ts';
import type { Host } from '../host.ts';
import type { ApiMetadata, Login } from '../metadata.ts';
import type { Grant } from '../state.ts';
import { compose } from '../wire/compose.ts';
import { withoutVariables } from '../wire/fill.ts';
import { decoded } from '../wire/url.ts';
import { isSendable, renewalTime } from './grants.ts';

// Signing in at the API itself, as the config's `login` says.

export function loginRequest(host: Host, api: ApiMetadata, { endpoint }: Login, identity: string): OutgoingRequest {
  const draft = { endpoint, caller: atGateway(identity), path: [], ids: [] };
  return compose(host, api, { ...draft, standing: 'allowed', body: 'example' }, [], '');
}

export function readLogin(host: Host, api: ApiMetadata, login: Login, identity: string, answer: Answer): Grant {
  const cookies = cookiesIn(answer);
  const json = tryJson(answer.body);
  // A value may also come in a header or a cookie of that name, as a CSRF token often does.
  const valueAt = (field: string): string | undefined =>
    asText(field.split('.').reduce((node: Json | undefined, key) => asObject(node)[key], json)) ??
    headerOf(answer, field.toLowerCase()) ??
    // A cookie is percent-encoded, and the header that repeats it is not.
    (cookies.has(field) ? decoded(cookies.get(field) ?? '') : undefined);
  const token =
    login.token === undefined ? cookies.get(api.token.name) : valueAt(login.token)?.replace(/^Bearer /i, '');
  const lacking = Object.values(login.headers ?? {}).find((field) => valueAt(field) === undefined);
  // A form's sign-in sends a caller with a wrong password back to itself, with a session for nobody.
  const isSentBack =
    isRedirect(answer) && /[?&](error|fail)|(log|sign)[-_]?in\/?(\?|$)/i.test(headerOf(answer, 'location') ?? '');
  const hasFailed = answer.status >= 400 || isSentBack;
  if (hasFailed || answer.status === 0 || !token || !isSendable(token) || lacking !== undefined) {
    const what = hasFailed ? 'failed' : `gave no ${(token && lacking) || (login.token ?? `cookie ${api.token.name}`)}`;
    const obstacle =
      answer.status === 429
        ? `The API limits sign-ins. Wait, or supply ${identity}_token.`
        : obstacleIn(answer, 'gateway', api.vendor)?.reason;
    return {
      problem: `The sign-in of ${identity} ${what} (${answer.status || 'no answer'}).`,
      remedy:
        obstacle ??
        `Check ${identity}_username and ${identity}_password, and the config's login. It was not tried again.`,
    };
  }
  const headers = Object.entries(login.headers ?? {}).map(([name, field]): Header => [name, valueAt(field) ?? '']);
  // The other cookies belong to a session in a cookie. Beside a token in a header, they could stand in for that token.
  const others = api.token.in === 'cookie' ? [...cookies].filter(([name]) => name !== api.token.name) : [];
  if (others.length > 0) headers.push(['Cookie', others.map((cookie) => cookie.join('=')).join('; ')]);
  return {
    token,
    renewAt: renewalTime(host, token),
    headers: headers.map(([name, value]) => [name, withoutVariables(value)]),
  };
}

function cookiesIn({ headers }: Answer): Map<string, string> {
  const pairs = headers.map(
    ([name, line]) => (/^set-cookie$/i.test(name) && /^\s*([^=;\s]+)=([^;]+)/.exec(line)) || [],
  );
  return new Map(pairs.flatMap(([, name, value]) => (name && value ? [[name, value.trim()]] : [])));
}
