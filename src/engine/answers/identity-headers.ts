// The headers in which gateways and proxies tell a backend who calls. A gateway must overwrite a caller's own.

export const USER_HEADERS = [
  'X-User-Id',
  'X-User',
  'X-UserId',
  'X-User-Name',
  'X-Username',
  'X-User-Email',
  'X-Remote-User',
  'Remote-User',
  // oauth2-proxy
  'X-Forwarded-User',
  'X-Forwarded-Email',
  'X-Forwarded-Preferred-Username',
  'X-Auth-Request-User',
  'X-Auth-Request-Email',
  // Azure App Service
  'X-MS-CLIENT-PRINCIPAL-ID',
  'X-MS-CLIENT-PRINCIPAL-NAME',
  // Kong
  'X-Authenticated-UserId',
  'X-Consumer-Custom-ID',
  'X-Consumer-Username',
  // Amazon's load balancer
  'X-Amzn-Oidc-Identity',
  // Grafana and Gitea behind a proxy
  'X-WebAuth-User',
];

export const TENANT_HEADERS = [
  'X-Tenant-Id',
  'X-Tenant',
  'Tenant-Id',
  'X-Org-Id',
  'X-Organization-Id',
  'X-Scope-OrgID',
];
