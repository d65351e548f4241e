import type { Vendor } from './vendor.ts';

export const envoy: Vendor = {
  title: 'Envoy or Istio',
  keyHeaders: [],
  // Istio lets a call with no token reach its authorisation policy, which answers 403.
  statuses: { 'no-role': [403], 'wrong-audience': [403], 'missing-token': [401, 403], 'wrong-scheme': [401, 403] },
  signs: {
    badKey: /^Client authentication failed\.$/m,
    badToken:
      /^(RBAC: access denied|Jwt (is|not|issuer|verification|header|payload|signature) .*|Jwks doesn't have key to match .*|Audiences in Jwt are not allowed)$/m,
    // It has no words for this: an empty 404, without the header that it adds to a backend's answer.
    unknownRoute:
      /^Not Found(?=.*\nserver: (istio-)?envoy\n)(?=.*\ncontent-length: 0\n)(?!.*\nx-envoy-upstream-service-time:)/is,
    ownFailure: /^(upstream connect error or disconnect|no healthy upstream|Jwks remote fetch is failed)/m,
  },
};
