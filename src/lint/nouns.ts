import pluralize from 'pluralize';
import { wordsOf } from '../text/words.ts';

const PREPOSITIONS = new Set('of by for from to with in on at per'.split(' '));

// What the library's rules get wrong, among words that APIs use.
const PLURAL = /^(sku|[cgt]pu|vcpu|mtu|ou|taxi|emoji|wiki|guru|bureau)s$/;
const SINGULAR = /^(canvas|lens|bias|atlas|specimen|omen|abdomen|regimen)$/;
const UNCOUNTABLE = /(data|info|feedback|telemetry|evidence|knowledge|storage|ware)$/;
const REGULAR = /^(canvas|lens|bias|atlas)$|(schema|index|virus|specimen|omen|abdomen|regimen)$/;

/** The word that carries a name's number: the last, or in `terms-of-service` the one before the preposition. */
function headOf(name: string): string {
  const words = wordsOf(name).filter((word) => !/^v?\d+$/.test(word));
  const preposition = words.findIndex((word, index) => index > 0 && index < words.length - 1 && PREPOSITIONS.has(word));
  return words.at(preposition > 0 ? preposition - 1 : -1) ?? '';
}

/** `both` is for nouns such as `news` and `equipment`. A name in another script has no number to judge. */
export function numberOf(name: string): 'singular' | 'plural' | 'both' {
  const head = headOf(name);
  if (UNCOUNTABLE.test(head) || !/^[a-z][a-z\d]*$/.test(head)) return 'both';
  if (PLURAL.test(head)) return 'plural';
  if (SINGULAR.test(head) || !pluralize.isPlural(head)) return 'singular';
  return pluralize.isSingular(head) ? 'both' : 'plural';
}

export function pluralOf(name: string): string {
  const head = headOf(name);
  const plural = REGULAR.test(head) ? head + (/[sx]$/.test(head) ? 'es' : 's') : pluralize(head);
  const words = wordsOf(name);
  return words.with(words.lastIndexOf(head), plural).join('-');
}

export function singularOf(name: string): string {
  return PLURAL.test(name) ? name.slice(0, -1) : pluralize.singular(name);
}

/** What `sales-orders`, `salesorders` and `salesOrder` have in common. */
export function stemOf(name: string): string {
  return singularOf(wordsOf(name).join(''));
}

/** Whether an allow-list has the name, or its last words. */
export function isListed(name: string, list: string[]): boolean {
  return list.some((entry) => `-${wordsOf(name).join('-')}`.endsWith(`-${wordsOf(entry).join('-')}`));
}
