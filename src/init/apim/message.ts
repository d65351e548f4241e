import { isAnswer, statusOf } from './element.ts';
import type { Notes } from './notes.ts';
import { replacesRefusal } from './statements.ts';
import type { PolicyChain } from './steps.ts';
import type { TokenCheck } from './token-check.ts';

/** The words of which any server makes its refusals. */
const STOCK_WORD =
  /^(\d+|(un|not)?authori[sz](ed|ation)|(un)?authenticat(ed|ion)|forbidden|access|denied|token|jwt|bearer|credentials?|(in)?valid|validation|expired|missing|required|failed|error|request|user|bad|please|log|in|login|allowed|permissions?|you|are|is|has|not|no|or|the|a)$/;

/** Whether a backend is unlikely to refuse with the same text. */
function isDistinctive(message: string): boolean {
  const words = message.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.length > 5 || (words.length > 1 && !words.every((word) => STOCK_WORD.test(word)));
}

/**
 * The message with which the gateway refuses every bad token. A doubtful one is left out: a wrong message would turn
 * the gateway's refusals into failures, and a common one would turn the backend's into passes.
 */
export function messageOf(checks: TokenCheck[], chains: PolicyChain[], notes: Notes): string | undefined {
  const [first] = checks;
  const other = checks.find(({ message }) => message !== first?.message);
  if (other) {
    notes.leaveOpen(
      'several-messages',
      other.place,
      'The token checks refuse with different messages, so gateway.message is not set.',
    );
  }
  // Each statement that gives other refusals has a notice of its own.
  if (other || !first?.message || chains.some(hasOtherRefusals)) return undefined;
  const { message, place } = first;
  if (/\{[\w.-]+\}/.test(message)) {
    notes.leaveOpen('message', place, 'The message of a refusal depends on a placeholder. Set gateway.message.');
  } else if (!isDistinctive(message)) {
    const reason = `The message "${message}" is too short to tell the gateway from a backend`;
    notes.leaveOpen(
      'common-message',
      place,
      `${reason}, so gateway.message is not set. Give the policy a message of its own.`,
    );
  } else return message;
  return undefined;
}

/** Whether a caller with a bad token may get something other than the token check's own answer. */
function hasOtherRefusals({ steps, onError }: PolicyChain): boolean {
  return (
    onError.some(({ element }) => replacesRefusal(element) || element.name === 'include-fragment') ||
    steps.some(({ element }) => isAnswer(element) && (statusOf(element) ?? 401) === 401) ||
    steps.some(
      ({ element }) => element.name === 'check-header' && /^authorization$/i.test(element.attributes.name ?? ''),
    )
  );
}
