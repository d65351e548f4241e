import { EVENT_ID, type Event, getScalarValue, parseEvents, SCALAR_STYLE, YAMLException } from 'js-yaml';
import { positionsIn } from '../text/lines.ts';
import { withoutComments, withoutControls, withoutFence, withPlainSpaces } from './repairs.ts';
import { indentContinuations } from './yaml-indent.ts';

/** A member of a mapping or a sequence: the events of its key and of its value. An item is its own key. */
interface Member {
  key: number;
  value: number;
}

/**
 * Says where a path of keys is written in JSON or YAML: at its last key, counted from 1. A path that is not
 * written gets the place of its nearest ancestor. The text is parsed once, on the first question.
 */
export function keyLocator(text: string): (keys: string[]) => { line: number; column: number } {
  let offsetOf: ((keys: string[]) => number) | undefined;
  const positionOf = positionsIn(text);
  return (keys) => {
    offsetOf ??= offsets(text);
    return positionOf(offsetOf(keys));
  };
}

export function lineOf(text: string, keys: string[]): number {
  return keyLocator(text)(keys).line;
}

/** The text gets the repairs that the loader makes, so that whatever loads can be located. */
function offsets(written: string): (keys: string[]) => number {
  const repaired = withPlainSpaces(withoutControls(withoutComments(withoutFence(written))));
  const events = eventsOf(repaired);
  if (events) return offsetsIn(repaired, events);
  const { text, original } = indentContinuations(repaired);
  const offsetOf = offsetsIn(text, eventsOf(text) ?? []);
  return (keys) => original(offsetOf(keys));
}

function eventsOf(text: string): Event[] | undefined {
  try {
    return parseEvents(text, { maxDepth: 1000 });
  } catch (error) {
    if (error instanceof YAMLException) return undefined;
    throw error;
  }
}

function offsetsIn(text: string, events: Event[]): (keys: string[]) => number {
  const { after, anchored } = outline(text, events);
  const read = new Map<number, Map<string, Member>>();

  function children(parent: number): number[] {
    const found = [];
    for (let child = parent + 1; child < (after[parent] as number) - 1; child = after[child] as number) {
      found.push(child);
    }
    return found;
  }

  function members(written: number): Map<string, Member> {
    const node = anchored.get(written) ?? written;
    const known = read.get(node);
    if (known) return known;
    const found = new Map<string, Member>();
    read.set(node, found);
    const inner = children(node);
    if (events[node]?.type === EVENT_ID.SEQUENCE) {
      for (const [index, item] of inner.entries()) found.set(String(index), { key: item, value: item });
      return found;
    }
    for (let index = 0; index < inner.length; index += 2) {
      const [key, value] = [inner[index] as number, inner[index + 1] as number];
      const event = events[anchored.get(key) ?? key];
      if (event?.type !== EVENT_ID.SCALAR) continue;
      const name = getScalarValue(text, event);
      if (name === '<<' && event.style === SCALAR_STYLE.PLAIN) merge(found, anchored.get(value) ?? value);
      else found.set(name, { key, value });
    }
    return found;
  }

  function merge(into: Map<string, Member>, value: number): void {
    for (const source of events[value]?.type === EVENT_ID.SEQUENCE ? children(value) : [value]) {
      for (const [name, member] of members(source)) if (!into.has(name)) into.set(name, member);
    }
  }

  return (keys) => {
    // The first event opens the document, and the second is its content.
    let [node, offset] = [1, 0];
    for (const key of keys) {
      const member = members(node).get(key);
      if (!member) break;
      node = member.value;
      offset = startOf(events[member.key]) ?? offset;
    }
    return offset;
  };
}

/** For each event, the one after all that it holds; for each alias, the event of its anchor. */
function outline(text: string, events: Event[]): { after: Uint32Array; anchored: Map<number, number> } {
  const after = new Uint32Array(events.length);
  const anchored = new Map<number, number>();
  const anchors = new Map<string, number>();
  const open: number[] = [];
  events.forEach((event, index) => {
    after[index] = index + 1;
    if (event.type === EVENT_ID.POP) after[open.pop() as number] = index + 1;
    else if (event.type !== EVENT_ID.SCALAR && event.type !== EVENT_ID.ALIAS) open.push(index);
    if (!('anchorStart' in event) || event.anchorStart < 0) return;
    const name = text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) anchored.set(index, anchors.get(name) ?? index);
    else anchors.set(name, index);
  });
  return { after, anchored };
}

function startOf(event: Event | undefined): number | undefined {
  if (event?.type === EVENT_ID.ALIAS) return event.anchorStart - 1;
  if (event?.type !== EVENT_ID.SCALAR) return event && 'start' in event ? event.start : undefined;
  if (event.valueStart < 0) return undefined;
  const quoted = event.style === SCALAR_STYLE.SINGLE_QUOTED || event.style === SCALAR_STYLE.DOUBLE_QUOTED;
  return event.valueStart - (quoted ? 1 : 0);
}
