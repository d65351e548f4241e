import type { Api } from '../description/api.ts';
import type { Json } from '../text/json.ts';
import { satisfies } from './schema/satisfies.ts';
import { isBinary, keyword, likelyShape, limitsOf, type Shape } from './schema/shape.ts';
import { shielded, unquoted } from './variables.ts';

// A value like the example's that no existing record has. It holds placeholders, which the engine fills for each request.

export interface Fresh {
  value: string;
  /** It carries the unique tag. */
  tagged?: boolean;
}

/** The extremes of what the engine puts in a placeholder's place. A value must satisfy its schema with each. */
const EXTREMES: Record<string, (length: number) => string>[] = [
  {
    unique: () => 'gfvaaaaa',
    digits: (n) => '0'.repeat(n),
    letters: (n) => 'a'.repeat(n),
    capitals: (n) => 'A'.repeat(n),
  },
  {
    unique: () => 'gfvzqxkb',
    digits: (n) => '9'.repeat(n),
    letters: (n) => 'z'.repeat(n),
    capitals: (n) => 'Z'.repeat(n),
  },
];
const SOME_UUID = '0a7ef17e-93c2-4d5b-8e41-5d1c0b9e73af';
const TAG = '{{$unique}}';
const ENOUGH_BITS = 19;
const BITS: Record<string, number> = { unique: 23, guid: 122, digits: 3.3, letters: 4.7, capitals: 4.7 };

/** Undefined where the schema leaves no room. `preferTag` is for a field that should show whose record it is. */
export function freshValue(api: Api, shape: Shape, value: Json, preferTag: boolean): Fresh | undefined {
  const likely = likelyShape(api, shape);
  if (isBinary(shape) || (keyword(likely, 'enum') ?? keyword(likely, 'const')) !== undefined) return undefined;
  const isNumber = typeof value === 'number' || typeof value === 'bigint';
  // An example that looks like a placeholder is not carried over.
  const text = String(value).replaceAll('{', '');
  const fits = (template: string): boolean =>
    EXTREMES.every((extreme) => {
      const filled = template.replace(
        /\{\{\$([a-z]+)(\d*)\}\}/g,
        (_, name: string, length: string) => extreme[name]?.(Number(length)) ?? SOME_UUID,
      );
      return satisfies(api, shape, isNumber ? Number(filled) : filled, true);
    });
  // After "20", eight digits stay within 32 bits.
  const templates = isNumber
    ? ['20{{$digits8}}', ...[6, 5, 4, 3, 2].map((count) => `8{{$digits${count}}}`), ...withNewDigits(text)]
    : typeof value === 'string'
      ? textsLike(text, limitsOf(likely, 'Length').max, preferTag)
      : [];
  // The first that cannot well be an existing value, or else the one with the most chance in it.
  const template =
    templates.find((one) => bitsOf(one) >= ENOUGH_BITS && fits(one)) ??
    templates.filter(fits).sort((a, b) => bitsOf(b) - bitsOf(a))[0];
  if (template === undefined) return undefined;
  return { value: isNumber ? unquoted(shielded(template)) : shielded(template), tagged: template.includes(TAG) };
}

function bitsOf(template: string): number {
  const placeholders = [...template.matchAll(/\{\{\$([a-z]+)(\d*)\}\}/g)];
  return placeholders.reduce((sum, [, name = '', length]) => sum + (BITS[name] ?? 0) * Number(length || 1), 0);
}

function textsLike(text: string, longest: number, preferTag: boolean): string[] {
  if (/^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(text)) return ['{{$guid}}'];
  // No record is for a day in the next century.
  if (/^\d{4}-\d\d-\d\d/.test(text)) return [`21{{$digits2}}${text.slice(4)}`];
  if (/^https?:\/\/[^?#]*$/.test(text)) return [`${text.replace(/\/$/, '')}/${TAG}`];
  const at = text.includes('@') ? text.indexOf('@') : text.length;
  const [head, tail] = [text.slice(0, at), text.slice(at)];
  const room = Math.max(0, longest - 8 - tail.length);
  const tagged = [head.slice(0, room) + TAG + tail, TAG + text, TAG + tail, text.slice(0, -8) + TAG];
  // A backend may strip the letters from a phone number, and find the example's record after all.
  const isNumeric = text.replace(/\D/g, '').length >= Math.max(1, text.replace(/[^a-z]/gi, '').length);
  const digits = withNewDigits(text);
  const kindOf = (run: string): string => (run < 'A' ? 'digits' : run < 'a' ? 'capitals' : 'letters');
  const scrambled = text.replace(/[A-Z]+|[a-z]+|\d+/g, (run) => `{{$${kindOf(run)}${run.length}}}`);
  const spare = Math.min(8, longest - text.length);
  const rest = [
    `${text}{{$digits8}}`,
    '{{$guid}}',
    ...(spare > 0 ? [`${scrambled}{{$digits${spare}}}`] : []),
    scrambled,
  ].filter((one) => one !== text);
  return isNumeric && (!preferTag || /^[\d\W]+$/.test(text))
    ? [...digits, ...tagged, ...rest]
    : [...tagged, ...digits, ...rest];
}

/** The text with its last digits replaced: many if the format allows, and else few. The first digit stays. */
function withNewDigits(text: string): string[] {
  const places = [...text.matchAll(/\d/g)].map(({ index }) => index);
  const changeable = places.length > 1 ? places.slice(1) : [];
  return [8, 4, 2].flatMap((count) => {
    const changed = changeable.slice(-count);
    const marked = text.replace(/\d/g, (digit, index: number) => (changed.includes(index) ? '\0' : digit));
    return changed.length === 0 ? [] : marked.replace(/\0+/g, (run) => `{{$digits${run.length}}}`);
  });
}
