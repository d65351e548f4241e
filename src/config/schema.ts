import * as z from 'zod';
import { HTTP_NAME } from '../text/http.ts';

const name = z.string().min(1);
const names = z.array(name);
export const headerName = z.string().regex(HTTP_NAME, 'not a valid header name');
const path = z.string().startsWith('/', 'must start with /');
const status = z.int().min(200).max(599);

const statuses = z.union([status, z.array(status).min(1)], 'must be a status or a list of statuses');

const expect = z.record(name, statuses).describe('Expected statuses by scenario id, in place of the usual ones.');

const resource = z.strictObject({
  create: name.optional().describe('The operation that creates the resource.'),
  list: name.optional().describe('The operation that lists such resources.'),
  delete: name.optional().describe('The operation that removes the resource.'),
  idField: name.optional().describe('The response field that holds the id. Dots reach into objects.'),
});

const parameters = z.record(name, z.unknown());

const operation = z.strictObject({
  backendPath: path
    .optional()
    .describe('The path at the backend. It may have a query, and {name} stands for a path or query parameter.'),
  roles: names.optional().describe('The roles that may call the operation.'),
  access: z
    .enum(['roles', 'signed-in', 'key-only', 'public'])
    .optional()
    .describe('Who may call it: a token with a role (default), any valid token, the key alone, or anyone.'),
  ownership: z
    .enum(['owned', 'tenant', 'shared'])
    .optional()
    .describe('Who may reach its records: one user, the users of one tenant, or everyone who may call it.'),
  send: z
    .enum(['refusals'])
    .optional()
    .describe('For a write with no harmless form: send only its refusals. They change data if a check is broken.'),
  parameters: parameters.optional().describe('Values by parameter name. {{variables}} work, and null leaves one out.'),
  body: z.unknown().optional().describe('Laid over the generated body. {{variables}} work.'),
  expect: expect.optional(),
  changesNothing: z.boolean().optional().describe('true for a POST that only reads; false for a GET that writes.'),
  bodyRewritten: z
    .boolean()
    .optional()
    .describe('true where the gateway rewrites the body, so that one which cannot be parsed is not harmless.'),
  resources: z.record(name, resource).optional().describe('By path parameter: where its ids come from.'),
});

const waiver = z.strictObject({
  operations: names.optional().describe('Globs on the operation or its operationId. Default: all.'),
  scenarios: names.optional().describe('Globs on the scenario id. Default: all.'),
  environments: names.optional().describe("Globs on the environment's name. Default: all."),
  until: z.iso.date('must be a date, such as 2027-03-31').optional().describe('The last day (UTC) on which it holds.'),
  reason: z
    .string('a waiver needs a reason')
    .trim()
    .min(1, 'a waiver needs a reason')
    .describe('Required. Every report shows it.'),
});

const request = z.string().regex(/^[A-Za-z]+ +\/\S*$/, 'must be a method and a path, such as GET /debug/config');

const token = z.strictObject({
  cookie: headerName.optional().describe('The cookie that carries the token.'),
  header: headerName.optional().describe('The header that carries the token. Default: Authorization.'),
  prefix: z
    .string()
    .optional()
    .describe('What stands before the token. Default: "Bearer " in Authorization, else nothing.'),
});

const login = z.strictObject({
  request: request.describe('The sign-in, as a method and a public path. It is sent with the subscription key.'),
  body: z
    .unknown()
    .optional()
    .describe(
      'What it sends. {{username}} and {{password}} stand for those of the identity. Default: those two fields. A text such as user={{username}}&pass={{password}} is sent as a form.',
    ),
  token: name
    .optional()
    .describe("The answer's field that holds the token. Default: the cookie that token.cookie names."),
  headers: z
    .record(headerName, name)
    .optional()
    .describe('More headers for that identity, each from a field of the answer.'),
});

const check = z.strictObject({
  operations: names.min(1).optional().describe('Globs on the operations that it is sent to.'),
  request: request
    .optional()
    .describe('In place of operations: a method and a public path that the description lacks.'),
  as: name.optional().describe('The identity that sends it, or nobody. Default: valid.'),
  to: z.enum(['gateway', 'backend']).optional().describe('Where it is sent. Default: gateway.'),
  parameters: parameters.optional().describe('Values by parameter name. {{variables}} work.'),
  headers: z
    .record(headerName, z.union([z.string(), z.number(), z.boolean()]))
    .optional()
    .describe('More headers. {{variables}} work.'),
  body: z.unknown().optional().describe('Laid over the generated body. {{variables}} work.'),
  expect: statuses.optional().describe('The status, or a list of statuses. Default: any 2xx.'),
  absent: names.optional().describe('JSON fields that the answer must not have, at any depth.'),
  present: names.optional().describe('JSON fields that the answer must have, at any depth.'),
});

