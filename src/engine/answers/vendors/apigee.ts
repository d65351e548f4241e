import type { Vendor } from './vendor.ts';

export const apigee: Vendor = {
  title: 'Apigee',
  keyHeaders: ['x-apikey', 'apikey'],
  // A token outside the API product gets 401, and one that lacks a scope 403.
  statuses: { 'no-role': [401, 403] },
  signs: {
    badKey:
      /oauth\.v2\.(InvalidApiKey|FailedToResolveAPIKey)|keymanagement\.service\.(invalid_consumer_key|consumer_key_expired)/,
    badToken:
      /"errorcode": ?"(steps\.jwt\.|((steps\.)?oauth\.v2|keymanagement\.service)\.(InvalidAccessToken|InsufficientScope|InvalidAPICallAsNo|(invalid_)?access_token))/,
    unknownRoute: /messaging\.adaptors\.http\.(flow|configuration)\.ApplicationNotFound/,
    ownFailure: /"errorcode": ?"(messaging\.|protocol\.http\.|steps\.(javascript|servicecallout)\.)/,
  },
};
