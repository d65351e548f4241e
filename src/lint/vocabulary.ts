import { wordsOf } from '../text/words.ts';

function setOf(words: string): Set<string> {
  return new Set(words.trim().split(/\s+/));
}

/** Verbs that seldom name a resource. One that often does, such as `order` or `refund`, is judged by its use. */
const VERBS = setOf(`
  accept acknowledge activate add analyse analyze apply approve archive assign attach authenticate authorise
  authorize autocomplete browse calculate cancel capture check clear clone close compare complete compute confirm
  connect convert copy count create deactivate decline decrypt delete deploy detach disable disconnect dismiss
  download duplicate edit enable encrypt evaluate execute expire fetch filter finalise finalize find finish follow
  generate get initiate insert invoke list load lock login logout lookup merge migrate modify move notify parse
  pause pay preview publish purge query reactivate recover redeem refresh regenerate register reject remove rename
  render renew reopen replace rerequest rerun resend reset resolve restart restore resume retrieve retry revoke
  rotate save search send set sign signin signup start stop submit subscribe suggest suspend sync translate unassign
  unlock unsubscribe update upload upsert validate verify
`);

/** Words that pick from a collection, or say how it is reached. */
const VIEWS = setOf(`
  active all async available bulk by custom following for from history inactive mine my nearby new next open overdue
  pending popular previous private public random raw recent to top trending unread upcoming with
`);

/** What a service offers beside its resources. */
const SERVICES = setOf(`
  auth docs echo favicon graphql health healthcheck healthz info live liveness livez me meta oauth oauth2 openapi
  ping readiness ready readyz robots swagger userinfo wellknown whoami
`);
/** The same, unless the word has ids or names a whole API. */
const FACILITIES = setOf('batch callback config status summary token version');
/** Plural in form, and one thing. */
const SINGLETONS = setOf('settings preferences details stats statistics analytics');

const PREFIXES = setOf('api rest odata public internal external');
const LOOKUP_KEYS = setOf('id name email username slug code digest');

export function startsWithVerb(name: string): boolean {
  return VERBS.has(wordsOf(name)[0] ?? '');
}

export function isView(name: string): boolean {
  const words = wordsOf(name);
  const [first = '', last = ''] = [words[0], words.at(-1)];
  return VIEWS.has(last) || /^(by|for|from|to|with)$/.test(first) || /^[a-z]{2,}[^e]ed$/.test(last);
}

export function isService(name: string): boolean {
  return SERVICES.has(wordsOf(name.replace(/(?!^)\.\w+$/, '')).join(''));
}

export function isOperational(name: string): boolean {
  return isService(name) || FACILITIES.has(name.toLowerCase());
}

export function isSingleton(name: string): boolean {
  return SINGLETONS.has(wordsOf(name).at(-1) ?? '');
}

/** A word that stands before the name of an API and is no part of it. */
export function isPrefix(name: string): boolean {
  return PREFIXES.has(name.toLowerCase());
}

/** As in `/users/v2/email/{email}`. */
export function isLookupKey(name: string): boolean {
  return LOOKUP_KEYS.has(name.toLowerCase());
}
