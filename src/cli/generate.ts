import type { InferredOptionTypes } from 'yargs';
import { type Command, text, toggle } from './command.ts';
import { DESCRIPTION, PLAN_FLAGS, planOptions } from './flags.ts';
import { warnAll } from './output.ts';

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
  const [{ estateFor, forEachApi }, { writeCollection }] = await Promise.all([
    import('./estate.ts'),
    import('./write-collection.ts'),
  ]);
  const estate = await estateFor(options, flags.api);
  if (!estate) {
    const { loadPlan } = await import('../plan/load.ts');
    const plan = await loadPlan(options);
    warnAll(plan.warnings);
    process.exitCode = writeCollection(plan, flags);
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
