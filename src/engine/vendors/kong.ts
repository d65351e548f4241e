import type { Vendor } from './vendor.ts';

// The jwt plugin answered a bad signature with 403 before version 2, and with 401 since.
const SIGNATURE = [401, 403];

export const kong: Vendor = {
  title: 'Kong',
  keyHeaders: ['apikey'],
  statuses: {
    'no-role': [401, 403],
    'unsigned-token': SIGNATURE,
    'forged-token': SIGNATURE,
    'wrong-audience': SIGNATURE,
  },
  signs: {
    badKey: /^www-authenticate: Key\b|No API key found in request|"message": ?"Invalid authentication credentials"/im,
    badToken: /You cannot consume this service/,
    unknownRoute: /no Route matched with those values/,
    ownFailure:
      /^(?=.*^server: kong)(?=.*An unexpected error occurred)|response was received from the upstream server|ring-balancer/ims,
  },
};
