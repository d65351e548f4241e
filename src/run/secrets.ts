import { createRequire } from 'node:module';
import { bareToken } from '../engine/identity/identities.ts';
import { Masker } from '../result/mask.ts';
import type { Exchange, SentRequest } from '../result/result.ts';
import { curlWriter } from './curl.ts';
import type { RunEnvironment } from './environment.ts';
import { isProvider } from './federation.ts';

const require = createRequire(import.meta.url);

const SECRET_NAME = /(key|secret|token|assertion|passphrase|password)$/i;
const ADDRESS_NAME = /(^|_)(base|backend|token)_url$/;
const SECRET_FIELD =
  /secret|passw|pwd|credential|(sig|signature|auth|key|token|assertion|passphrase|code|verifier|otp|pin)$/i;
const SECRET_COOKIE = /sess|sid|auth|token|key|secret|[cx]srf/i;
/** The last two are what is sent for a required cookie that has no real value. */
const ORDINARY_VALUE = /^(true|false|null|none|deleted|string|example)$/i;
/** A shorter value of a header or a cookie, such as "true", is no secret, and would be masked wherever it stands. */
const SHORTEST_UNNAMED = 8;
/** The same for a query, whose ordinary values, such as dates, are longer. */
const SHORTEST_UNNAMED_FIELD = 16;

/** Every secret of a run, by the name of its variable. */
export class Secrets {
  /** The secrets that a curl command reads from variables, as names by value. */
  readonly #variables = new Map<string, string>();
  readonly #masker = new Masker();
  #curl?: (request: SentRequest) => string;
  /** Whether a response has set a cookie. */
  hasCookies = false;

  constructor(
    { variables, secret, get, foreign }: Pick<RunEnvironment, 'variables' | 'secret' | 'get' | 'foreign'>,
    proxy: string | undefined,
  ) {
    for (const name of variables.keys()) {
      // An assertion's variable may hold only the name of the CI system that is to supply it.
      const namesProvider = name.endsWith('_assertion') && isProvider(get(name));
      if ((secret.has(name) || SECRET_NAME.test(name)) && !namesProvider) this.add(name, bareToken(get(name)));
      if (!/(^|_)token_parameters$/.test(name)) continue;
      for (const [field, value] of new URLSearchParams(get(name))) {
        if (SECRET_FIELD.test(field)) this.#masker.add(name, value);
      }
    }
    for (const [name, value] of foreign ?? []) {
      const isSecret = (secret.has(name) || SECRET_NAME.test(name)) && !isProvider(value);
      if (isSecret && !this.#variables.has(value)) this.#masker.add(name, bareToken(value) ?? value);
    }
    for (const line of get('extra_headers')?.split('\n') ?? []) {
      const [header = '', value = ''] = line.trim().split(/:\s*(.*)/);
      if (value.length < SHORTEST_UNNAMED) continue;
      const name = `header_${asName(header)}`;
      this.add(name, value);
      for (const part of partsOf(value)) if (part.length >= SHORTEST_UNNAMED) this.#masker.add(name, part);
    }
    const { HTTP_PROXY, HTTPS_PROXY, http_proxy, https_proxy } = process.env;
    for (const name of ['ACTIONS_ID_TOKEN_REQUEST_TOKEN', 'SYSTEM_ACCESSTOKEN'])
      this.#masker.add('ci_token', process.env[name] ?? '');
    for (const url of [proxy, HTTP_PROXY, HTTPS_PROXY, http_proxy, https_proxy]) this.#addLogin(url ?? '');
    const addresses = [...[...variables.keys()].map((name) => [name, get(name)]), ...(foreign ?? [])];
    for (const [name = '', url = ''] of addresses) {
      if (!ADDRESS_NAME.test(name)) continue;
      this.#addLogin(url);
      this.#addQuery(name, url);
    }
  }

  #addLogin(url: string): void {
    const [, user = '', password] = /\/\/([^/:]*)(?::([^/]*))?@/.exec(url) ?? [];
    // A user with no password is a token.
    this.add('url_password', password || (user.length >= SHORTEST_UNNAMED ? user : undefined));
  }

  /** Azure hands out addresses that end in their key: `?code=` or `?subscription-key=`. */
  #addQuery(name: string, url: string): void {
    const query = /[?#](.*)/s.exec(url)?.[1] ?? '';
    for (const [field, value] of new URLSearchParams(query.replaceAll('#', '&'))) {
      if (SECRET_FIELD.test(field) || value.length >= SHORTEST_UNNAMED_FIELD) this.#masker.add(`${name}_query`, value);
    }
    // A report shows the API's addresses, where any field may be the key. An issuer's `api-version=1.0` is no secret.
    if (!name.endsWith('token_url')) this.#masker.add(`${name}_query`, query);
  }

  add(name: string, value: string | undefined): void {
    if (!value || this.#variables.has(value)) return;
    this.#variables.set(value, name);
    this.#masker.add(name, value);
    this.#curl = undefined;
  }

  /** Learns the values of the cookies that a call sent or was given. */
  addCookies({ request, response }: Exchange): void {
    for (const [header, list] of request.headers) {
      if (!/^cookie$/i.test(header)) continue;
      for (const [name, value] of secretCookies(list.split(';'), request)) this.add(`cookie_${asName(name)}`, value);
    }
    for (const [header, list] of response?.headers ?? []) {
      if (!/^set-cookie2?$/i.test(header)) continue;
      // Some clients join several cookies with commas.
      for (const [, value] of secretCookies(list.split(/\n|,\s+(?=[^\s;,=]+=)/), request)) {
        this.#masker.add('cookie', value);
        this.hasCookies = true;
      }
    }
  }

  /** The text with `[name]` for each secret, cut after `limit` characters. */
  mask(text: string, limit?: number): string {
    return this.#masker.mask(text, limit);
  }

  /** A command that repeats the request, and holds no secret. */
  curl(request: SentRequest): string {
    this.#curl ??= curlWriter(
      Array.from(this.#variables, ([value, name]) => [name, value]),
      (text) => this.mask(text),
    );
    return this.#curl(request);
  }
}

function asName(text: string): string {
  return text.toLowerCase().replace(/\W/g, '_');
}

/** What a server may echo of a header: the token without its scheme, each `name=value`, and Basic's password. */
function partsOf(value: string): string[] {
  const [, scheme = '', token = ''] = /^([\w-]+)\s+(.+)$/.exec(value) ?? [];
  const password = /^basic$/i.test(scheme) ? Buffer.from(token, 'base64').toString().replace(/^.*?:/, '') : '';
  return [token, password, ...Array.from(value.matchAll(/[\w-]=\s*"?([^\s",;]+)/g), ([, part = '']) => part)];
}

function secretCookies(cookies: string[], { url }: SentRequest): [name: string, value: string][] {
  // It is slow to load, and most runs see no cookie.
  const { parseCookie }: typeof import('undici') = require('undici');
  return cookies.flatMap((cookie): [string, string][] => {
    const { name = '', value: quoted = '' } = parseCookie(cookie) ?? {};
    const value = quoted.replace(/^"(.*)"$/s, '$1');
    if (ORDINARY_VALUE.test(value)) return [];
    if (SECRET_COOKIE.test(name)) return [[name, value]];
    // A cookie such as `return_to` only repeats the address that was asked for.
    const repeatsAddress = url.includes(value) || encodeURIComponent(Buffer.from(url).toString()).includes(value);
    return value.length < SHORTEST_UNNAMED || repeatsAddress ? [] : [[name, value]];
  });
}
