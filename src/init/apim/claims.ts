import { isPentestRole } from '../../engine/identity/claims.ts';
import { distinct } from '../../text/lists.ts';
import { wordsOf } from '../../text/words.ts';
import { type Element, elementsAt } from './element.ts';
import { dependencyOf, type Notes, type Topic } from './notes.ts';
import { noteUnknown } from './unknown.ts';

export interface RequiredRoles {
  names: string[];
  /** False if the gateway may list further roles. */
  complete: boolean;
  anyOne: boolean;
}

export const LISTED_CLIENTS =
  'Only listed clients get in. Check that valid, no_role and pentest are all listed, or no-role is refused for the wrong reason.';

/** The claims that hold permissions, also under a namespace. The likeliest comes first. */
const PERMISSION_CLAIMS = [
  /^roles$/i,
  /(^|[/:._])roles?$/i,
  /(^|[/:._])(permissions|scp|scopes?)$/i,
  /(^|[/:._])groups?$/i,
];
/** Most issuers write these as one text, with a space between the scopes. */
const SCOPE_CLAIM = /^(scp|scope)$|\/scope$/i;
const CLIENT_CLAIM = /^(azp|appid|client_?id|cid)$/i;

/** Placeholders come in too many forms to list, so a role must look like a role. */
const ROLE = /^[\p{L}\p{N}/][\p{L}\p{N}\p{M}._:/@+=&*| -]*(?<=[\p{L}\p{N}\p{M}*])$/u;
/** What samples put where a role belongs, as lower-case words. */
const STAND_IN =
  /\byour\b| here$|placeholder|\b(replace|change) ?(me|with|this)\b|^(todo|tbd)$|\bx{3,}\b|^0{8} 0{4} |^(app )?(role|scope|group|claim) (name|id|value)$/;

const CLAIM_NAME: Topic = {
  kind: 'claim-name',
  subject: "A claim's name",
  remedy: 'If it holds roles, set roles.accepted.',
};
const MATCH: Topic = { kind: 'match', subject: 'match', remedy: 'Check that it is "any".' };
const ROLE_VALUE: Topic = {
  kind: 'role',
  subject: 'A role',
  remedy: 'Add the role to roles.accepted, or set it as roles.pentest.',
};

/** The one claim in which these token checks ask for roles, if they ask for any. */
export function roleClaimOf(checks: Element[]): string | undefined {
  const all = checks.flatMap(claimsOf);
  const namesOf = (claims: Element[]): string[] =>
    claims.flatMap(({ attributes }) => attributes.name?.trim() ?? []).filter((name) => !dependencyOf(name));
  // A claim that only has to be present does not show that the roles are in it, unless it is the usual one.
  const withValues = namesOf(all.filter(({ children }) => children.length > 0));
  const [likeliest] = PERMISSION_CLAIMS.flatMap((pattern) => withValues.filter((name) => pattern.test(name)));
  return likeliest ?? namesOf(all).find((name) => /^roles$/i.test(name));
}

export function requiresAudience(check: Element): boolean {
  return claimsOf(check).some((claim) => claim.attributes.name === 'aud' && claim.children.length > 0);
}

/** The roles that a token check asks for, or undefined if it asks for none. Every other claim gets a notice. */
export function readClaims(check: Element, roleClaim: string | undefined, notes: Notes): RequiredRoles | undefined {
  const own: Element[] = [];
  const strangers = elementsAt(check, 'required-claims').flatMap((list) => strangersIn(list, 'claim', notes));
  let mayHaveMore = strangers.length > 0;
  for (const claim of claimsOf(check)) {
    const name = notes.plain(claim.attributes.name, claim.place, CLAIM_NAME);
    if (name && SCOPE_CLAIM.test(name)) warnOfSeparator(claim, name, notes);
    if (name === undefined) mayHaveMore = true;
    else if (name.toLowerCase() === roleClaim?.toLowerCase()) own.push(claim);
    else if (CLIENT_CLAIM.test(name))
      notes.leaveOpen('listed-clients', claim.place, `${requires(name)}. ${LISTED_CLIENTS}`);
    else if (name !== 'aud') {
      const effect = 'Every test token must hold it, or no-role is refused for the wrong reason.';
      notes.leaveOpen('other-claim', claim.place, `${requires(name)}. ${effect}`);
    }
  }
  const [first] = own;
  if (!first) return mayHaveMore ? { names: [], complete: false, anyOne: true } : undefined;
  if (roleClaim && roleClaim.toLowerCase() !== 'roles') {
    const effect = 'so its values count as the roles. Check that the test tokens hold them in that claim.';
    notes.leaveOpen('unusual-role-claim', first.place, `${requires(roleClaim)}, ${effect}`);
  }
  return rolesIn(first, own, notes);
}

function warnOfSeparator(
  { attributes: { separator = '' }, children, place }: Element,
  name: string,
  notes: Notes,
): void {
  if (children.length === 0 || separator === ' ' || dependencyOf(separator)) return;
  const effect = 'Where that claim is one text, it is compared whole, so a token with two scopes is refused';
  notes.warn('no-separator', place, `The claim "${name}" is not split at spaces. ${effect}. Add separator=" ".`);
}

function rolesIn(first: Element, claims: Element[], notes: Notes): RequiredRoles {
  const strangers = claims.flatMap((claim) => strangersIn(claim, 'value', notes));
  const values = claims.flatMap((claim) => elementsAt(claim, 'value')).map((value) => roleOf(value, notes));
  if (values.length + strangers.length === 0) {
    notes.leaveOpen('any-role', first.place, 'The claim lists no value, so any role gets in. Set roles.accepted.');
  }
  const names = distinct(values.filter((value) => value !== undefined));
  const match = notes.plain(first.attributes.match || 'all', first.place, MATCH);
  const anyOne = values.length < 2 || (claims.length === 1 && (match?.toLowerCase() ?? 'any') === 'any');
  const complete = values.length > 0 && strangers.length === 0 && !values.includes(undefined);
  if (!anyOne) {
    notes.warn(
      'all-roles',
      first.place,
      'A token needs all of these roles, not any one. Use one claim with match="any".',
    );
  }
  if (complete && !names.some((role) => isPentestRole(role, undefined))) {
    const effect = 'so the gateway will refuse the pentest-only token. Add <app registration>.Pentest';
    notes.warn('no-pentest-role', first.place, `The pentest role is missing, ${effect}.`);
  }
  return { names, complete, anyOne };
}

function roleOf({ text, children, place }: Element, notes: Notes): string | undefined {
  if (dependencyOf(text)) return notes.plain(text, place, ROLE_VALUE);
  const role = text.trim();
  const isSentence = role.split(' ').length > 4;
  if (children.length === 0 && ROLE.test(role) && !isSentence && !STAND_IN.test(wordsOf(role).join(' '))) return role;
  notes.leaveOpen('role', place, `A role appears to be a placeholder, and is left out. ${ROLE_VALUE.remedy}`);
  return undefined;
}

/** The children that do not have the expected name. Each gets a notice. */
function strangersIn({ children }: Element, expected: string, notes: Notes): Element[] {
  const strangers = children.filter(({ name }) => name !== expected);
  for (const stranger of strangers) noteUnknown(stranger, notes);
  return strangers;
}

function claimsOf(check: Element): Element[] {
  return elementsAt(check, 'required-claims', 'claim');
}

function requires(claim: string): string {
  return `The gateway requires the claim "${claim}"`;
}
