import type { Vendor } from './vendor.ts';

export const tyk: Vendor = {
  title: 'Tyk',
  // Its default is Authorization, where the token travels. An API that has both must name another.
  keyHeaders: ['x-api-key'],
  statuses: {
    'invalid-key': [403],
    'no-role': [403],
    'missing-token': [400, 401],
    'wrong-scheme': [400, 403],
    'unsigned-token': [403],
    'forged-token': [403],
    'expired-token': [401, 403],
    'no-expiry-token': [401, 403],
    'wrong-audience': [401, 403],
    'wrong-issuer': [401, 403],
  },
  signs: {
    // It also says "Access to this API has been disallowed" to a bad key, but not only to one.
    badToken:
      /"error": ?"([Kk]ey not authorized|Access to this (API|resource) has been disallowed|Authorization field missing)/,
    unknownRoute: /"error": ?"Requested endpoint is forbidden"/,
    ownFailure: /"error": ?"(There was a problem proxying the request|Upstream host lookup failed)"/,
  },
};
