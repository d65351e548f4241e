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
const COMMON = ['no-backend-credential', 'unread-base'];

/** What is right for each case, with each notice as its kind and line. What is left out is as for a healthy policy. */
const CASES = {
  'answer-before-check': { roles: undefined, message: undefined, warnings: ['answer-before-token-check:4'] },
  'apiops-cli-layout': { path: 'apis/parcels' },
  'arm-template': { path: 'template.json', notices: ['lone-policy:8'] },
  'audience-as-claim': {},
  'check-by-method': {
    operations: {
      'GET /parcels/items': { roles: ['Parcels.Read'] },
      'DELETE /parcels/items/{id}': { roles: ['Parcels.Delete'] },
    },
  },
  'check-only-in-product': { path: 'apis/parcels', warnings: ['check-only-in-product:4'] },
  'method-changed': { notices: ['set-method:15'] },
  'one-word-message': { message: undefined, notices: ['common-message:4'] },
  'other-gates': { notices: ['ip-filter:4', 'check-header:5'] },
  'other-required-claim': { notices: ['listed-clients:8'] },
  'outbound-status': { notices: ['outbound-status:19'] },
  'roles-in-choose': { path: 'apis/parcels', notices: ['may-answer:6'] },
  'scope-or-group-claim': {
    roles: { accepted: ['Parcels.Read'], claim: 'scp' },
    warnings: ['no-separator:8', 'no-pentest-role:8'],
    notices: ['unusual-role-claim:8'],
  },
  'several-policies-in-one-file': { path: 'main.bicep', refusal: 'main.bicep:31: ' },
  'single-brace-placeholder': { roles: { pentest: ROLES.pentest }, notices: ['role:9'] },
  'terraform-directive': {
    path: 'policy.xml.tftpl',
    roles: undefined,
    message: undefined,
    warnings: ['uncertain-token-check:5'],
    notices: ['conditional-token-check:5', 'backend-address:18', 'backend-address:20'],
  },
  'terraform-heredoc': { path: 'main.tf', notices: ['lone-policy:4'] },
  'token-passed-on': { notices: ['token-may-be-replaced:15'] },
  'version-set-file': { path: 'apis/parcels', notices: ['version-outside-path:8'] },
  'workspace-layout': { path: 'workspaces/desk/apis/parcels' },
};

const read = (name, path = 'policy.xml') => readPolicies(join(FIXTURES, name, path), api);
const briefly = (notices) => notices.map(({ kind, place }) => kind + /:\d+$/.exec(place));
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
    const particular = policies.notices.filter(({ kind }) => !COMMON.includes(kind));
    expect(briefly(particular.filter(({ isWarning }) => isWarning))).toEqual(warnings);
    expect(briefly(particular.filter(({ isWarning }) => !isWarning))).toEqual(notices);
    expect(policies.backendUrl).toBe(path?.includes('apis/') ? 'https://backend.example.test' : undefined);
  },
);

test.each(cases.filter(([, { refusal }]) => refusal))('%s is refused', (name, { path, refusal }) => {
  expect(() => read(name, path)).toThrow(refusal);
});

test("an export's root stands for the one API in its workspace", () => {
  expect(read('workspace-layout', '.')).toMatchObject({ config: { roles: ROLES }, guarded: api.operations });
});

test("a lone policy's <base /> is named, since what it inherits is not known", () => {
  expect(briefly(read('audience-as-claim').notices)).toContain('unread-base:3');
});

test.each([
  ['other-gates', undefined, 'check-header', 'X-Desk'],
  ['method-changed', undefined, 'set-method', 'POST'],
  ['outbound-status', undefined, 'outbound-status', '502'],
  ['version-set-file', 'apis/parcels', 'version-outside-path', 'Api-Version: v2'],
])('the notice of %s has the value that the user needs', (name, path, kind, value) => {
  expect(read(name, path).notices.find((notice) => notice.kind === kind).text).toContain(value);
});
