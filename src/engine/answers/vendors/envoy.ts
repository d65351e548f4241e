import type { Vendor } from './vendor.ts';

// jwt_authn refuses a token with 401. ext_authz refuses any with a bare 403, and so does Istio's authorisation policy.
const TOKEN = [401, 403];

export const envoy: Vendor = {
  title: 'Envoy or Istio',
  keyHeaders: [],
  statuses: {
    'no-role': [403],
    'missing-token': TOKEN,
    'wrong-scheme': TOKEN,
    'unsigned-token': TOKEN,
    'forged-token': TOKEN,
    'expired-token': TOKEN,
    'no-expiry-token': TOKEN,
    'wrong-audience': TOKEN,
    'wrong-issuer': TOKEN,
  },
  signs: {
    badKey: /^Client authentication failed\.$/m,
    badToken:
      /^(RBAC: access denied|Jwt (is|not|issuer|verification|header|payload|signature) .*|Jwks doesn't have key to match .*|Audiences in Jwt are not allowed)$/m,
    // It has no words for this: an empty 404, without the header that it adds to a backend's answer.
    unknownRoute:
      /^Not Found(?=.*\nserver: (istio-)?envoy\n)(?=.*\ncontent-length: 0\n)(?!.*\nx-envoy-upstream-service-time:)/is,
    ownFailure: /^(upstream connect error or disconnect|no healthy upstream)/m,
    passedOn: /^x-envoy-upstream-service-time:/im,
  },
};
