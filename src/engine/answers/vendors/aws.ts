import type { Vendor } from './vendor.ts';

// A Cognito authorizer refuses a token with 401, and a Lambda authorizer's denial is 403.
// An HTTP API says no more than "Forbidden", so only a direct call can tell its refusal from the backend's.
const TOKEN = [401, 403];

export const aws: Vendor = {
  title: 'Amazon API Gateway',
  keyHeaders: ['x-api-key'],
  statuses: {
    'invalid-key': [403],
    'missing-key': [403],
    'no-role': TOKEN,
    'wrong-scheme': TOKEN,
    'unsigned-token': TOKEN,
    'forged-token': TOKEN,
    'expired-token': TOKEN,
    'no-expiry-token': TOKEN,
    'wrong-audience': TOKEN,
    'wrong-issuer': TOKEN,
  },
  signs: {
    badKey: /^x-amzn-errortype: ForbiddenException/im,
    badToken: /^x-amzn-errortype: (Unauthorized|AccessDenied)Exception/im,
    // With a bearer token it is the second, since the header is then read as a signature.
    unknownRoute:
      /^x-amzn-errortype: (MissingAuthenticationToken|IncompleteSignature)Exception|"message": ?"Missing Authentication Token"/im,
    ownFailure: /^x-amzn-errortype: (InternalServerError|AuthorizerConfiguration)Exception/im,
  },
};
