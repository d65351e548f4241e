import * as z from 'zod';
import type { Report, Setting } from '../result/result.ts';

// Objects are open: a later release may add fields to version 1, and a merge keeps those of a result.
const object = z.looseObject;
const text = z.string();
const texts = z.array(text);
const count = z.int().min(0);
const shard = z.int().min(1).max(1_000_000);
const headers = z.array(z.tuple([text, text])).describe('Pairs of name and value.');

const exchange = {
  request: object({ method: text, url: text, headers, body: text.optional() }).meta({ id: 'request' }),
  response: object({ status: count, statusText: text, headers, body: text })
    .meta({ id: 'response', description: 'Absent when nothing answered.' })
    .optional(),
};

const curl = text.optional().describe('A POSIX shell command that repeats the request, with secrets as variables.');

const setting: z.ZodType<string | Setting> = z
  .lazy(() => z.union([text, z.record(text, setting)]))
  .meta({ id: 'setting' });

const fix = z.discriminatedUnion('kind', [
  object({ kind: z.literal('expect'), scenario: text, status: count }),
  object({ kind: z.literal('parameter'), names: texts }),
  object({ kind: z.literal('access'), access: z.enum(['public', 'key-only', 'signed-in']) }),
  object({ kind: z.literal('send-refusals') }),
  object({ kind: z.literal('waiver') }),
  object({ kind: z.literal('ownership'), key: text }),
  object({ kind: z.literal('setting'), path: texts, value: setting }),
]);

const result = object({
  operation: text.describe('The method and the public path: the name of one of the operations.'),
  scenario: text.describe('The id of one of the scenarios.'),
  verdict: z.enum(['pass', 'fail', 'inconclusive', 'skipped']),
  status: count.nullable().describe('Null when nothing was sent, or nothing answered.'),
  reason: text,
  unconfirmed: texts.describe('What a pass could not show, each with the way to show it.'),
  expected: text.describe('The answer that would pass, in words.'),
  finding: object({
    cause: text,
    title: text,
    layer: z.enum(['gateway', 'backend', 'setup', 'network']),
    remedy: text,
    consequence: text.optional().describe("What a failure means, in place of its scenario's consequence."),
  })
    .optional()
    .describe('Why the check failed or was inconclusive.'),
  skipCause: z
    .enum(['waived', 'excused', 'shared', 'unsafe', 'lacking', 'no-case'])
    .optional()
    .describe('Why the check was skipped.'),
  fix: fix.optional().describe('A change to the config that would settle it, if the API is meant to answer so.'),
  known: z.literal(true).optional().describe('The baseline lists it, so it does not decide the exit code.'),
  mayHaveChanged: text.optional().describe('Set when the check may have changed data that is still there.'),
  exchange: object(exchange)
    .optional()
    .describe(
      'Secrets are masked, long bodies cut, and a served body is only its shape. Absent when nothing was sent.',
    ),
  controls: z
    .array(object({ purpose: text, ...exchange, curl }))
    .optional()
    .describe('Further calls, made to find out why the request was answered as it was.'),
  curl,
});

const scenario = object({
  id: text,
  title: text,
  proves: text.optional().describe('What a pass shows.'),
  needs: text.optional().describe('What it takes to run, beyond what the five default scenarios take.'),
  consequence: text.describe('What a failure means.'),
  owasp: text,
  cwe: text,
}).meta({ id: 'scenario' });

export const reportSchema = object({
  formatVersion: z.literal(1),
  toolVersion: text,
  api: object({ title: text, slug: text, file: text, sha256: text.describe("Of the description's main file.") }),
  environment: text,
  inputs: object({ config: text.optional(), env: text.optional() })
    .optional()
    .describe('The config that named the description, and the environment as it was asked for.'),
  target: object({ gateway: text.nullable(), backend: text.nullable() }),
  writes: z.enum(['none', 'own', 'any']),
  startedAt: z.iso.datetime(),
  finishedAt: z.iso.datetime(),
  shards: object({ covered: z.array(shard).min(1), total: shard })
    .optional()
    .describe('The shards that this report covers, counted from 1. Absent when the run was not sharded.'),
  interrupted: z.boolean(),
  summary: object({
    pass: count,
    fail: count,
    inconclusive: count,
    skipped: count,
    unconfirmed: count.describe('The passes that have something unconfirmed. They are also counted in pass.'),
  }),
  selection: object({
    operations: texts,
    tags: texts,
    scenarios: texts,
    extended: z.boolean(),
    scenariosVariable: text.optional().describe('The variable "scenarios", where it narrowed the run.'),
  })
    .optional()
    .describe('What the run was asked to cover. An empty list of globs narrows nothing.'),
  allOperations: object({ count, sha256: text, names: texts.optional() })
    .optional()
    .describe(
      'All operations, selected or not: how many, a hash of them and of what the config excuses, and their names.',
    ),
  scenarios: z.array(scenario),
  unselectedScenarios: z
    .array(scenario)
    .optional()
    .describe('The scenarios that the run could have had, and was not asked for.'),
  roleIdentities: texts.optional().describe('The identities of single roles that the environment supplies.'),
  operations: z.array(
    object({
      name: text,
      index: count.describe('Its place among all operations of the description.'),
      tags: texts,
      roles: texts.optional().describe('The roles that may call it, where known.'),
      shared: z.literal(true).optional().describe('The config says that all users share its records.'),
      file: text,
      line: z.int().min(1).optional().describe('Known for an operation with a failure or an inconclusive result.'),
    }),
  ),
  results: z.array(result).describe('In the order of the operations, then of the scenarios.'),
  waivers: z
    .array(
      object({
        operations: texts.optional(),
        scenarios: texts.optional(),
        environments: texts.optional(),
        until: text.optional().describe('The last day (UTC) on which it holds.'),
        reason: text,
      }),
    )
    .describe("The config's waivers that hold in this environment."),
  weakExpectations: z
    .array(object({ operations: text.optional(), scenario: text, statuses: z.array(count) }))
    .optional()
    .describe('Each "expect" of the config that accepts a 2xx for a refusal, with its key under "operations", if any.'),
  baseline: object({ file: text, fixed: z.array(object({ operation: text, scenario: text })) })
    .optional()
    .describe('The file of known failures, and the checks that it lists which passed.'),
  leftovers: z
    .array(object({ operation: text, resource: text, reason: text }))
    .describe('Resources that the run created, or may have created, and did not remove.'),
  warnings: texts,
}).meta({ title: 'gatefive report, format version 1' }) satisfies z.ZodType<Report>;
