// How each gateway words its own answers. A token's defect that has no entry gets `badToken`.
// `backendSays` is for a backend that refuses in the gateway's very words, and has no header of its own.

const reply = (status, body, headers = {}) => ({ status, body, headers });
const apim = (statusCode, message, more) => reply(statusCode, { statusCode, message, ...more });
const nginx = (status, error) => reply(status, { error }, { server: 'nginx' });
const aws = (status, type, message) => reply(status, { message }, { 'x-amzn-errortype': `${type}Exception` });
const kong = (status, message) => reply(status, { message }, { server: 'kong/3.9.0', 'x-kong-response-latency': '1' });
const apigee = (status, errorcode, faultstring) => reply(status, { fault: { faultstring, detail: { errorcode } } });
const envoy = (status, text) => reply(status, text, { server: 'envoy' });
const tyk = (status, error) => reply(status, { error });

const POLICY_MESSAGE = 'The front desk does not know this token.';

export const APIM = {
  keyHeader: 'Ocp-Apim-Subscription-Key',
  noKey: apim(
    401,
    'Access denied due to missing subscription key. Make sure to include subscription key when making requests to an API.',
  ),
  badKey: apim(
    401,
    'Access denied due to invalid subscription key. Make sure to provide a valid key for an active subscription.',
  ),
  missing: apim(401, 'JWT not present.'),
  badToken: apim(401, 'Invalid JWT.'),
  noRole: apim(401, 'Invalid JWT.'),
  unknownRoute: apim(404, 'Resource not found'),
  ownFailure: apim(500, 'Internal server error', { activityId: '5f0c2a51-7d1c-4a0e-9a55-0c1d2e3f4a5b' }),
  blocked: {
    ...apim(403, 'Out of call volume quota. Quota will be replenished in 06:12:40.'),
    headers: { 'retry-after': '22360' },
  },
};

const ENVOY = {
  config: { gateway: { vendor: 'envoy' } },
  missing: envoy(401, 'Jwt is missing'),
  scheme: envoy(401, 'Jwt is missing'),
  expired: envoy(401, 'Jwt is expired'),
  audience: envoy(403, 'Audiences in Jwt are not allowed'),
  issuer: envoy(401, 'Jwt issuer is not configured'),
  badToken: envoy(401, 'Jwt verification fails'),
  noRole: envoy(403, 'RBAC: access denied'),
  unknownRoute: envoy(404, undefined),
  ownFailure: envoy(503, 'no healthy upstream'),
  blocked: envoy(401, 'Jwks remote fetch is failed'),
  passedOn: { server: 'envoy', 'x-envoy-upstream-service-time': '3' },
};

export const GATEWAYS = {
  nginx: {
    keyHeader: 'X-Api-Key',
    noKey: nginx(401, 'An API key is needed'),
    badKey: nginx(401, 'The API key is unknown'),
    badToken: nginx(401, 'The access token was not accepted'),
    noRole: nginx(401, 'The access token was not accepted'),
    unknownRoute: nginx(404, 'No route'),
    ownFailure: nginx(502, 'Bad gateway'),
    passedOn: { server: 'nginx' },
    wrapsItsOwn: true,
  },
  policy403: {
    ...APIM,
    config: { gateway: { message: POLICY_MESSAGE }, expect: { 'no-role': 403 } },
    missing: apim(401, POLICY_MESSAGE),
    badToken: apim(401, POLICY_MESSAGE),
    noRole: apim(403, POLICY_MESSAGE),
  },
  nestTwins: {
    keyHeader: 'X-Api-Key',
    noKey: apim(401, 'Unauthorized'),
    badKey: apim(401, 'Unauthorized'),
    badToken: apim(401, 'Unauthorized'),
    noRole: apim(401, 'Unauthorized'),
    unknownRoute: apim(404, 'Not Found'),
    ownFailure: apim(502, 'Bad Gateway'),
    backendSays: { 401: apim(401, 'Unauthorized'), 403: apim(403, 'Forbidden') },
  },
  aws: {
    config: { gateway: { vendor: 'aws' } },
    keyHeader: 'x-api-key',
    noKey: aws(403, 'Forbidden', 'Forbidden'),
    badKey: aws(403, 'Forbidden', 'Forbidden'),
    badToken: aws(401, 'Unauthorized', 'Unauthorized'),
    noRole: aws(403, 'AccessDenied', 'User is not authorized to access this resource with an explicit deny'),
    unknownRoute: aws(403, 'MissingAuthenticationToken', 'Missing Authentication Token'),
    ownFailure: aws(502, 'InternalServerError', 'Internal server error'),
  },
  awsHttpTwins: {
    config: { gateway: { vendor: 'aws', key: 'none' } },
    missing: reply(401, { message: 'Unauthorized' }),
    badToken: reply(403, { message: 'Forbidden' }),
    noRole: reply(403, { message: 'Forbidden' }),
    unknownRoute: reply(404, { message: 'Not Found' }),
    ownFailure: reply(503, { message: 'Service Unavailable' }),
    backendSays: { 401: reply(401, { message: 'Unauthorized' }), 403: reply(403, { message: 'Forbidden' }) },
  },
  kong: {
    config: { gateway: { vendor: 'kong' } },
    keyHeader: 'apikey',
    noKey: kong(401, 'No API key found in request'),
    badKey: kong(401, 'Invalid authentication credentials'),
    forged: kong(401, 'Invalid signature'),
    badToken: kong(401, 'Unauthorized'),
    noRole: kong(403, 'You cannot consume this service'),
    unknownRoute: kong(404, 'no Route matched with those values'),
    ownFailure: kong(500, 'An unexpected error occurred'),
    blocked: kong(403, 'IP address not allowed: 203.0.113.9'),
    passedOn: { via: '1.1 kong/3.9.0', 'x-kong-upstream-latency': '4', 'x-kong-proxy-latency': '1' },
  },
  apigee: {
    config: { gateway: { vendor: 'apigee' } },
    keyHeader: 'x-apikey',
    noKey: apigee(401, 'steps.oauth.v2.FailedToResolveAPIKey', 'Failed to resolve API Key variable'),
    badKey: apigee(401, 'oauth.v2.InvalidApiKey', 'Invalid ApiKey'),
    badToken: apigee(401, 'oauth.v2.InvalidAccessToken', 'Invalid access token'),
    noRole: apigee(403, 'steps.oauth.v2.InsufficientScope', 'Required scope(s) : manager'),
    unknownRoute: apigee(404, 'messaging.adaptors.http.flow.ApplicationNotFound', 'Unable to identify proxy for host'),
    ownFailure: apigee(
      503,
      'messaging.adaptors.http.flow.ServiceUnavailable',
      'The Service is temporarily unavailable',
    ),
  },
  envoy: ENVOY,
  istioTwins: { ...ENVOY, backendSays: { 401: ENVOY.badToken, 403: ENVOY.noRole } },
  tyk: {
    config: { gateway: { vendor: 'tyk' } },
    keyHeader: 'x-api-key',
    noKey: tyk(401, 'Authorization field missing'),
    badKey: tyk(403, 'Access to this API has been disallowed'),
    missing: tyk(400, 'Authorization field missing'),
    expired: tyk(401, 'Key not authorized: token has expired'),
    badToken: tyk(403, 'Key not authorized'),
    noRole: tyk(403, 'key not authorized: no matching policy'),
    unknownRoute: tyk(403, 'Requested endpoint is forbidden'),
    ownFailure: tyk(500, 'There was a problem proxying the request'),
  },
};
