import type { Config } from '../config/schema.ts';
import type { Api } from '../description/api.ts';
import { signInOf } from '../description/sign-in.ts';
import type { ApiMetadata, TokenPlace } from '../engine/metadata.ts';
import { GatefiveError } from '../errors.ts';
import type { Setting } from '../result/result.ts';
import { isKeyOptional, keyPlacesOf } from './keys.ts';
import { loginOf } from './login.ts';
import { ownChecksOf } from './own-checks.ts';
import { readableRoles } from './roles.ts';

/** What the engine is told of the whole API. `matrix` are the columns of the role matrix. */
export function apiMetadata(api: Api, config: Config, matrix: string[]): ApiMetadata {
  const { accepted, pentest, claim, names } = readableRoles(config);
  const keys = keyPlacesOf(api, config);
  const token = tokenPlaceOf(config);
  const offered = config.token && config.login ? {} : signInOf(api);
  // Through JSON, so that what is undefined is left out.
  const signIn: Setting = JSON.parse(
    JSON.stringify({
      token: config.token ? undefined : offered.token,
      login: config.login ? undefined : offered.login,
    }),
  );
  return {
    keys,
    otherKeyHeaders: api.keys.passedOver,
    keyOptional: isKeyOptional(api, config) || undefined,
    vendor: config.gateway?.vendor,
    message: config.gateway?.message,
    roles: {
      accepted,
      pentest,
      claims: claim === undefined ? undefined : [claim].flat(),
      names: names && Object.fromEntries(Object.entries(names).map(([name, held]) => [held, name])),
      matrix: matrix.length > 0 ? matrix : undefined,
    },
    token,
    login: loginOf(api, config, credentialNames(api, { keys, token }, config)),
    signIn: Object.keys(signIn).length > 0 ? signIn : undefined,
    identityHeaders: config.gateway?.identityHeaders,
    checks: ownChecksOf(config),
  };
}

function tokenPlaceOf({ token = {}, file }: Config): TokenPlace {
  const { cookie, header = 'Authorization' } = token;
  if (cookie && token.header)
    throw new GatefiveError('config', 'a token has one place', {
      file,
      place: 'token',
      remedy: 'Give either cookie or header.',
    });
  const prefix = token.prefix ?? (!cookie && /^authorization$/i.test(header) ? 'Bearer ' : '');
  // YAML drops the space after a scheme such as Token unless it is quoted, and no scheme can do without it.
  return {
    in: cookie ? 'cookie' : 'header',
    name: cookie ?? header,
    prefix: !cookie && /^[a-z]+$/i.test(prefix) ? `${prefix} ` : prefix,
  };
}

/** The lower-case names of the headers, cookies and query parameters that the scenarios set themselves. */
export function credentialNames(
  api: Api,
  { keys, token }: Pick<ApiMetadata, 'keys' | 'token'>,
  { login }: Config,
): Set<string> {
  const places = [...keys.gateway, ...keys.backend, token].map(({ name }) => name);
  const names = ['authorization', api.keys.header, api.keys.query, ...places, ...Object.keys(login?.headers ?? {})];
  return new Set(names.flatMap((name) => name?.toLowerCase() ?? []));
}
