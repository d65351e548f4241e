// Whoever finds a fault in a config names its place by keys, such as `checks.no-credit.as`. This finds the line.
import { GatefiveError } from '../errors.ts';
import { lineOf } from '../files/locate.ts';
import { parseData } from '../files/parse.ts';
import { readText } from '../files/read.ts';
import type { Json } from '../text/json.ts';

/** A config's error with its line. Any other comes back as it is. In an estate, the key may be one of the defaults. */
export function withLine<Thrown>(error: Thrown, defaultsFile?: string): Thrown | GatefiveError {
  if (!(error instanceof GatefiveError) || error.code !== 'config' || !error.file || error.line) return error;
  const { problem, place, remedy, cause } = error;
  const files = defaultsFile === undefined ? [error.file] : [error.file, defaultsFile];
  const [best] = files.flatMap((file) => find(file, error) ?? []).sort((a, b) => b.keys.length - a.keys.length);
  if (!best) return error;
  return new GatefiveError('config', problem, {
    file: best.file,
    line: lineOf(best.text, best.keys),
    place,
    remedy,
    cause,
  });
}

function find(
  file: string,
  { place, problem }: GatefiveError,
): { file: string; text: string; keys: string[] } | undefined {
  try {
    const text = readText(file, 'config');
    const { keys, node } = follow(parseData(text, file, 'config'), place ?? '');
    // A message quotes the name at fault, such as one key or one glob among those at that place.
    const quoted = /"(.+?)"(?=[\s,.]|$)/.exec(problem)?.[1];
    const all = [...keys, ...((quoted && keysTo(quoted, node)) || [])];
    return all.length > 0 ? { file, text, keys: all } : undefined;
  } catch {
    // The file cannot be read, which is then the error itself.
    return undefined;
  }
}

/** Goes as far along a dotted place as the config does. A key may hold dots itself, so each that fits is tried. */
function follow(node: Json | undefined, place: string): { keys: string[]; node: Json | undefined; left: number } {
  const ways = childrenOf(node)
    .filter(([key]) => `${place}.`.startsWith(`${key}.`))
    .map(([key, child]) => {
      const rest = follow(child, place.slice(key.length + 1));
      return { ...rest, keys: [key, ...rest.keys] };
    });
  return ways.sort((a, b) => a.left - b.left)[0] ?? { keys: [], node, left: place.length };
}

/** The way to the nearest key or value that is this name. */
function keysTo(name: string, start: Json | undefined): string[] | undefined {
  const waiting = [{ keys: [] as string[], node: start }];
  for (const { keys, node } of waiting) {
    if (keys.at(-1) === name || node === name || node === `!${name}`) return keys;
    waiting.push(...childrenOf(node).map(([key, child]) => ({ keys: [...keys, key], node: child })));
  }
  return undefined;
}

function childrenOf(node: Json | undefined): [string, Json | undefined][] {
  return typeof node === 'object' && node !== null ? Object.entries(node) : [];
}
