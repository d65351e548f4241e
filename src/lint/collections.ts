import type { Api } from '../description/api.ts';
import { wordsOf } from '../text/words.ts';
import { answerOf, creates } from './messages.ts';
import { isListed, numberOf } from './nouns.ts';
import { type LocatedOperation, nounOf, type Route, routesOf, type Segment } from './routes.ts';
import { isLookupKey, isOperational, isService, isSingleton, isView, startsWithVerb } from './vocabulary.ts';

/** What all paths together show of one place in the tree of paths. */
interface Place {
  endpoints: LocatedOperation[];
  /** The last segments of the shapes right below it. */
  below: Set<string>;
}

/** A plural word with this many words below it, and nothing of its own, only groups them. */
const GROUP_SIZE = 3;

/** The paths of an API, and what they show together. */
export interface Paths {
  api: Api;
  routes: Route[];
  /** By shape. */
  places: Map<string, Place>;
  /** The segments that name a collection, as against an action, a single resource, a view or a group of paths. */
  collections: Set<Segment>;
}

export function pathsOf(api: Api, plurals: string[]): Paths {
  const routes = routesOf(api);
  const places = placesOf(routes);
  return { api, routes, places, collections: collectionsOf(api, routes, places, plurals) };
}

function placesOf(routes: Route[]): Map<string, Place> {
  const root: Place = { endpoints: [], below: new Set() };
  const places = new Map([['', root]]);
  for (const { segments, endpoints } of routes) {
    let above = root;
    for (const { shape } of segments.filter(({ kind }) => kind !== 'version')) {
      above.below.add(shape.slice(shape.lastIndexOf('/') + 1));
      above = places.get(shape) ?? { endpoints: [], below: new Set() };
      places.set(shape, above);
    }
    above.endpoints.push(...endpoints);
  }
  return places;
}

function collectionsOf(api: Api, routes: Route[], places: Map<string, Place>, plurals: string[]): Set<Segment> {
  function isCollection({ segments, name, version }: Route, segment: Segment, index: number): boolean {
    if (segment.kind !== 'word' || index < name || name < 0) return false;
    const noun = nounOf(segment);
    const { endpoints, below } = places.get(segment.shape) as Place;
    const hasIds = below.has('{}') || /\(.*\{/.test(segment.text);
    if (index === name && version === index + 1) return hasIds || !isService(noun);
    if (noun.includes('.') || isView(noun)) return false;

    const forms = endpoints.flatMap((endpoint) => answerOf(api, endpoint).form ?? []);
    const plural = numberOf(noun) === 'plural' || isListed(noun, plurals);
    // `check-runs` is a collection and `check-name` an action.
    if (startsWithVerb(noun) && (wordsOf(noun).length === 1 || !(hasIds || (plural && forms.includes('list'))))) {
      return false;
    }
    const underWord = index > name && segments[index - 1]?.kind === 'word';
    if (hasIds) return index === name || segments[index - 1]?.kind === 'id' || !isLookupKey(noun);
    if (isOperational(noun)) return false;
    if (index === name && endpoints.length > 0) return true;
    if (forms.includes('one')) return false;
    const takes = (method: string): boolean => endpoints.some(({ operation }) => operation.method === method);
    const usedAsOne = forms.includes('list') || endpoints.some(creates) || (takes('GET') && takes('POST'));
    if (usedAsOne && (plural || !underWord)) return true;
    if (!plural || isSingleton(noun)) return false;
    return endpoints.length > 0 || !isGroup(segment.shape);
  }

  /** Whether a plural word with nothing of its own only groups paths, as `billing` does beside it. */
  function isGroup(shape: string): boolean {
    if ((places.get(shape) as Place).below.size >= GROUP_SIZE) return true;
    const above = shape.slice(0, shape.lastIndexOf('/'));
    return [...(places.get(above) as Place).below].some((word) => {
      const { endpoints, below } = places.get(`${above}/${word}`) as Place;
      return endpoints.length === 0 && !below.has('{}') && below.size > 1 && numberOf(word) === 'singular';
    });
  }

  return new Set(
    routes.flatMap((route) => route.segments.filter((segment, index) => isCollection(route, segment, index))),
  );
}
