import type { Estate } from '../estate/estate.ts';
import { EstatePlans } from '../estate/plans.ts';
import { scopeLoader } from '../estate/scopes.ts';
import type { RunOptions } from '../run/options.ts';
import { preview, type RunPreview } from '../run/preview.ts';
import { loadScope } from '../run/scope.ts';
import { forEachApi } from './estate.ts';
import { EXIT } from './exit.ts';
import { say, warnAll } from './output.ts';

export async function dryRun(options: RunOptions, estate: Estate | undefined): Promise<void> {
  if (!estate) {
    const shown = await preview(await loadScope(options), options);
    warnAll(shown.warnings);
    return show(shown);
  }
  const plans = new EstatePlans(estate, options);
  const load = scopeLoader(estate, plans, options);
  await forEachApi(await plans.selected(), async (member, warn) => {
    const own = await load(member);
    const shown = await preview(own.scope, own.options);
    say(`\n${member.slug} (${member.file})\n`);
    shown.warnings.forEach(warn);
    show(shown);
    return EXIT.held;
  });
  warnAll(plans.idleDefaults());
}

function show({ requests, alsoWrites, effectfulReads }: RunPreview): void {
  const width = (key: 'scenario' | 'identity'): number =>
    requests.reduce((most, request) => Math.max(most, request[key].length), 0);
  const [scenarios, identities] = [width('scenario'), width('identity')];
  for (const { scenario, identity, method, url, note } of requests) {
    say(`${scenario.padEnd(scenarios)}  ${identity.padEnd(identities)}  ${method} ${url}${note ? `  (${note})` : ''}`);
  }
  if (alsoWrites.length > 0) say(['\nThese may be written to as well:', ...alsoWrites].join('\n  '));
  if (effectfulReads.length > 0) {
    say(
      '\nThese reads have effects, going by their description, and are handled as writes. If one only reads, add its line to the config:',
    );
    say(
      ['operations:', ...effectfulReads.map((name) => `  ${JSON.stringify(name)}: { changesNothing: true }`)].join(
        '\n',
      ),
    );
  }
  say(`\n${requests.length} checks; nothing was sent. A run adds calls for tokens, controls and test data.`);
}
