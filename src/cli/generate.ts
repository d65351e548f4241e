import { join } from 'node:path';
import type { InferredOptionTypes } from 'yargs';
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

async function generate(flags: InferredOptionTypes<typeof FLAGS>, [description]: string[]): Promise<void> {
  const [{ loadPlan }, { collectionText }, { blankEnvironment }, { writeIfAbsent, writeWhole }, { holds }] =
    await Promise.all([
      import('../scenarios/load.ts'),
      import('../postman/collection.ts'),
      import('../postman/variables.ts'),
      import('../files/write.ts'),
      import('../files/compare.ts'),
    ]);
  const plan = await loadPlan(planOptions(description, flags));
  warnAll(plan.warnings);
  const file = join(flags.out, `${plan.slug}.postman_collection.json`);
  if (flags.check) {
    if (holds(file, collectionText(plan))) return say(`${file} is current.`);
    complain(`${file} is stale or missing. Run the same command without --check, and commit the result.`);
    process.exitCode = EXIT.failed;
    return;
  }
  writeWhole(file, collectionText(plan));
  const requests = plan.operations.reduce((sum, { checks }) => sum + checks.length, 0);
  say(`Wrote ${file}: ${counted(plan.operations.length, 'operation')}, ${counted(requests, 'request')}.`);
  const environment = join(flags.out, `${plan.slug}.postman_environment.json`);
  if (writeIfAbsent(environment, `${JSON.stringify(blankEnvironment(plan), null, 2)}\n`)) {
    say(`Wrote ${environment}: fill in a copy, and keep its secrets out of git.`);
  }
}
