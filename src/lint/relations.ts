import type { Config } from '../config/schema.ts';
import type { Located } from '../description/api.ts';
import { child } from '../description/pointer.ts';
import { GatefiveError } from '../errors.ts';
import { didYouMean } from '../text/nearest.ts';
import type { Paths } from './collections.ts';
import { ownPaths } from './own-paths.ts';
import { pathTo, type Route, type Segment } from './routes.ts';

/** A child collection under the id of a parent, as one route has it. */
export interface Relation {
  route: Route;
  kind: 'composition' | 'aggregation';
  /** The index of the child's segment. */
  index: number;
  child: Segment;
  parent: Segment;
  /** The path at which the child is reached without its parent's id. */
  ownPath?: string;
}

export function relationsOf(paths: Paths, config: Config): Relation[] {
  const declared = declarations(paths, config);
  const ownPathOf = ownPaths(paths);
  return paths.routes.flatMap((route) =>
    route.segments.flatMap((child, index) => {
      const parent = parentOf(route, index);
      if (!parent || !(paths.collections.has(child) || declared.has(child.shape))) return [];
      const ownPath = ownPathOf(parent, child);
      const kind = declared.get(child.shape) ?? (ownPath ? 'aggregation' : 'composition');
      return [{ route, kind, index, child, parent, ownPath }];
    }),
  );
}

/** Where a path declares its relation, if it does. */
export function declarationOf(route: Route): Located | undefined {
  return route.items.map((item) => child(item, 'x-relation')).find(({ node }) => node !== undefined);
}

function parentOf({ segments, name }: Route, index: number): Segment | undefined {
  if (segments[index]?.kind !== 'word' || segments[index - 1]?.kind !== 'id' || index <= name) return undefined;
  return segments.slice(0, index).findLast(({ kind }) => kind === 'word');
}

/** By the shape of the child. A declaration on any of a child's paths holds for them all. */
function declarations({ routes, collections }: Paths, config: Config): Map<string, Relation['kind']> {
  const declared = new Map<string, Relation['kind']>();
  const shapes = new Map<string, string>();
  const anonymous = (path: string): string => path.replace(/\{[^{}]*\}/g, '{}').replace(/\/$/, '');
  for (const route of routes) {
    const children = route.segments.filter((_, index) => parentOf(route, index));
    const last = children.findLast((segment) => collections.has(segment)) ?? children.at(-1);
    if (!last) continue;
    shapes.set(route.path, last.shape);
    for (const segment of children) shapes.set(pathTo(route, route.segments.indexOf(segment)), segment.shape);
    const kind = declarationOf(route)?.node;
    if (kind === 'composition' || kind === 'aggregation') declared.set(last.shape, kind);
  }
  for (const [path, kind] of Object.entries(config.lint?.relations ?? {})) {
    const match = [...shapes].find(([known]) => anonymous(known) === anonymous(path));
    // An estate's default need not apply to each of its APIs.
    if (!match && config.defaults?.lint?.relations?.[path]) continue;
    if (!match) {
      throw new GatefiveError('config', `"${path}" is not the path of a child collection`, {
        file: config.file,
        place: 'lint.relations',
        remedy: `${didYouMean(path, [...shapes.keys()])}Give a public path such as /orders/v1/{id}/lines.`,
      });
    }
    declared.set(match[1], kind);
  }
  return declared;
}