const lint = z.strictObject({
  rules: z
    .record(name, z.enum(['error', 'warning', 'off']))
    .optional()
    .describe('By rule id: another severity, or off.'),
  plurals: names.optional().describe('Resource names, or their last words, that count as plural.'),
  relations: z
    .record(path, z.enum(['composition', 'aggregation']))
    .optional()
    .describe("By a child collection's public path: how it relates to its parent."),
  baseline: name.optional().describe('The file of accepted findings, relative to this file.'),
});

export const configSchema = z.strictObject({
  description: name.optional().describe('The OpenAPI description: a path relative to this file, or a URL.'),
  name: name.optional().describe("Names the collection's file and the reports' folder. Default: from the API's title."),
  extended: z.boolean().optional().describe('true adds the extended scenarios.'),
  require: names
    .optional()
    .describe(
      'Globs of scenarios that must be judged. They run, and a skip that the config does not excuse is inconclusive.',
    ),
  token: token.optional().describe('Where a request carries its token.'),
  login: login.optional().describe('How an identity with a username and a password, and no client_id, signs in.'),
  gateway: z
    .strictObject({
      key: z.enum(['none']).optional().describe('none: this API has no subscription key.'),
      vendor: z
        .enum(['apim', 'aws', 'kong', 'apigee', 'envoy', 'tyk'])
        .optional()
        .describe("The gateway's product. Its statuses are expected, and its own answers are recognised."),
      keyHeader: headerName
        .optional()
        .describe("The subscription key's header. Default: the description's API key, or the usual headers."),
      keyQuery: name.optional().describe('Send the subscription key in this query parameter instead.'),
      message: name
        .optional()
        .describe("Text in the body with which the gateway refuses a token. A token's refusal without it fails."),
      identityHeaders: z
        .array(headerName)
        .optional()
        .describe('More headers in which claimed-identity names the owner.'),
    })
    .optional()
    .describe('The gateway and its subscription key.'),
  backend: z
    .strictObject({
      keyHeader: headerName
        .optional()
        .describe("The backend key's header. Default: both functions-key and x-functions-key."),
      keyQuery: name.optional().describe('Send the backend key in this query parameter instead.'),
      rewrite: z
        .record(path, z.string())
        .optional()
        .describe(
          'Maps a prefix of the public path to the prefix at the backend. The longest prefix of whole segments wins.',
        ),
    })
    .optional()
    .describe('How the backend is called directly.'),
  roles: z
    .strictObject({
      accepted: names.optional().describe('The roles that give access, without the pentest role.'),
      pentest: name
        .optional()
        .describe(
          'The role that passes the gateway, and that the backend refuses. Default: any role that ends in .Pentest.',
        ),
      claim: z
        .union([name, names.min(1)], 'must be a claim or a list of claims')
        .optional()
        .describe(
          "Where a token holds its roles: a claim's name, a dotted path, or a list of them. Default: the usual claims.",
        ),
      names: z
        .record(name, name)
        .optional()
        .describe('Readable names for roles, each with the role as tokens hold it.'),
      byMethod: z
        .record(z.string().regex(/^[A-Za-z]+$/, 'not an HTTP method'), names)
        .optional()
        .describe("By HTTP method: the roles of its operations. They beat the description's."),
    })
    .optional()
    .describe('The roles that tokens hold.'),
  expect: expect.optional(),
  parameters: parameters
    .optional()
    .describe('Values for every operation that has a parameter of that name. null leaves one out.'),
  operations: z
    .record(name, operation)
    .optional()
    .describe('By operationId, as "GET /users/v2", or by a glob such as "* /admin/**".'),
  checks: z
    .record(name, check)
    .optional()
    .describe('Your own checks, by name. Each runs as the scenario check:<name>.'),
  waivers: z.array(waiver).optional().describe('Checks that are not sent, and are reported as skipped.'),
  baseline: name.optional().describe('The file of known failures, relative to this file.'),
  lint: lint.optional().describe('How gatefive lint applies the design rules.'),
  apis: names
    .min(1, 'must list at least one glob')
    .optional()
    .describe("Globs of APIs' configs, relative to this file. The other keys are then defaults for each API."),
});

export type Config = z.infer<typeof configSchema> & {
  /** The file that it was read from. */
  file?: string;
  /** For an API of an estate, the estate's config. */
  defaults?: Config;
};
export type OperationConfig = z.infer<typeof operation>;
export type OwnCheck = z.infer<typeof check>;
