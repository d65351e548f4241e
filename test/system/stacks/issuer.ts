import { createServer } from 'node:http';
import { createLocalJWKSet, jwtVerify } from 'jose';
import { onTestFinished } from 'vitest';
import { listening } from '../../support/servers.ts';
import { urlOf } from './processes.ts';
import { importTool } from './tools.ts';

// The shop's issuer, oauth2-mock-server, and the token check that nginx asks.

const CLIENTS = {
  valid: ['customer', 'admin'],
  no_role: [],
  pentest: ['shop.Pentest'],
  role_customer: ['customer'],
  role_admin: ['admin'],
};
/** They sign in with a password, through a public client. */
const USERS = { owner: ['customer'], peer: ['customer'] };
const ROLES = { ...CLIENTS, ...USERS };
const secretOf = (name) => `secret-of-${name}`;

function keycloak(realmRoles, clients) {
  return {
    realm_access: { roles: ['default-roles-shop', 'offline_access', 'uma_authorization', ...realmRoles] },
    resource_access: { account: { roles: ['manage-account', 'view-profile'] }, ...clients },
  };
}

/** The claims in which each kind of issuer puts a caller's roles. */
export const SHAPES = {
  'Keycloak realm roles': (roles) => keycloak(roles),
  'Keycloak client roles': (roles) => keycloak([], { shop: { roles } }),
  scopes: (roles) => ({ scope: ['email', 'profile', ...roles].join(' ') }),
  'Entra ID roles': (roles) => ({ roles, scope: undefined }),
  'Auth0 permissions': (roles) => ({ permissions: roles }),
};

export async function startIssuer({ shape, checksRoles }) {
  const { OAuth2Server } = await importTool('oauth2-mock-server');
  const server = new OAuth2Server();
  await server.issuer.keys.generate('RS256');
  const callerOf = ({ username, client_id }) => username ?? client_id;
  server.service.on('beforeTokenSigning', ({ payload }, { body }) => {
    const sub = callerOf(body);
    Object.assign(payload, { sub, aud: 'shop', scope: 'email profile' }, SHAPES[shape](ROLES[sub] ?? []));
  });
  server.service.on('beforeResponse', (response, { body }) => {
    const [known, secret] = body.grant_type === 'password' ? [USERS, body.password] : [CLIENTS, body.client_secret];
    if (callerOf(body) in known && secret === secretOf(callerOf(body))) return;
    response.statusCode = 401;
    response.body = { error: 'invalid_client' };
  });
  await server.start(0, '127.0.0.1');
  onTestFinished(() => server.stop());
  const url = urlOf(server.address().port);
  server.issuer.url = url;

  const keys = createLocalJWKSet({ keys: server.issuer.keys.toJSON() });
  const check = createServer(async ({ headers }, response) => {
    const token = /^Bearer (.*)/.exec(headers.authorization)?.[1];
    const verified = await jwtVerify(token, keys, { issuer: url, audience: 'shop' }).catch(() => undefined);
    const isAllowed = verified && (!checksRoles || ROLES[verified.payload.sub].length > 0);
    response.writeHead(isAllowed ? 200 : 401).end();
  });

  const variables = { token_url: `${url}/token` };
  for (const name of Object.keys(CLIENTS)) {
    variables[`${name}_client_id`] = name;
    variables[`${name}_client_secret`] = secretOf(name);
  }
  for (const name of Object.keys(USERS)) {
    variables[`${name}_client_id`] = 'storefront';
    variables[`${name}_username`] = name;
    variables[`${name}_password`] = secretOf(name);
  }
  return { url, checkUrl: urlOf(await listening(check)), variables };
}
