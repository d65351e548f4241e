import { createHash } from 'node:crypto';
import type { Document, Operation } from '../description/api.ts';
import type { Scenario } from '../engine/scenarios/scenario.ts';
import { packageVersion } from '../package.ts';
import type { Plan } from '../plan/plan.ts';
import { waiversInForce } from '../plan/waivers.ts';
import type { Report, ReportedScenario, Result, RunSelection, WeakExpectation } from '../result/result.ts';
import { summarise } from '../result/summary.ts';
import { distinct } from '../text/lists.ts';
import type { RunEnvironment } from './environment.ts';
import type { RunOptions } from './options.ts';
import { maskLateCookies } from './redact.ts';
import type { Secrets } from './secrets.ts';

type Observations = Pick<Report, 'startedAt' | 'target' | 'results' | 'leftovers' | 'warnings'> & { secrets: Secrets };

export async function assembleReport(
  plan: Plan,
  environment: RunEnvironment,
  options: RunOptions,
  seen: Observations,
): Promise<Report> {
  const { api, config } = plan;
  const { shard, signal } = options;
  maskLateCookies(seen.results, seen.secrets);
  const lines = await linesOf(plan, seen.results);
  return {
    formatVersion: 1,
    toolVersion: packageVersion(),
    api: { title: api.title, slug: plan.slug, file: api.source, sha256: api.hash() },
    environment: environment.name,
    inputs: {
      config: options.description === undefined ? config.file : undefined,
      env: typeof options.env === 'string' ? options.env : undefined,
    },
    target: seen.target,
    writes: environment.settings.writes,
    startedAt: seen.startedAt,
    finishedAt: new Date().toISOString(),
    shards: shard && { covered: [shard.index], total: shard.total },
    interrupted: signal?.aborted ?? false,
    summary: summarise(seen.results),
    selection: selectionOf(plan, environment, options),
    allOperations: {
      count: api.operations.length,
      sha256: operationsHash(plan),
      names: api.operations.map(({ name }) => name),
    },
    scenarios: plan.scenarios.map(reported),
    unselectedScenarios: plan.unselected.map(reported),
    roleIdentities: roleIdentitiesIn(environment),
    operations: plan.operations.map(({ operation, index, permissions, config: { ownership } }) => ({
      name: operation.name,
      index,
      tags: operation.tags,
      roles: permissions.roles && distinct(permissions.roles.flat()),
      shared: ownership === 'shared' || undefined,
      file: operation.document.file,
      line: lines.get(operation),
    })),
    results: seen.results,
    waivers: waiversInForce(config, environment.aliases, Date.parse(seen.startedAt)),
    weakExpectations: weakExpectationsOf(plan),
    leftovers: seen.leftovers,
    warnings: seen.warnings,
  };
}

function reported({ id, title, proves, needs, consequence, owasp, cwe }: Scenario): ReportedScenario {
  return { id, title, proves, needs, consequence, owasp, cwe };
}

/** Any one of these variables shows that the user meant to supply the identity. */
const OF_A_ROLE = /^(role_.+?)_(?:token|client_id|username|refresh_token)$/;

function roleIdentitiesIn({ variables, get }: RunEnvironment): string[] {
  const filled = [...variables.keys()].filter((name) => get(name));
  return distinct(filled.flatMap((name) => OF_A_ROLE.exec(name)?.[1] ?? [])).sort();
}

function selectionOf({ config }: Plan, environment: RunEnvironment, options: RunOptions): RunSelection {
  const { operations = [], tags = [], scenarios = [], extended = config.extended ?? false } = options;
  const scenariosVariable = scenarios.length > 0 ? undefined : environment.get('scenarios');
  return { operations, tags, scenarios, extended, scenariosVariable };
}

/** The description's own hash covers only its main file, and says nothing of the config. */
function operationsHash({ api, config }: Plan): string {
  const operations = api.operations.map(({ name, id, tags }) => [name, id, tags]);
  const excuses = Object.entries(config.operations ?? {}).flatMap(([key, { access, send, ownership }]) =>
    access || send || ownership ? [[key, access, send, ownership]] : [],
  );
  return createHash('sha256')
    .update(JSON.stringify([operations, excuses, config.gateway?.key]))
    .digest('hex');
}

function weakExpectationsOf({ config, scenarios }: Plan): WeakExpectation[] {
  const refusals = scenarios.filter(({ expect }) => Array.isArray(expect) && expect.every((status) => status >= 400));
  const entries = [[undefined, config] as const, ...Object.entries(config.operations ?? {})];
  return entries.flatMap(([operations, { expect }]) =>
    refusals.flatMap(({ id }) => {
      const statuses = [expect?.[id] ?? []].flat();
      return statuses.some((status) => status < 300) ? [{ operations, scenario: id, statuses }] : [];
    }),
  );
}

/** Where the operations with a finding are written. It parses their files again, which a green run is spared. */
async function linesOf({ operations }: Plan, results: Result[]): Promise<Map<Operation, number>> {
  const lines = new Map<Operation, number>();
  const wanted = new Set(results.filter(({ finding }) => finding).map(({ operation }) => operation));
  if (wanted.size === 0) return lines;
  const { locator } = await import('../description/locate.ts');
  const locators = new Map<Document, ReturnType<typeof locator>>();
  for (const { operation } of operations) {
    if (!wanted.has(operation.name)) continue;
    const locate = locators.get(operation.document) ?? locator(operation.document);
    locators.set(operation.document, locate);
    lines.set(operation, locate(operation.pointer).line);
  }
  return lines;
}
