import type { Api, Operation } from '../description/api.ts';
import { declaredPublic } from '../description/public-operations.ts';
import { type SignIn, signInOf } from '../description/sign-in.ts';
import { mayHaveEffects } from '../requests/effectful-reads.ts';
import { distinct, groupBy } from '../text/lists.ts';

/** What a description hints at, and only the user can confirm. */
export interface Suggestions extends SignIn {
  /** Those for which the description asks for no credentials. A gateway may guard them all the same. */
  publicOperations: Operation[];
  effectfulReads: Operation[];
  /** The path parameters that most operations share, the commonest first. */
  sharedParameters: { name: string; count: number }[];
}

const MOST_PARAMETERS = 5;

/** `guarded` are the operations for which a policy is known to check the token. */
export function suggestionsFor(api: Api, guarded: Operation[] = []): Suggestions {
  const declared = declaredPublic(api);
  // A description that calls most of a guarded API public has merely left its security out.
  const isCredible = declared.length <= api.operations.length / 2;
  return {
    ...signInOf(api),
    publicOperations: isCredible ? declared.filter((operation) => !guarded.includes(operation)) : [],
    effectfulReads: api.operations.filter(mayHaveEffects),
    sharedParameters: sharedParameters(api.operations),
  };
}

function sharedParameters(operations: Operation[]): Suggestions['sharedParameters'] {
  const uses = operations.flatMap(({ path }) =>
    [...path.matchAll(/(?<=([^/]*)\/)\{([^{}]+)\}/g)].map(([, collection, name = '']) => ({ collection, name })),
  );
  // One value cannot serve an {id} that stands for a user in one path and for an order in another.
  const isAmbiguous = (name: string, own: typeof uses): boolean =>
    /^(id|uuid|key|name)$/i.test(name) && distinct(own.map(({ collection }) => collection)).length > 1;
  return [...groupBy(uses, ({ name }) => name)]
    .filter(([name, own]) => own.length > 1 && !isAmbiguous(name, own))
    .map(([name, own]) => ({ name, count: own.length }))
    .sort((a, b) => b.count - a.count)
    .slice(0, MOST_PARAMETERS);
}
