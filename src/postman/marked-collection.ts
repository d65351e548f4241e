// A collection's mark names its API by its operations, since two APIs may have one title, such as "FastAPI".
// The description's path would not do: the same description must give the same bytes wherever it lies.
import type { Api } from '../description/api.ts';
import { marked, shortHash } from '../files/mark.ts';
import type { Plan } from '../plan/plan.ts';
import { collectionText } from './collection.ts';

const SAMPLE = 16;
const DIGITS = 6;
/** An API gains and loses operations, and two APIs have a few in common, such as `GET /health`. */
const SAME_SHARE = 3 / 4;

/** The text of the collection's file. */
export function markedCollection(plan: Plan): Iterable<string> {
  return marked('collection.json', collectionText(plan), sampleOf(plan.api).join(''));
}

export function isCollectionOf(api: Api, owner: string): boolean {
  const [ours, theirs] = [sampleOf(api), owner.match(new RegExp(`.{${DIGITS}}`, 'g')) ?? []];
  const shared = theirs.filter((hash) => ours.includes(hash));
  return shared.length >= SAME_SHARE * Math.min(ours.length, theirs.length);
}

/** The lowest hashes, so that two versions of a large API give much the same sample. */
function sampleOf({ operations }: Api): string[] {
  return operations
    .map(({ name }) => shortHash(name).slice(0, DIGITS))
    .sort()
    .slice(0, SAMPLE);
}
