import type { Header, SentRequest } from '../../result/result.ts';
import { asObject, tryJson } from '../../text/json.ts';
import { explainTransportError } from '../answers/obstacles.ts';
import { isRedirect } from '../answers/status.ts';
import type { Answer } from '../draft.ts';
import type { Host } from '../host.ts';
import type { Lookup } from '../settings.ts';
import type { Grant, Session } from '../state.ts';
import { readClaims } from './claims.ts';

// Asking an OAuth issuer for a token.

/** What can stand after an identity's name in a variable. */
export const IDENTITY_VARIABLES = [
  'token',
  'client_id',
  'client_secret',
  'client_assertion',
  'client_certificate',
  'client_certificate_key',
  'client_certificate_passphrase',
  'service_connection',
  'token_url',
  'scope',
  'token_parameters',
  'username',
  'password',
  'refresh_token',
];

const REMEDIES: Record<string, string> = {
  AADSTS501051:
    'The API issues tokens only to clients that hold a role. Assign this client its role; give the no_role client a decoy role that the gateway does not list.',
  AADSTS7000215: "The client secret is wrong. Use the secret's value, not its id.",
  AADSTS7000222: 'The client secret has expired. Create a new one.',
  AADSTS700016: "The tenant has no such client. Check the client's id, and the tenant in token_url.",
  AADSTS700027: "The client does not know this certificate. Upload it to the client's app registration.",
  AADSTS70021: "No federated credential matches the assertion's issuer, subject and audience.",
  AADSTS700211: "No federated credential matches the assertion's issuer. Add one for this CI system to the client.",
  AADSTS700212:
    "No federated credential matches the assertion's audience. It is usually api://AzureADTokenExchange: see assertion_audience.",
  AADSTS700213: "No federated credential matches the assertion's subject.",
  AADSTS700024: 'The assertion has expired. Fetch a new one just before the run.',
  AADSTS500011: 'The tenant has no API with that identifier. Check token_scope.',
  AADSTS70011: 'Set token_scope to <application ID URI>/.default.',
  AADSTS1002012: 'Set token_scope to <application ID URI>/.default.',
  invalid_client: "Check the client's id and secret. If the issuer wants HTTP Basic, set token_auth to basic.",
  invalid_grant: "Check the identity's username and password, or get a new refresh token.",
  invalid_scope: 'Check token_scope.',
  // Auth0 and Keycloak answer a wrong secret with these two.
  access_denied:
    "Check the client's id and secret. If the issuer wants an audience, as Auth0 does, set token_parameters to audience=<the API>.",
  unauthorized_client: "Check the client's id and secret, and that the client is allowed the grant that it uses.",
  unsupported_grant_type: 'Allow this client the grant that it uses.',
};

/** Whether the user meant to supply the identity, completely or not. */
export function isConfigured(identity: string, variable: Lookup): boolean {
  return ['token', 'client_id', 'username', 'refresh_token'].some((name) => variable(`${identity}_${name}`));
}

/** The token request of an identity, or the variables that it lacks. `earlier` is the grant that it renews. */
export function tokenRequest(
  identity: string,
  { variable, base64 }: Pick<Host, 'variable' | 'base64'>,
  earlier?: Session,
): SentRequest | { missing: string } {
  const own = (name: string): string | undefined => variable(`${identity}_${name}`);
  const [id, secret, assertion, username] = ['client_id', 'client_secret', 'client_assertion', 'username'].map(own);
  const refreshToken = own('refresh_token') && (earlier?.refreshToken ?? own('refresh_token'));
  // A user's grant also works with a public client, which has no secret.
  const forUser = username ?? refreshToken;
  const url = own('token_url') ?? variable('token_url');
  if (!id) {
    return {
      missing: forUser
        ? `${identity}_client_id`
        : `${identity}_token, or ${identity}_client_id and ${identity}_client_secret`,
    };
  }
  if (!secret && !assertion && !forUser) return { missing: `${identity}_client_secret` };
  if (username && !own('password')) return { missing: `${identity}_password` };
  if (!url) return { missing: 'token_url' };

  const headers: Header[] = [['Content-Type', 'application/x-www-form-urlencoded']];
  const form: Record<string, string | undefined> = { grant_type: 'client_credentials' };
  if (username) Object.assign(form, { grant_type: 'password', username, password: own('password') });
  else if (refreshToken) Object.assign(form, { grant_type: 'refresh_token', refresh_token: refreshToken });
  form.scope = own('scope') ?? variable('token_scope');
  if (assertion) {
    form.client_id = id;
    form.client_assertion_type = 'urn:ietf:params:oauth:client-assertion-type:jwt-bearer';
    form.client_assertion = assertion;
  } else if (secret && variable('token_auth')?.toLowerCase() === 'basic') {
    headers.push([
      'Authorization',
      `Basic ${base64.encode(`${encodeURIComponent(id)}:${encodeURIComponent(secret)}`)}`,
    ]);
  } else Object.assign(form, { client_id: id, client_secret: secret });

  const ours = Object.entries(form).flatMap(([name, value]) => (value ? `${name}=${encodeURIComponent(value)}` : []));
  const fields = [variable('token_parameters'), own('token_parameters')].reduce(withParameters, ours);
  return { method: 'POST', url, headers, body: fields.join('&') };
}

