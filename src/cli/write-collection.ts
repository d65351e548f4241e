import { join } from 'node:path';
import { holds } from '../files/compare.ts';
import { replaceFile } from '../files/replace.ts';
import { writeIfAbsent } from '../files/write.ts';
import type { Plan } from '../plan/plan.ts';
import { isCollectionOf, markedCollection } from '../postman/marked-collection.ts';
import { blankEnvironment } from '../postman/variables.ts';
import { counted } from '../text/counting.ts';
import { EXIT } from './exit.ts';
import { complain, say, warn } from './output.ts';

/** Gives the exit code. */
export function writeCollection(plan: Plan, flags: { out: string; check?: boolean }): number {
  const file = join(flags.out, `${plan.slug}.postman_collection.json`);
  if (flags.check) {
    if (holds(file, markedCollection(plan))) {
      say(`${file} is current.`);
      return EXIT.held;
    }
    complain(`${file} is stale or missing. Run the same command without --check, and commit the result.`);
    return EXIT.failed;
  }
  replaceFile(file, markedCollection(plan), {
    isOwner: (owner) => isCollectionOf(plan.api, owner),
    warn,
    advice: 'The lasting place for a request of your own is "checks" in the config.',
  });
  const requests = plan.operations.reduce((sum, { checks }) => sum + checks.length, 0);
  say(`Wrote ${file}: ${counted(plan.operations.length, 'operation')}, ${counted(requests, 'request')}.`);
  const environment = join(flags.out, `${plan.slug}.postman_environment.json`);
  if (writeIfAbsent(environment, `${JSON.stringify(blankEnvironment(plan), null, 2)}\n`)) {
    say(`Wrote ${environment}: fill in a copy, and keep its secrets out of git.`);
  }
  return EXIT.held;
}
