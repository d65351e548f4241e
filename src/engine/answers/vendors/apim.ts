import type { Vendor } from './vendor.ts';

export const apim: Vendor = {
  title: 'Azure API Management',
  keyHeaders: ['Ocp-Apim-Subscription-Key'],
  statuses: {},
  signs: {
    badKey: /AzureApiManagementKey|due to \w+ subscription key/,
    badToken: /"statusCode": ?401,\s*"message": ?"(Invalid (Azure AD )?JWT|(Azure AD )?JWT not present)\.?"/,
    unknownRoute: /\{\s*"statusCode": ?404,\s*"message": ?"Resource not found"\s*\}/,
    // NestJS says the same, but has no activityId.
    ownFailure: /^(?=.*"statusCode": ?500)(?=.*"activityId")/s,
  },
};