/** The user's fields replace those of the same name. What the user left unencoded, such as a space, is encoded. */
function withParameters(fields: string[], parameters: string | undefined): string[] {
  const nameOf = (field: string): string => field.replace(/=.*/s, '');
  const given = (parameters?.split(/\s*&\s*/) ?? [])
    .filter(Boolean)
    .map((field) => field.replace(/%(?![\da-f]{2})|[^\w%+=.~-]+/gi, encodeURIComponent));
  return [...fields.filter((field) => !given.map(nameOf).includes(nameOf(field))), ...given];
}

export function readGrant(
  identity: string,
  answer: Answer,
  host: Pick<Host, 'now' | 'base64'>,
  earlier?: Session,
): Grant {
  if (answer.status === 0) {
    const remedy = `${answer.error ? explainTransportError(answer.error) : ''} Check token_url.`.trim();
    return { problem: `The issuer did not answer for ${identity}.`, remedy };
  }
  const {
    access_token: token,
    refresh_token: next,
    expires_in: seconds,
    error,
    error_description: detail,
  } = asObject(tryJson(answer.body));
  if (answer.status === 200 && typeof token === 'string' && isSendable(token)) {
    const refreshToken = typeof next === 'string' ? next : earlier?.refreshToken;
    return { token, renewAt: renewalTime(host, token, Number(seconds)), refreshToken };
  }
  // Only the codes are shown: the issuer's prose may quote a secret.
  const codes = [/AADSTS\d+/.exec(String(detail))?.[0], /^[a-z_]{1,40}$/.exec(String(error ?? ''))?.[0]].filter(
    (code) => code !== undefined,
  );
  // The subject of an assertion is no secret, and the federated credential must match it to the letter.
  const subject = /presented assertion subject '([\w:/@. -]{1,600})'/.exec(String(detail))?.[1];
  return {
    problem: `The issuer gave no token for ${identity} (${[answer.status, ...codes].join(', ')}).${subject ? ` It was shown the subject "${subject}".` : ''}`,
    remedy:
      codes.map((code) => REMEDIES[code]).find((remedy) => typeof remedy === 'string') ??
      (isRedirect(answer)
        ? 'It redirected the request, and no redirect is followed with a secret. Set token_url to its new address.'
        : `Check token_url, and the id and secret of ${identity}'s client.`),
  };
}

/** Five minutes before a token expires, or half-way for one of under ten minutes. */
export function renewalTime({ now, base64 }: Pick<Host, 'now' | 'base64'>, token: string, seconds = 0): number {
  const expires = readClaims(token, base64.decode)?.expires ?? Infinity;
  const left = Math.min(seconds * 1000 || 3_600_000, expires - now());
  // A token that was issued expired is wanted that way.
  return now() + (left > 0 ? left - Math.min(300_000, left / 2) : 3_600_000);
}

/** Whether a token can stand in a header as it is, and cannot name a variable. */
export function isSendable(token: string): boolean {
  return /^[!-z|~]+$/.test(token);
}

/** The variables that start with an identity's name and go on with nothing that gatefive reads, such as `valid_usernme`. */
export function unknownIdentityVariables(names: string[], identities: string[]): string[] {
  const known = new Set(
    identities.flatMap((identity) => [...IDENTITY_VARIABLES, ...names].map((name) => `${identity}_${name}`)),
  );
  return names.filter((name) => !known.has(name) && identities.some((identity) => name.startsWith(`${identity}_`)));
}
