import { isObject, type Json, tryJson } from '../../text/json.ts';

// Compares two refusals by what they say. A shared shape is no evidence, and a trace id is no difference.

/** One value of a body, with ids, times and paths blanked. */
interface Statement {
  place: string;
  text: string;
}

/** Fewer words, such as "Access denied", could be anyone's. */
const SENTENCE = 4;

function statementsOf(body: string): Statement[] {
  const blanked = (text: string): string =>
    text
      .split(/\s+/)
      .filter(Boolean)
      .map((word) => (/[\d/]/.test(word) ? '#' : word))
      .join(' ');
  const walk = (node: Json | undefined, place: string): Statement[] => {
    // A gateway may wrap the backend's JSON as a string.
    const value = typeof node === 'string' && node.startsWith('{') ? (tryJson(node) ?? node) : node;
    if (typeof value !== 'object' || value === null) return [{ place, text: blanked(String(value)) }];
    const inner = Object.entries(value).flatMap(([key, child]) => walk(child, `${place}.${key}`));
    return inner.length > 0 ? inner : [{ place, text: '' }];
  };
  // No refusal is this long, and comparing takes time that grows with the square of the length.
  const start = body.slice(0, 16_000);
  return walk(tryJson(start) ?? start.replace(/<[^<>]*>/g, ' '), '');
}

function wordCount(text: string): number {
  return text.match(/\p{L}{2,}/gu)?.length ?? 0;
}

export function isSentence(text: string): boolean {
  return wordCount(text) >= SENTENCE;
}

function isAmong(list: Statement[], { place, text }: Statement): boolean {
  return list.some((other) => other.place === place && other.text === text);
}

/**
 * Whether the gateway's answer passes on the backend's: as it is, with additions, or wrapped.
 * `gatewaySays` holds the gateway's own refusals. What differs between the original and its repeat is left out.
 */
export function passesThrough(
  answer: string,
  original: string,
  gatewaySays: string[] = [],
  repeat = original,
): boolean {
  if (answer === original) return true;
  const said = statementsOf(answer);
  const repeated = statementsOf(repeat);
  const stable = statementsOf(original).filter((statement) => isAmong(repeated, statement));
  const usual = gatewaySays.flatMap(statementsOf).map(({ text }) => text);
  const unusual = (list: Statement[]): Statement[] => list.filter(({ text }) => !usual.includes(text));

  if (stable.every((statement) => isAmong(said, statement))) {
    // A sentence that the gateway added is its own reason, unless the backend's reason is there as well.
    const added = unusual(said).filter(({ place }) => !repeated.some((other) => other.place === place));
    return !added.some(({ text }) => isSentence(text)) || unusual(stable).some(({ text }) => isSentence(text));
  }
  const isNested = ({ place, text }: Statement): boolean =>
    place !== '' && said.some((other) => other.place.endsWith(place) && other.text === text);
  if (stable.every(isNested)) return true;

  // A gateway with an error format of its own keeps at least the backend's message.
  const [message] = unusual(stable).sort((a, b) => wordCount(b.text) - wordCount(a.text));
  if (!message || wordCount(message.text) < 2 || isAmong(said, message)) return false;
  return said.some(({ text }) => (isSentence(message.text) ? text.includes(message.text) : text === message.text));
}

/** Whether an answer has a sentence with which the gateway refuses. One that it puts on every error does not count. */
export function repeatsGateway(answer: string, gatewaySays: string[]): boolean {
  const refusals = gatewaySays.map((body) => statementsOf(body).map(({ text }) => text));
  const refusalsDiffer = new Set(refusals.map(String)).size > 1;
  return statementsOf(answer).some(({ text }) => {
    const times = refusals.filter((texts) => texts.includes(text)).length;
    const soundsLikeRefusal = /token|jwt|key|auth|denied|forbid|credential|role|permi/i.test(text);
    return isSentence(text) && times > 0 && (refusalsDiffer ? times < refusals.length : soundsLikeRefusal);
  });
}

/** Whether a body holds a message, as it is or in JSON's escapes. */
export function holdsMessage(body: string, message: string): boolean {
  // A message that was pasted into the config may have no-break spaces, or accents that are composed otherwise.
  const holds = (text: string, part: string): boolean => text.normalize('NFKC').includes(part.normalize('NFKC'));
  const json = tryJson(body);
  return (
    holds(body, message) || (json !== undefined && holds(JSON.stringify(json), JSON.stringify(message).slice(1, -1)))
  );
}

/** Whether a body says more than the name of its status. Two programs seldom do that in the same words. */
export function hasOwnWording(body: string): boolean {
  return statementsOf(body).some(({ text }) => wordCount(text.replace(/unauthori[sz]ed|forbidden/gi, '')) >= 2);
}

/** The top-level fields of a JSON body, or else whether it is markup, text or empty. */
export function layoutOf(body: string): string {
  const json = tryJson(body);
  // A gateway may wrap the backend's refusals as it does its own, so the fields of what is wrapped count too.
  const inner = (value: Json | undefined): string =>
    isObject(value) ? `(${Object.keys(value).sort().join(' ')})` : '';
  if (isObject(json))
    return `{${Object.entries(json)
      .map(([name, value]) => name + inner(value))
      .sort()}}`;
  return body.trim() === '' ? 'empty' : /^\s*</.test(body) ? 'markup' : 'text';
}
