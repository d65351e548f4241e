import { groupBy } from '../text/lists.ts';

/** A key of the config's `operations`, and how many operations it stands for. */
export interface OperationKey {
  key: string;
  count: number;
}

/**
 * Gives a function that names some operations in few keys. A glob is used only where every operation of
 * `all` that it matches is among them. With no `all`, a glob might match anything, so each is named exactly.
 */
export function operationNamer(all: string[]): (names: string[]) => OperationKey[] {
  const matched = byGlob(all);
  return (names) => {
    const left = new Set(names);
    const keys: OperationKey[] = [];
    // Of two globs with the same operations, the narrower is less likely to catch one that is added later.
    const candidates = [...byGlob(names)]
      .filter(([glob, own]) => own.length === matched.get(glob)?.length)
      .sort(([a, ofA], [b, ofB]) => ofB.length - ofA.length || b.length - a.length);
    for (const [key, own] of candidates) {
      const fresh = own.filter(({ name }) => left.has(name));
      if (fresh.length < 2) continue;
      keys.push({ key, count: fresh.length });
      for (const { name } of fresh) left.delete(name);
    }
    // A key with * is read as a glob, so an operation with one in its path has no exact name.
    const isExact = (name: string): boolean => !name.includes('*');
    return [...keys, ...[...left].filter(isExact).map((key) => ({ key, count: 1 }))];
  };
}

function byGlob(names: string[]): Map<string, { name: string }[]> {
  return groupBy(
    names.flatMap((name) => globsOf(name).map((glob) => ({ name, glob }))),
    ({ glob }) => glob,
  );
}

/** Each prefix of an operation's path as a glob, for its own method and for any. */
function globsOf(name: string): string[] {
  const [, method = '', path = ''] = /^(\S+) (.*)$/s.exec(name) ?? [];
  return Array.from(path.matchAll(/[/?#]|$/g), ({ index }) => path.slice(0, index))
    .filter((prefix) => !prefix.includes('*') && !prefix.endsWith('/'))
    .flatMap((prefix) => [`${method} ${prefix}/**`, `* ${prefix}/**`]);
}
