import type { Operation, Parameter } from '../description/api.ts';
import { asArray, asObject } from '../text/json.ts';
import { wordsOf } from './names.ts';

/** Verbs that are seldom nouns, so they tell of an effect wherever a name starts with one. */
export const VERB = [
  'activate|approve|cancel|clear|confirm|create|deactivate|delete|destroy|disable|disconnect|enable|execute|flush',
  'generate|invalidate|kill|mint|purge|reboot|rebuild|refresh|regenerate|reindex|reject|reload|remove|renew|resend',
  'evict|impersonate|prune|recalculate|recompute|reprocess|resync|truncate|wipe|clean ?up',
  'reset|restart|revoke|rotate|send|shutdown|subscribe|terminate|trigger|uninstall|unlock|unsubscribe|(log|sign) ?(out|off)',
].join('|');
/** These end a path as verbs, and at most begin a longer name there as nouns: `/publish`, but `/publish-settings`. */
const LAST_VERBS =
  'accept|decline|(un)?publish|unarchive|reopen|restore|(toggle|mark|set)( .*)?|change (?!log|histor|set|request).*';
/** These start a sentence as verbs, but in a path they are as often nouns: `/runs/{id}/start`, `/latest/update`. */
const SENTENCE_VERBS = [
  'add|mark|pause|resume|run|start|stop|sync|update|accept|decline|(un)?publish|(un)?archive|reopen|restore|toggle',
  '(assign|change|close|complete|lock|move|set)(?=s? (a|an|the|this) )',
].join('|');

const ACTION_NAME = new RegExp(`^(${VERB})( |$)`);
const ACTION_SEGMENT = new RegExp(`^(${VERB})( |$)|^(${LAST_VERBS})$`);
const ACTION_SENTENCE = new RegExp(
  `^(${VERB}|${SENTENCE_VERBS})(e?s)? (?!of )|^(log|sign)s? ?(\\w+ ){0,3}(out|off)\\b`,
);
const ENDS_WITH_REMOVAL = /(?<!\b(can|may|to|before|on|auto)) (delete|destroy|remove)$/;
const READING =
  /\b(get|list|retrieve|return|fetch|(?<!(mark|as) )read|show|find|search|check|describe|view|download)(e?s)?\b/;
/** A server makes such a token when it is asked for one, although the description says "get". */
const MINTED_TOKEN = /\b(registration|enroll?ment|join|invite|invitation|one time|upload|new) token$/;

/** Whether a read's description suggests that it changes something. It is then handled as a write with no body. */
export function mayHaveEffects({ method, path, id, summary, description, parameters }: Operation): boolean {
  if (method !== 'GET' && method !== 'HEAD') return false;
  const last = path.split(/[/:]|\.(?!json$)/).findLast((segment) => /^[^{]/.test(segment)) ?? '';
  const firstSentence = summary ?? description?.split(/\.\s|\n/)[0];
  const [segment, name, sentence] = [last, id, firstSentence].map((text) => wordsOf(text ?? '')) as [
    string,
    string,
    string,
  ];
  if (parameters.some(takesCommand)) return true;
  if (MINTED_TOKEN.test(segment)) return true;
  // "Get a trigger" at /trigger/{id} only reads, whatever its path says.
  if (sentence.search(READING) === 0) return false;
  if (ACTION_SENTENCE.test(sentence) && !READING.test(sentence) && name.search(READING) !== 0) return true;
  // Frameworks put the method at an end of the ids that they make up, so it says nothing there.
  const chosenName = name.replace(/ (using )?get( \d+)?$/, '');
  const namesAction = ACTION_NAME.test(chosenName) || ENDS_WITH_REMOVAL.test(chosenName);
  return ACTION_SEGMENT.test(segment) || ENDS_WITH_REMOVAL.test(segment) || (namesAction && !READING.test(chosenName));
}

/** As `?action=delete` does. An optional one is not sent. */
function takesCommand({ name, required, schema }: Parameter): boolean {
  const values = required && /^(action|op|operation|cmd|command|do)$/i.test(name) ? asArray(asObject(schema).enum) : [];
  return values.some((value) => ACTION_SEGMENT.test(wordsOf(String(value))));
}
