import type { Config } from '../config/schema.ts';
import type { Api } from '../description/api.ts';
import type { Login } from '../engine/metadata.ts';
import { GatefiveError } from '../errors.ts';
import { buildRequests } from '../requests/build.ts';
import { leanEndpoint } from '../requests/resources.ts';
import { shapeOf } from '../requests/schema/shape.ts';
import { layOver } from '../requests/values.ts';
import { encodeBody } from '../requests/wire/body.ts';
import { chooseMedia } from '../requests/wire/media.ts';
import type { Json } from '../text/json.ts';
import { isOutside, operationFor } from './undescribed.ts';

const USUAL_BODY = { username: '{{username}}', password: '{{password}}' };

/** The config's `login`. Its body is the config's alone, in the media type that the description gives, or else as JSON. */
export function loginOf(api: Api, config: Config, credentials: Set<string>): Login | undefined {
  const { login, token, parameters, file } = config;
  if (!login) return undefined;
  if (login.token === undefined && !token?.cookie) {
    const remedy = "Set login.token to the answer's field that holds it, or token.cookie to the session's cookie.";
    throw new GatefiveError('config', 'nothing says where the sign-in gives its token', {
      file,
      place: 'login',
      remedy,
    });
  }
  const described = operationFor(api, login.request);
  // A text is a form, which few descriptions have.
  const form = typeof login.body === 'string' ? Object.fromEntries(new URLSearchParams(login.body)) : undefined;
  const content = [{ mediaType: 'application/x-www-form-urlencoded', examples: [] }];
  const operation = form ? { ...described, body: { required: true, content } } : described;
  const body = (form ?? login.body ?? USUAL_BODY) as Json;
  const own = { parameters, body, changesNothing: true };
  const requests = buildRequests({ api, credentials, needs: new Set() }, operation, own);
  const media = chooseMedia(api, operation.body?.content ?? []) ?? { mediaType: 'application/json', examples: [] };
  const endpoint = leanEndpoint({ operation, config: own, requests, permissions: {} });
  return {
    endpoint: {
      ...endpoint,
      basePath: isOutside(api, operation) ? undefined : endpoint.basePath,
      path: endpoint.path.replace(/\{(\d+)\}/g, (_, index: string) => requests.parameters[Number(index)]?.value ?? ''),
      body: encodeBody(api, media, layOver(api, shapeOf(api, media.schema), undefined, body)),
    },
    token: login.token,
    headers: login.headers,
  };
}
