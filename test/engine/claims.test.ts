import { describe, expect, test } from 'vitest';
import { runSite } from '../sites/in-memory.ts';
import { report } from '../sites/layered.ts';
import { soundBackend, soundGateway } from '../sites/stack.ts';
import { PENTEST_ROLE, ROLE, signed } from '../sites/tokens.ts';
import { byScenario, doubts, resultOf } from '../sites/verdicts.ts';

/** Each issuer's claims for a list of roles, with what it gives every token. */
const ISSUERS = {
  Entra: (roles) => ({ roles: roles.length > 0 ? roles : undefined }),
  Keycloak: (roles) => ({
    realm_access: { roles: ['offline_access', 'uma_authorization', 'default-roles-shop', ...roles] },
    resource_access: { account: { roles: ['manage-account', 'manage-account-links', 'view-profile'] } },
    scope: 'profile email',
  }),
  'Keycloak, with client roles': (roles) => ({
    realm_access: { roles: ['offline_access', 'default-roles-shop'] },
    resource_access: { shop: { roles }, account: { roles: ['view-profile'] } },
  }),
  Auth0: (roles) => ({ permissions: roles, scope: 'openid profile email' }),
  Okta: (roles) => ({ scp: ['openid', 'offline_access', ...roles] }),
  Cognito: (roles) => ({ 'cognito:groups': roles, scope: 'aws.cognito.signin.user.admin' }),
  'an issuer of scopes': (roles) => ({ scope: ['openid', ...roles].join(' ') }),
};

const ROLES_OF = { valid: [ROLE], no_role: [], pentest: [PENTEST_ROLE] };
const ACCEPTED = { roles: { accepted: [ROLE] } };

const tokensOf = (claimsFor, rolesOf = ROLES_OF) =>
  Object.fromEntries(
    Object.entries(rolesOf).map(([sub, roles]) => [`${sub}_token`, signed({ sub, ...claimsFor(roles) })]),
  );

/** Its layers find the two roles wherever a token holds them. */
function site(backend = soundBackend) {
  const understood = (request) => ({
    ...request,
    roles: [ROLE, PENTEST_ROLE].filter((role) => JSON.stringify(request.claims ?? '').includes(role)),
  });
  return report({
    gateway: (request, forward) => soundGateway(understood(request), forward),
    backend: (request, serve) => backend(understood(request), serve),
  });
}

describe.each(Object.keys(ISSUERS))('the tokens of %s', (issuer) => {
  const tokens = tokensOf(ISSUERS[issuer]);

  test.each([
    ['no config', {}],
    ['the accepted roles', ACCEPTED],
  ])('hold with %s', async (_, config) => {
    expect(doubts(await runSite(site(), tokens, { config }))).toEqual([]);
  });

  test('show a missing role check', async () => {
    const open = site((request, serve) => serve(request));
    expect(byScenario(await runSite(open, tokens))['pentest-only']).toBe('fail');
  });

  test('raise no alarm when the pentest identity was given a real role too', async () => {
    const wrong = tokensOf(ISSUERS[issuer], { ...ROLES_OF, pentest: [PENTEST_ROLE, ROLE] });
    expect(byScenario(await runSite(site(), wrong, { config: ACCEPTED }))['pentest-only']).toBe('inconclusive');
  });
});

describe('roles.claim', () => {
  test.each([
    ['a dotted path', 'app.grants', (grants) => ({ app: { grants } })],
    ['a name with dots', 'https://shop.example/roles', (roles) => ({ 'https://shop.example/roles': roles })],
    ['a name that is also a path', 'app.grants', (grants) => ({ 'app.grants': grants, app: { grants: ['other'] } })],
    ['a list', ['groups', 'teams'], (roles) => ({ [roles.includes(ROLE) ? 'groups' : 'teams']: roles })],
  ])('may be %s', async (_, claim, claimsFor) => {
    const config = { roles: { accepted: [ROLE], claim } };
    expect(doubts(await runSite(site(), tokensOf(claimsFor), { config }))).toEqual([]);
  });

  test('is named, with the claims that were read, where a token seems to lack its role', async () => {
    const run = await runSite(
      site(),
      tokensOf((grants) => ({ grants })),
      { config: ACCEPTED },
    );
    const { verdict, reason, finding } = resultOf(run, 'pentest-only');
    expect(verdict).toBe('inconclusive');
    expect(`${reason} ${finding.remedy}`).toMatch(/realm_access\.roles.*roles\.claim/);
  });
});
