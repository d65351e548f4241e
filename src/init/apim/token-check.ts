import { LISTED_CLIENTS, type RequiredRoles, readClaims, requiresAudience } from './claims.ts';
import { type Element, elementsAt } from './element.ts';
import type { Notes, Topic } from './notes.ts';
import type { Step } from './steps.ts';
import { noteUnknown } from './unknown.ts';

/** A `validate-jwt` or `validate-azure-ad-token` statement. What only the gateway knows is left out. */
export interface TokenCheck {
  place: string;
  /** What decides whether it runs, unless it always does. */
  condition?: string;
  status?: number;
  message?: string;
  /** Undefined if it does not ask for roles. */
  roles?: RequiredRoles;
  checksAudience: boolean;
}

const KNOWN_ATTRIBUTE =
  /^(id|header-name|query-parameter-name|token-value|failed-validation-(httpcode|error-message)|require-(scheme|signed-tokens|expiration-time)|clock-skew|output-token-variable-name|tenant-id|authentication-endpoint)$/;
const KNOWN_CHILD =
  /^(openid-config|issuer-signing-keys|issuers|audiences|required-claims|(client|backend)-application-ids)$/;

const STATUS: Topic = {
  kind: 'status',
  subject: 'The status of a refusal',
  remedy: 'Unless it is 401, set it under expect.',
};
const MESSAGE: Topic = { kind: 'message', subject: 'The message of a refusal', remedy: 'Set gateway.message.' };

export function readTokenCheck({ element, condition }: Step, roleClaim: string | undefined, notes: Notes): TokenCheck {
  const { place, attributes, children } = element;
  warnOfLaxity(element, notes);
  noteWhoGetsIn(element, notes);
  const code = notes.plain(attributes['failed-validation-httpcode'] ?? '401', place, STATUS);
  const status = /^[2-5]\d\d$/.test(code ?? '') ? Number(code) : undefined;
  if (code !== undefined && code !== '401') {
    const expected = status && !condition ? `The config expects ${status}` : 'Set it under expect';
    notes.warn(
      'other-status',
      place,
      `A bad token is refused with ${status ?? 'another status'}, not 401. ${expected}.`,
    );
  }
  const strangers = children.filter(({ name }) => !KNOWN_CHILD.test(name));
  for (const stranger of strangers) noteUnknown(stranger, notes);
  // A template may put the required claims or the audiences here.
  const mayHaveMore = strangers.some(({ name }) => name !== 'decryption-keys');
  const keys = [
    ...elementsAt(element, 'openid-config'),
    ...elementsAt(element, 'issuer-signing-keys').flatMap((list) => list.children),
  ];
  if (element.name === 'validate-jwt' && keys.length === 0 && !mayHaveMore) {
    const warning =
      'The token check names neither a signing key nor an openid-config, so it cannot verify a signature.';
    notes.warn('no-signing-key', place, `${warning} Add <openid-config>.`);
  }
  const audiences = [...elementsAt(element, 'audiences'), ...elementsAt(element, 'backend-application-ids')];
  return {
    place,
    condition,
    status,
    message: notes.plain(attributes['failed-validation-error-message'], place, MESSAGE),
    roles:
      readClaims(element, roleClaim, notes) ?? (mayHaveMore ? { names: [], complete: false, anyOne: true } : undefined),
    checksAudience: mayHaveMore || requiresAudience(element) || audiences.some((list) => list.children.length > 0),
  };
}

function noteWhoGetsIn(element: Element, notes: Notes): void {
  const { place, attributes } = element;
  for (const list of elementsAt(element, 'client-application-ids'))
    notes.leaveOpen('listed-clients', list.place, LISTED_CLIENTS);
  const unknown = Object.keys(attributes).find((name) => !KNOWN_ATTRIBUTE.test(name));
  if (unknown)
    notes.leaveOpen('unknown-attribute', place, `The attribute "${unknown}" is not understood. Check what it changes.`);
  if ((attributes['clock-skew'] ?? '0') !== '0') {
    notes.leaveOpen(
      'clock-skew',
      place,
      'clock-skew lets a token in for a while after it expires. Use an older expired_token.',
    );
  }
  const tenants = [attributes['tenant-id'], ...elementsAt(element, 'openid-config').map((at) => at.attributes.url)];
  const isOpen = tenants.some((tenant) => /(^|\/)(common|organizations)(\/|$)/i.test(tenant ?? ''));
  if (isOpen && elementsAt(element, 'issuers').length === 0) {
    notes.leaveOpen('any-tenant', place, 'Tokens of any Entra ID tenant may get in. Check that this is meant.');
  }
}

function warnOfLaxity({ name, place, attributes }: Element, notes: Notes): void {
  const warnIf = (attribute: string, fallback: string, lax: (value: string) => boolean, warning: string): void => {
    const topic = { kind: attribute, subject: attribute, remedy: 'Check its value.' };
    const value = notes.plain(attributes[attribute]?.trim() || fallback, place, topic);
    if (value !== undefined && lax(value.toLowerCase())) notes.warn(attribute, place, warning);
  };
  if (attributes['token-value'] !== undefined) {
    notes.leaveOpen(
      'token-value',
      place,
      'The token comes from token-value. Check that it is the Bearer token of Authorization.',
    );
  } else {
    const source = attributes['query-parameter-name'] === undefined ? 'authorization' : 'query';
    const elsewhere =
      'The token is not read from the Authorization header, where the scenarios send it. If that is meant, set token in the config.';
    warnIf('header-name', source, (header) => header !== 'authorization', elsewhere);
    if (name === 'validate-jwt') {
      const warning = 'The Bearer scheme is not required. Add require-scheme="Bearer".';
      warnIf('require-scheme', 'none', (scheme) => scheme !== 'bearer', warning);
    }
  }
  const off = (value: string): boolean => value === 'false';
  warnIf('require-signed-tokens', 'true', off, 'Unsigned tokens are allowed. Remove require-signed-tokens.');
  warnIf('require-expiration-time', 'true', off, 'Tokens with no expiry are allowed. Remove require-expiration-time.');
}
