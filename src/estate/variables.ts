import { type Environment, processName } from '../config/environment.ts';
import { VARIABLE } from '../requests/variables.ts';
import type { KnownVariables } from '../run/variables.ts';

/** Limits that the command line sets for the whole run. An API's own value in a file must not loosen them. */
const LIMITS = ['writes', 'rate_limit'];

interface Reader {
  slug: string;
  /** The prefixes of all of the estate's APIs. */
  prefixes: Set<string>;
  /** The names that mean something to this API. */
  known: KnownVariables;
  /** The variables of the command line. */
  given: Record<string, string>;
}

export function prefixOf(slug: string): string {
  return `${slug.replaceAll('-', '_')}_`;
}

/** The estate's environment as one API sees it: `<slug>_<name>` is its `<name>`, and other APIs' variables are set aside. */
export function environmentOfApi(shared: Environment, { slug, prefixes, known, given }: Reader): Environment {
  const { names, has: isKnown } = known;
  // A process variable has no case, and no other sign than the underscore.
  const spelt = (name: string): string =>
    isKnown(name) || shared.variables.has(name)
      ? name
      : ([...names, ...shared.variables.keys()].find((other) => processName(other) === processName(name)) ?? name);
  const own = new Map<string, string>();
  const common = new Map<string, string>();
  const foreign = new Map<string, string>();
  for (const [name, value] of shared.variables) {
    const prefix = ownerOf(name, prefixes, isKnown);
    (prefix === undefined ? common : prefix === prefixOf(slug) ? own : foreign).set(name, value);
  }

  // The prefixed names come first, so that a report calls a secret by the name under which the user set it.
  const variables = new Map([...own, ...common]);
  const secret = new Set(shared.secret);
  for (const [prefixed, value] of own) {
    const name = spelt(prefixed.slice(prefixOf(slug).length));
    const isBlank = value === '' && name !== 'base_path';
    if (isBlank || (LIMITS.includes(name) && name in given && !(prefixed in given))) continue;
    const replaced = common.get(name);
    if (replaced) foreign.set(name, replaced);
    if (secret.has(prefixed) || secret.has(name)) secret.add(name).add(prefixed);
    variables.set(name, value);
  }

  // A value may name another API's variable. The loop also visits those that it adds.
  const prefixed = new Set(own.keys());
  for (const value of variables.values()) {
    for (const [, name = ''] of value.matchAll(VARIABLE)) {
      const named = foreign.get(name);
      if (named === undefined || variables.has(name)) continue;
      variables.set(name, named);
      prefixed.add(name);
    }
  }
  return { ...shared, variables, secret, foreign, prefixed };
}

/**
 * The prefix of the API that a variable belongs to. With the slugs `orders` and `orders-backend`, the name
 * `orders_backend_url` is the first's, since only then is the rest a known name. Otherwise the longest slug wins.
 */
function ownerOf(name: string, prefixes: Set<string>, isKnown: (name: string) => boolean): string | undefined {
  if (isKnown(name)) return undefined;
  const candidates = Array.from(name.matchAll(/_/g), ({ index }) => name.slice(0, index + 1))
    .filter((prefix) => prefixes.has(prefix))
    .reverse();
  return candidates.find((prefix) => isKnown(name.slice(prefix.length))) ?? candidates[0];
}
