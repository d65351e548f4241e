// What each gateway product answers, after its documentation or its source.

const reply = (status, body, headers = {}) => ({ status, body, headers });
const apim = (statusCode, message, more) => reply(statusCode, { statusCode, message, ...more });
const aws = (status, type, message) => reply(status, { message }, { 'x-amzn-ErrorType': `${type}Exception` });
const kong = (status, message, headers) =>
  reply(status, { message }, { Server: 'kong/3.9.0', 'X-Kong-Response-Latency': '1', ...headers });
const apigee = (status, errorcode, faultstring) => reply(status, { fault: { faultstring, detail: { errorcode } } });
const envoy = (status, text) => reply(status, text, { server: 'envoy', 'content-length': text.length });
const tyk = (status, error) => reply(status, { error });

export const GATEWAYS = {
  apim: {
    keyHeader: 'ocp-apim-subscription-key',
    noKey: apim(401, 'Access denied due to missing subscription key.'),
    badKey: apim(401, 'Access denied due to invalid subscription key.'),
    noToken: apim(401, 'JWT not present.'),
    badToken: apim(401, 'Invalid JWT.'),
    noRole: apim(401, 'Invalid JWT.'),
    unknownRoute: apim(404, 'Resource not found'),
    ownFailure: apim(500, 'Internal server error', { activityId: '7d1c' }),
  },
  aws: {
    keyHeader: 'x-api-key',
    noKey: aws(403, 'Forbidden', 'Forbidden'),
    badKey: aws(403, 'Forbidden', 'Forbidden'),
    noToken: aws(401, 'Unauthorized', 'Unauthorized'),
    badToken: aws(401, 'Unauthorized', 'Unauthorized'),
    noRole: aws(403, 'AccessDenied', 'User is not authorized to access this resource with an explicit deny'),
    unknownRoute: aws(
      403,
      'IncompleteSignature',
      'Invalid key=value pair (missing equal-sign) in Authorization header',
    ),
    ownFailure: aws(500, 'InternalServerError', 'Internal server error'),
  },
  kong: {
    keyHeader: 'apikey',
    noKey: kong(401, 'No API key found in request', { 'WWW-Authenticate': 'Key' }),
    badKey: kong(401, 'Unauthorized', { 'WWW-Authenticate': 'Key' }),
    noToken: kong(401, 'Unauthorized', { 'WWW-Authenticate': 'Bearer' }),
    badToken: kong(401, 'Invalid signature', { 'WWW-Authenticate': 'Bearer error="invalid_token"' }),
    noRole: kong(403, 'You cannot consume this service'),
    unknownRoute: kong(404, 'no Route matched with those values'),
    ownFailure: kong(500, 'An unexpected error occurred'),
  },
  apigee: {
    keyHeader: 'x-apikey',
    noKey: apigee(401, 'steps.oauth.v2.FailedToResolveAPIKey', 'Failed to resolve API Key variable'),
    badKey: apigee(401, 'oauth.v2.InvalidApiKey', 'Invalid ApiKey'),
    noToken: apigee(401, 'oauth.v2.InvalidAccessToken', 'Invalid access token'),
    badToken: apigee(401, 'keymanagement.service.invalid_access_token', 'Invalid Access Token'),
    noRole: apigee(403, 'steps.oauth.v2.InsufficientScope', 'Required scope(s) : Things.All'),
    unknownRoute: apigee(404, 'messaging.adaptors.http.flow.ApplicationNotFound', 'Unable to identify proxy for host'),
    ownFailure: apigee(500, 'steps.javascript.ScriptExecutionFailed', 'Execution of a script failed'),
  },
  envoy: {
    noToken: envoy(401, 'Jwt is missing'),
    badToken: envoy(401, 'Jwt verification fails'),
    noRole: envoy(403, 'RBAC: access denied'),
    unknownRoute: envoy(404, ''),
    ownFailure: envoy(503, 'no healthy upstream'),
  },
  tyk: {
    keyHeader: 'x-api-key',
    noKey: tyk(401, 'Authorization field missing'),
    badKey: tyk(403, 'Access to this API has been disallowed'),
    noToken: tyk(400, 'Authorization field missing'),
    badToken: tyk(403, 'Key not authorized'),
    noRole: tyk(403, 'key not authorized: no matching policy'),
    unknownRoute: tyk(403, 'Requested endpoint is forbidden'),
    ownFailure: tyk(500, 'There was a problem proxying the request'),
  },
};
