import { constructFromEvents, EVENT_ID, type Event, getScalarValue, parseEvents, YAMLException } from 'js-yaml';
import type { Json } from '../text/json.ts';
import { cutOff, type Duplicate, MAX_DEPTH, type Parsed, SyntaxFault, tooDeep } from './syntax.ts';
import { indentContinuations } from './yaml-indent.ts';
import { SCHEMA } from './yaml-schema.ts';
import { type Numerals, settle } from './yaml-values.ts';

const MAX_MERGED_KEYS = 1_000_000;
const REMEDIES: [reason: RegExp, remedy: string][] = [
  [/alias|tag\b/, 'Put a value that starts with * or ! in quotes.'],
  [/^bad indentation/, 'Check the indentation, and put quotes round a value that holds ": " or starts with {, [ or @.'],
  [/^deficient/, 'Close the quote or bracket that is open before it. If the line is indented by tabs, use spaces.'],
  [/^unknown escape/, 'Use single quotes round a value that holds a backslash.'],
  [/^tab char/, 'Indent with spaces.'],
];

export function parseYaml(text: string, numerals: Numerals): Parsed<Json> {
  const { data: documents, duplicates } = documentsIn(text);
  const [data = null, ...others] = documents.filter((document) => document !== null);
  if (others.length === 0) return { data: settle(data, text.length, numerals), duplicates };
  throw new SyntaxFault('it holds several YAML documents, parted by ---', undefined, 'Save each as its own file.');
}

function documentsIn(text: string): Parsed<unknown[]> {
  try {
    return construct(text);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const fault = faultOf(error.reason, error.mark?.position);
    if (error.reason !== 'deficient indentation') throw fault;
    const { text: indented, original } = indentContinuations(text);
    try {
      const { data, duplicates } = construct(indented);
      return { data, duplicates: duplicates.map((found) => ({ ...found, offset: original(found.offset) })) };
    } catch (later) {
      if (!(later instanceof YAMLException)) throw later;
      // If the indented lines are still at fault, a bracket or a quote was left open where the trouble began.
      const offset = original(later.mark?.position ?? 0);
      throw /^(deficient|missed comma|unexpected end)/.test(later.reason) ? fault : faultOf(later.reason, offset);
    }
  }
}

function construct(source: string): Parsed<unknown[]> {
  const events = parseEvents(source, { maxDepth: MAX_DEPTH + 2 });
  const options = { source, schema: SCHEMA, maxTotalMergeKeys: MAX_MERGED_KEYS };
  try {
    return { data: constructFromEvents(events, options), duplicates: [] };
  } catch (error) {
    if (!(error instanceof YAMLException) || error.reason !== 'duplicated mapping key') throw error;
    return { data: constructFromEvents(events, { ...options, json: true }), duplicates: duplicatesIn(source, events) };
  }
}

function duplicatesIn(source: string, events: Event[]): Duplicate[] {
  const duplicates: Duplicate[] = [];
  const open: { keys?: Set<string>; nodes: number; key: string }[] = [];
  for (const event of events) {
    const parent = open.at(-1);
    if (event.type === EVENT_ID.POP) open.pop();
    else if (parent && parent.nodes++ % 2 === 0 && parent.keys && event.type === EVENT_ID.SCALAR) {
      const key = getScalarValue(source, event);
      if (parent.keys.has(key) && key !== '<<') {
        duplicates.push({ key, parents: open.slice(1, -1).map((frame) => frame.key), offset: event.valueStart });
      }
      parent.keys.add(key);
      parent.key = key;
    } else if (parent && !parent.keys) parent.key = String(parent.nodes - 1);
    if (event.type === EVENT_ID.MAPPING) open.push({ keys: new Set(), nodes: 0, key: '' });
    else if (event.type === EVENT_ID.SEQUENCE || event.type === EVENT_ID.DOCUMENT) open.push({ nodes: 0, key: '' });
  }
  return duplicates;
}

function faultOf(reason: string, offset?: number): SyntaxFault {
  if (reason.startsWith('nesting exceeded')) return tooDeep(offset);
  if (reason.startsWith('unexpected end of the stream')) return cutOff(offset ?? 0);
  if (reason.startsWith('merge keys exceeded')) {
    return new SyntaxFault(`it merges more than the limit of ${MAX_MERGED_KEYS} keys`, offset, 'Use $ref instead.');
  }
  // The parser quotes aliases and tags, and a password that starts with * or ! is read as one.
  const unquoted = reason.replace(/:? (".*"|!<.*>)|(?<=characters): .*/s, '');
  const remedy = REMEDIES.find(([pattern]) => pattern.test(unquoted))?.[1];
  return new SyntaxFault(`not valid YAML: ${unquoted}`, offset, remedy);
}
