import { bareToken } from '../engine/prepare/tokens.ts';
import { Masker } from '../result/mask.ts';
import type { Exchange, SentRequest } from '../result/result.ts';
import { curlWriter } from './curl.ts';
import type { RunEnvironment } from './environment.ts';
import { isProvider } from './federation.ts';

const SECRET_NAME = /(key|secret|token|assertion|passphrase|password)$/i;
const SECRET_FIELD = /secret|passw|pwd|credential|(key|token|assertion|passphrase|code|verifier|otp|pin)$/i;
const SECRET_COOKIE = /sess|sid|auth|token|key|secret|[cx]srf/i;
/** The last two are what is sent for a required cookie that has no real value. */
const ORDINARY_VALUE = /^(true|false|null|none|deleted|string|example)$/i;
/** A shorter value of a header or a cookie, such as "true", is no secret, and would be masked wherever it stands. */
const SHORTEST_UNNAMED = 8;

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
    const targets = ['base_url', 'backend_url', 'token_url'].map((name) => get(name));
    for (const url of [...targets, proxy, HTTP_PROXY, HTTPS_PROXY, http_proxy, https_proxy]) {
      this.add('url_password', /\/\/[^/:]*:([^/]*)@/.exec(url ?? '')?.[1]);
    }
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
      // Some clients join several cookies with commas. What follows a semicolon is an attribute.
      const pairs = list.split(/\n|,\s+(?=[^\s;,=]+=)/).map((cookie) => cookie.replace(/;.*/, ''));
      for (const [, value] of secretCookies(pairs, request)) {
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

function secretCookies(pairs: string[], { url }: SentRequest): [name: string, value: string][] {
  return pairs.flatMap((pair): [string, string][] => {
    const [, name = '', value = ''] = /^\s*(?:([^=]*)=)?\s*"?(.*?)"?\s*$/s.exec(pair) ?? [];
    if (ORDINARY_VALUE.test(value)) return [];
    if (SECRET_COOKIE.test(name)) return [[name, value]];
    // A cookie such as `return_to` only repeats the address that was asked for.
    const repeatsAddress = url.includes(value) || encodeURIComponent(Buffer.from(url).toString()).includes(value);
    return value.length < SHORTEST_UNNAMED || repeatsAddress ? [] : [[name, value]];
  });
}
