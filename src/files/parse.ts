import { type ErrorCode, GatefiveError } from '../errors.ts';
import type { Json } from '../text/json.ts';
import { positionsIn } from '../text/lines.ts';
import { parseJson } from './json.ts';
import { isMeantAsJson, STARTS_AS_JSON, withoutControls, withoutFence, withPlainSpaces } from './repairs.ts';
import { type Duplicate, type Parsed, SyntaxFault } from './syntax.ts';
import { parseYaml } from './yaml.ts';

/** What a download or a merge leaves in place of the file. */
const NOT_DATA: [start: RegExp, problem: string, remedy: string][] = [
  [
    /^\s*<(?:!doctype html|html|head|body|script|meta|!--|\?xml[^>]*>\s*<(?:!doctype )?html)/i,
    'this is an HTML page, such as a login or documentation page',
    'Download the JSON or YAML file itself, after signing in if need be.',
  ],
  [/^\s*<[?a-z]/i, 'this is XML, not JSON or YAML', 'Export it as JSON or YAML.'],
  [/^version https:\/\/git-lfs/, 'this is a Git LFS pointer, not the file', 'Run "git lfs pull".'],
];

/** Is told of a duplicate key, and says whether it can be borne. */
type BearDuplicate = (duplicate: Duplicate, place: string) => boolean;

/** JSON or YAML, told apart by content and not by the file's extension. An empty file is null. */
export function parseData(text: string, file: string, code: ErrorCode, bear?: BearDuplicate): Json {
  const [, problem, remedy] = NOT_DATA.find(([start]) => start.test(text)) ?? [];
  if (problem && remedy) throw new GatefiveError(code, problem, { file, remedy });
  const positionOf = positionsIn(text);
  const placeOf = (offset: number): string => {
    const { line, column } = positionOf(offset);
    return `${line}:${column}`;
  };
  try {
    const { data, duplicates } = parseEither(withoutFence(text), code);
    const duplicate = duplicates.find((found) => !bear?.(found, placeOf(found.offset)));
    if (!duplicate) return data;
    const key = code === 'environment' ? 'this key' : `the key "${duplicate.key}"`;
    throw new SyntaxFault(`${key} stands twice, and one would be lost`, duplicate.offset, 'Merge the two entries.');
  } catch (error) {
    if (error instanceof RangeError) {
      // A pattern runs out of stack on one value of many megabytes.
      throw new GatefiveError(code, 'a value is too long to be read', { file, remedy: 'Shorten the longest value.' });
    }
    if (!(error instanceof SyntaxFault)) throw error;
    const conflict = text.search(/^<{7} /m);
    const { message, offset, remedy } =
      conflict < 0 ? error : new SyntaxFault('it holds a merge conflict', conflict, 'Resolve the conflict.');
    throw new GatefiveError(code, message, { file, place: offset === undefined ? undefined : placeOf(offset), remedy });
  }
}

function parseEither(text: string, code: ErrorCode): Parsed<Json> {
  const asYaml = (): Parsed<Json> => {
    const printable = code === 'description' ? withoutControls(text) : text;
    return parseYaml(withPlainSpaces(printable), code === 'environment' ? 'text' : 'by-schema');
  };
  if (!STARTS_AS_JSON.test(text)) return asYaml();
  try {
    return parseJson(text);
  } catch (fault) {
    // YAML's flow style starts as JSON does. It would also take a typing error in JSON for a value.
    if (isMeantAsJson(text)) throw fault;
    return asYaml();
  }
}
