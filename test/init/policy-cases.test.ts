import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadDescription } from '../../src/description/load.ts';
import { readPolicies } from '../../src/init/apim/policies.ts';
import { pruned } from '../../src/init/config-text.ts';
import { ROOT } from '../support/files.ts';

const FIXTURES = join(ROOT, 'test/init/fixtures');
const api = await loadDescription(join(FIXTURES, 'openapi.yaml'));
const ROLES = { accepted: ['Parcels.Read', 'Parcels.Delete'], pentest: 'Parcels.Pentest' };
const MESSAGE = 'The parcel desk does not know this token.';
/** Nearly every case has these, since none sets a backend key and most are lone files. */
const COMMON = /No key or certificate for the backend|<base \/> inherits/;

/** What is right for each case. A part that is left out is that of a plain, healthy policy. */
const CASES = {
  'answer-before-check': { roles: undefined, message: undefined, warnings: [/:4: <return-response> answers first/] },
  'apiops-cli-layout': { path: 'apis/parcels' },
  'arm-template': { path: 'template.json', notices: [/template\.json:8: Only this policy was read/] },
  'audience-as-claim': {},
  'check-by-method': {
    operations: {
      'GET /parcels/items': { roles: ['Parcels.Read'] },
      'DELETE /parcels/items/{id}': { roles: ['Parcels.Delete'] },
    },
  },
  'check-only-in-product': { path: 'apis/parcels', warnings: [/partners.policy\.xml:4: Only a product's.*all-access/] },
  'method-changed': { notices: [/:15: <set-method> gives the backend POST/] },
  'one-word-message': { message: undefined, notices: [/:4: The message "Unauthorized" is too short/] },
  'other-gates': { notices: [/:4: <ip-filter>.*must be allowed/, /:5: <check-header>.*"X-Desk".*extra_headers/] },
  'other-required-claim': { notices: [/:8: .*claim "azp".*no-role is refused for the wrong reason/] },
  'outbound-status': { notices: [/:19: .*may replace the backend's status.*502.*pentest-only/] },
  'roles-in-choose': {
    path: 'apis/parcels',
    notices: [/deleteItem.policy\.xml:6: .*refuse with 403.*roles.*\(DELETE/],
  },
  'scope-or-group-claim': {
    roles: { accepted: ['Parcels.Read'], claim: 'scp' },
    warnings: [/pentest role is missing/],
    notices: [/:8: The gateway requires the claim "scp"/],
  },
  'several-policies-in-one-file': { path: 'main.bicep', refusal: /main\.bicep:31: it holds 2 policies/ },
  'single-brace-placeholder': { roles: { pentest: ROLES.pentest }, notices: [/:9: A role .*placeholder/] },
  'terraform-directive': {
    path: 'policy.xml.tftpl',
    roles: undefined,
    message: undefined,
    warnings: [/:5: No token check is certain/],
    notices: [/:5: This token check depends on a template/, /:18: The backend's address/, /:20: The backend's address/],
  },
  'terraform-heredoc': { path: 'main.tf', notices: [/main\.tf:4: Only this policy was read/] },
  'token-passed-on': { notices: [/:15: Authorization is set by an expression, and may be replaced/] },
  'version-set-file': {
    path: 'apis/parcels',
    notices: [/\.json:8: The version v2 is not part of the path.*Api-Version/],
  },
  'workspace-layout': { path: 'workspaces/desk/apis/parcels' },
};

const read = (name, path = 'policy.xml') => readPolicies(join(FIXTURES, name, path), api);
const matching = (pattern) => expect.stringMatching(pattern);
const cases = Object.entries(CASES);

test('every folder of the fixtures is a case', () => {
  expect(readdirSync(FIXTURES).filter((name) => !name.includes('.'))).toEqual(Object.keys(CASES));
});

test.each(cases.filter(([, { refusal }]) => !refusal))(
  '%s',
  (name, { path, warnings = [], notices = [], ...wanted }) => {
    const policies = read(name, path);
    const { roles, gateway, operations } = pruned(policies.config) ?? {};
    expect({ roles, message: gateway?.message, operations }).toEqual({ roles: ROLES, message: MESSAGE, ...wanted });
    expect(policies.warnings).toEqual(warnings.map(matching));
    expect(policies.unsettled.filter((notice) => !COMMON.test(notice))).toEqual(notices.map(matching));
    expect(policies.backendUrl).toBe(path?.includes('apis/') ? 'https://backend.example.test' : undefined);
  },
);

test.each(cases.filter(([, { refusal }]) => refusal))('%s is refused', (name, { path, refusal }) => {
  expect(() => read(name, path)).toThrow(refusal);
});

test("an export's root stands for the one API in its workspace", () => {
  expect(read('workspace-layout', '.')).toMatchObject({ config: { roles: ROLES }, warnings: [] });
});

test("a lone policy's <base /> is named, since what it inherits is not known", () => {
  expect(read('audience-as-claim').unsettled[0]).toMatch(/policy\.xml:3: <base \/> inherits/);
});
