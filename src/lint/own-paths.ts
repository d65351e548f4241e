import { wordsOf } from '../text/words.ts';
import type { Paths } from './collections.ts';
import { answerOf } from './messages.ts';
import { singularOf, stemOf } from './nouns.ts';
import { conventionFor } from './query-names.ts';
import { collectionPath, type LocatedOperation, nounOf, type Segment } from './routes.ts';

interface Candidate {
  path: string;
  /** An API, or a collection right after an API's version. */
  top: boolean;
  versioned: boolean;
}

/** Finds the path at which a child is also reached without its parent's id. The same word is not proof enough. */
export function ownPaths(paths: Paths): (parent: Segment, child: Segment) => string | undefined {
  const byStem = new Map<string, Map<string, Candidate>>();
  for (const route of paths.routes) {
    for (const [index, segment] of route.segments.entries()) {
      if (!paths.collections.has(segment) || endpointsOf(paths, segment.shape).length === 0) continue;
      const stem = stemOf(nounOf(segment));
      const top = index === route.name || (index === route.version + 1 && !segment.shape.includes('{'));
      const candidate = { path: collectionPath(route, index), top, versioned: route.version >= 0 };
      byStem.set(stem, (byStem.get(stem) ?? new Map()).set(segment.shape, candidate));
    }
  }
  return (parent, child) =>
    [...(byStem.get(stemOf(nounOf(child))) ?? [])].find(([shape, { top, versioned }]) => {
      const aboveParent = `${parent.shape}/`.startsWith(shape.slice(0, shape.lastIndexOf('/') + 1));
      if (shape === child.shape || !(top || aboveParent)) return false;
      return (versioned || !isSearch(paths, shape, parent, child)) && mayBeSame(paths, shape, parent, child);
    })?.[1].path;
}

function endpointsOf({ places }: Paths, shape: string): LocatedOperation[] {
  return [shape, `${shape}/{}`].flatMap((key) => places.get(key)?.endpoints ?? []);
}

/** A search across all parents, with filters but none for the parent, does not reach one child without its parent. */
function isSearch(paths: Paths, shape: string, parent: Segment, child: Segment): boolean {
  const hasIds = (key: string): boolean => paths.places.has(`${key}/{}`);
  const operations = endpointsOf(paths, shape).map(({ operation }) => operation);
  if (hasIds(shape) || !hasIds(child.shape) || operations.some(({ method }) => method !== 'GET')) return false;
  const filters = operations
    .flatMap(({ parameters }) => parameters)
    .filter((parameter) => parameter.in === 'query' && !conventionFor(parameter.name));
  const parentWord = singularOf(wordsOf(nounOf(parent)).at(-1) ?? '');
  const namesParent = (name: string): boolean => wordsOf(name).some((word) => parentWord.endsWith(word));
  return filters.length > 0 && !filters.some(({ name }) => namesParent(name));
}

/** Words that tell one view of a resource from another, and not one resource from another. */
const VIEW = /^(summary|detail|simple|minimal|full|short|list|item|page|response|result|dto|model|resource|v?\d+)$/;

/** The names of the schemas tell an `IssueComment` from a `CommitComment`, and a `FeeRefund` from a `Refund`. */
function mayBeSame(paths: Paths, shape: string, parent: Segment, child: Segment): boolean {
  const singulars = (name: string): string[] => wordsOf(name).map(singularOf);
  const thingsAt = (key: string): string[][] =>
    endpointsOf(paths, key)
      .flatMap((endpoint) => answerOf(paths.api, endpoint).thing ?? [])
      .map((thing) => singulars(thing).filter((word) => !VIEW.test(word)));
  const [nested, own] = [thingsAt(child.shape), thingsAt(shape)];
  const parentWords = singulars(nounOf(parent));
  const alike = (one: string[], other: string[]): boolean => {
    const extra = one.filter((word) => !other.includes(word));
    if (extra.some((word) => parentWords.includes(word))) return false;
    return extra.length === 0 || other.every((word) => one.includes(word));
  };
  return nested.length === 0 || own.length === 0 || nested.some((one) => own.some((other) => alike(one, other)));
}
