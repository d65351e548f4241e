import { join } from 'node:path';
import type { InferredOptionTypes } from 'yargs';
import type { Plan } from '../scenarios/plan.ts';
import { counted } from '../text/counting.ts';
import { type Command, text, toggle } from './command.ts';
import { EXIT } from './exit.ts';
import { DESCRIPTION, PLAN_FLAGS, planOptions } from './flags.ts';
import { complain, say, warnAll } from './output.ts';

const FLAGS = {
  ...PLAN_FLAGS,
  out: { ...text('the folder to write to'), default: 'out' },
  check: toggle('write nothing; exit 1 if the collection on disk is stale'),
};

export const generateCommand: Command<typeof FLAGS> = {
  name: 'generate',
  summary: 'write the Postman collection, and a blank environment if there is none',
  operands: DESCRIPTION,
  flags: FLAGS,
  epilogue: `Examples:
  gatefive generate openapi.yaml
  gatefive generate --extended --tag users --out collections`,
  run: generate,
};

type Flags = InferredOptionTypes<typeof FLAGS>;

async function generate(flags: Flags, [description]: string[]): Promise<void> {
  const options = planOptions(description, flags);
  const { estateFor, forEachApi } = await import('./estate.ts');
  const estate = await estateFor(options, flags.api);
  if (!estate) {
    const { loadPlan } = await import('../scenarios/load.ts');
    const plan = await loadPlan(options);
    warnAll(plan.warnings);
    process.exitCode = await writeCollection(plan, flags);
    return;
  }
  const { EstatePlans } = await import('../estate/plans.ts');
  const plans = new EstatePlans(estate, options);
  await forEachApi(await plans.selected(), async (member, warn) => {
    const { plan } = await plans.of(member);
    plan.warnings.forEach(warn);
    return writeCollection(plan, flags);
  });
  warnAll(plans.idleDefaults());
}

/** Gives the exit code. */
async function writeCollection(plan: Plan, flags: Flags): Promise<number> {
  const [{ collectionText }, { blankEnvironment }, { writeIfAbsent, writeWhole }, { holds }] = await Promise.all([
    import('../postman/collection.ts'),
    import('../postman/variables.ts'),
    import('../files/write.ts'),
    import('../files/compare.ts'),
  ]);
  const file = join(flags.out, `${plan.slug}.postman_collection.json`);
  if (flags.check) {
    if (holds(file, collectionText(plan))) {
      say(`${file} is current.`);
      return EXIT.held;
    }
    complain(`${file} is stale or missing. Run the same command without --check, and commit the result.`);
    return EXIT.failed;
  }
  writeWhole(file, collectionText(plan));
  const requests = plan.operations.reduce((sum, { checks }) => sum + checks.length, 0);
  say(`Wrote ${file}: ${counted(plan.operations.length, 'operation')}, ${counted(requests, 'request')}.`);
  const environment = join(flags.out, `${plan.slug}.postman_environment.json`);
  if (writeIfAbsent(environment, `${JSON.stringify(blankEnvironment(plan), null, 2)}\n`)) {
    say(`Wrote ${environment}: fill in a copy, and keep its secrets out of git.`);
  }
  return EXIT.held;
}
