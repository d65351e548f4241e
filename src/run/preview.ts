import { type Preview, previewCheck } from '../engine/prepare/preview.ts';
import { mayHaveEffects } from '../requests/effectful-reads.ts';
import { apiMetadata, operationMetadata } from '../scenarios/metadata.ts';
import { distinct } from '../text/lists.ts';
import type { RunOptions } from './options.ts';
import type { Scope } from './scope.ts';
import { Secrets } from './secrets.ts';
import { runWarnings } from './warnings.ts';

export interface RunPreview {
  requests: (Omit<Preview, 'alsoWrites'> & { scenario: string })[];
  /** The other addresses that may be written to. */
  alsoWrites: string[];
  /** The reads whose description suggests that they change something. */
  effectfulReads: string[];
  warnings: string[];
}

/** Asks the engine what a run would send. It sends nothing. */
export function preview({ plan, environment }: Scope, options: RunOptions): RunPreview {
  const secrets = new Secrets(environment, options.proxy);
  const host = {
    variable: environment.get,
    defines: (name: string) => environment.variables.has(name),
    environments: environment.aliases,
    now: Date.now,
  };
  const api = apiMetadata(plan);
  const previews = plan.operations.flatMap((planned) => {
    const operation = operationMetadata(plan, planned);
    return planned.checks.map(({ metadata }) => ({
      scenario: metadata.scenario,
      ...previewCheck(host, environment.settings, api, operation, metadata),
    }));
  });
  const listed = new Set(previews.map(({ method, url }) => `${method} ${url} (a control)`));
  return {
    requests: previews.map(({ alsoWrites: _, ...request }) => ({ ...request, url: secrets.mask(request.url) })),
    alsoWrites: distinct(previews.flatMap(({ alsoWrites }) => alsoWrites))
      .filter((line) => !listed.has(line))
      .map((line) => secrets.mask(line)),
    effectfulReads: plan.operations
      .filter(({ operation, config }) => config.changesNothing === undefined && mayHaveEffects(operation))
      .map(({ operation }) => operation.name),
    warnings: runWarnings(plan, environment, options),
  };
}
