import { visit } from 'jsonc-parser';
import { GatefiveError } from '../../errors.ts';
import { listed } from '../../text/counting.ts';
import { positionsIn } from '../../text/lines.ts';

/** A policy's XML, and where it stands in its file. */
export interface PolicyText {
  xml: string;
  /** The file's line for a line of the XML. */
  lineOf(line: number): number;
  /** Whether it stands inside a file of another kind, such as an ARM, Bicep or Terraform file. */
  isEmbedded: boolean;
}

const START = /<(policies|fragment)[\s>]/g;
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' };
const SAVE_IT = "Save the API's policy as an XML file and give that to --apim, or give an APIOps export.";

/** The one policy in a file. A file with several is refused, since nothing tells to which operations each applies. */
export function policyTextOf(text: string, file: string): PolicyText {
  if (/^\s*</.test(text)) return { xml: text, lineOf: (line) => line, isEmbedded: false };
  const found = /^\s*(\{\s*("|\/[/*])|\[\s*\{)/.test(text) ? inJson(text, file) : inSource(text, file);
  const [first, second] = found;
  if (second) {
    const lines = listed(
      found.map(({ lineOf }) => String(lineOf(1))),
      5,
    );
    const problem = `it holds ${found.length} policies, at lines ${lines}`;
    throw new GatefiveError('file', problem, { file, place: String(second.lineOf(1)), remedy: SAVE_IT });
  }
  // It may still be a statement that was copied out of a policy, after a line of a template.
  return first ?? { xml: /^\s*(%\{|\{[%{])/.test(text) ? text : '', lineOf: (line) => line, isEmbedded: false };
}

function inJson(text: string, file: string): PolicyText[] {
  const found: PolicyText[] = [];
  visit(text, {
    onLiteralValue(xml: unknown, _offset, _length, lineFromZero) {
      if (typeof xml !== 'string' || xml.search(START) < 0) return;
      if (!/^\s*</.test(xml)) throw assembled(file, lineFromZero + 1);
      found.push({ xml, lineOf: () => lineFromZero + 1, isEmbedded: true });
    },
  });
  return found;
}

/** In Bicep, Terraform, YAML or a script, a policy stands as it is on lines of its own, or in one quoted string. */
function inSource(text: string, file: string): PolicyText[] {
  const positionOf = positionsIn(text);
  return [...text.matchAll(START)].map(({ 1: root, index }) => {
    const { line, column } = positionOf(index);
    const closing = `</${root}>`;
    const end = text.indexOf(closing, index);
    const xml = end < 0 ? text.slice(index) : text.slice(index, end + closing.length);
    const lead = text.slice(index - column + 1, index);
    if (/(^|'''|"""|`)\s*$/.test(lead)) return { xml, lineOf: (own) => line + own - 1, isEmbedded: true };
    const quote = /["']/.exec(lead)?.[0];
    if (!quote || xml.includes('\n') || xml.replace(/\\./g, '').includes(quote)) throw assembled(file, line);
    const unescaped = xml.replace(/\\(.)/g, (_, character: string) => ESCAPES[character] ?? character);
    return { xml: unescaped, lineOf: () => line, isEmbedded: true };
  });
}

function assembled(file: string, line: number): GatefiveError {
  const details = { file, place: String(line), remedy: SAVE_IT };
  return new GatefiveError('file', 'this policy is put together by code, and cannot be read', details);
}
