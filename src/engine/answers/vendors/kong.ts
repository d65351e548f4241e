import type { Vendor } from './vendor.ts';

// The jwt plugin answered a bad signature with 403 in old versions, and does with 401 now.
const SIGNATURE = [401, 403];

export const kong: Vendor = {
  title: 'Kong',
  keyHeaders: ['apikey'],
  statuses: {
    'no-role': [401, 403],
    'unsigned-token': SIGNATURE,
    'forged-token': SIGNATURE,
    'wrong-audience': SIGNATURE,
    'wrong-issuer': SIGNATURE,
  },
  signs: {
    // Older versions send no challenge for a wrong key, and their words for it could be a backend's.
    badKey:
      /\nwww-authenticate: Key\b|No API key found in request|^(?=.*\nserver: kong)(?=.*"message": ?"Invalid authentication credentials")/is,
    // The jwt plugin's own words could be anyone's, but only an answer that Kong wrote has this latency header.
    badToken: /You cannot consume this service|^(?=.*\nx-kong-response-latency:)(?=.*\nwww-authenticate: Bearer)/is,
    passedOn: /^x-kong-upstream-latency:/im,
    unknownRoute: /no Route matched with those values/,
    ownFailure:
      /^(?=.*^server: kong)(?=.*An unexpected error occurred)|response was received from the upstream server|ring-balancer/ims,
  },
};
