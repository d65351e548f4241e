import { isPentestRole } from '../../engine/prepare/claims.ts';
import { wordsOf } from '../../requests/names.ts';
import { distinct } from '../../text/lists.ts';
import { type Element, elementsAt } from './element.ts';
import { dependencyOf, type Notes } from './notes.ts';
import { noteUnknown } from './statements.ts';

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
const CLIENT_CLAIM = /^(azp|appid|client_?id|cid)$/i;

/** Placeholders come in too many forms to list, so a role must look like a role. */
const ROLE = /^[\p{L}\p{N}/][\p{L}\p{N}\p{M}._:/@+=&*| -]*(?<=[\p{L}\p{N}\p{M}*])$/u;
/** What samples put where a role belongs, as lower-case words. */
const STAND_IN =
  /\byour\b| here$|placeholder|\b(replace|change) ?(me|with|this)\b|^(todo|tbd)$|\bx{3,}\b|^0{8} 0{4} |^(app )?(role|scope|group|claim) (name|id|value)$/;

/** The one claim in which these token checks ask for roles, if they ask for any. */
export function roleClaimOf(checks: Element[]): string | undefined {
  const names = checks.flatMap(claimsOf).flatMap(({ attributes }) => attributes.name?.trim() ?? []);
  const plain = names.filter((name) => !dependencyOf(name));
  return PERMISSION_CLAIMS.flatMap((pattern) => plain.filter((name) => pattern.test(name)))[0];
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
    const remedy = 'If it holds roles, set roles.accepted.';
    const name = notes.plain(claim.attributes.name, claim.place, "A claim's name", remedy);
    if (name === undefined) mayHaveMore = true;
    else if (name.toLowerCase() === roleClaim?.toLowerCase()) own.push(claim);
    else if (CLIENT_CLAIM.test(name)) notes.unsettled.add(claim.place, `${requires(name)}. ${LISTED_CLIENTS}`);
    else if (name !== 'aud') {
      const effect = 'Every test token must hold it, or no-role is refused for the wrong reason.';
      notes.unsettled.add(claim.place, `${requires(name)}. ${effect}`);
    }
  }
  const [first] = own;
  if (!first) return mayHaveMore ? { names: [], complete: false, anyOne: true } : undefined;
  if (roleClaim && roleClaim.toLowerCase() !== 'roles') {
    const effect = 'so its values count as the roles. Check that the test tokens hold them in that claim.';
    notes.unsettled.add(first.place, `${requires(roleClaim)}, ${effect}`);
  }
  return rolesIn(first, own, notes);
}

function rolesIn(first: Element, claims: Element[], notes: Notes): RequiredRoles {
  const strangers = claims.flatMap((claim) => strangersIn(claim, 'value', notes));
  const values = claims.flatMap((claim) => elementsAt(claim, 'value')).map((value) => roleOf(value, notes));
  if (values.length + strangers.length === 0) {
    notes.unsettled.add(first.place, 'The claim lists no value, so any role gets in. Set roles.accepted.');
  }
  const names = distinct(values.filter((value) => value !== undefined));
  const match = notes.plain(first.attributes.match || 'all', first.place, 'match', 'Check that it is "any".');
  const anyOne = values.length < 2 || (claims.length === 1 && (match?.toLowerCase() ?? 'any') === 'any');
  const complete = values.length > 0 && strangers.length === 0 && !values.includes(undefined);
  if (!anyOne) {
    notes.warnings.add(first.place, 'A token needs all of these roles, not any one. Use one claim with match="any".');
  }
  if (complete && !names.some((role) => isPentestRole(role, undefined))) {
    const effect = 'so the gateway will refuse the pentest-only token. Add <app registration>.Pentest';
    notes.warnings.add(first.place, `The pentest role is missing, ${effect}.`);
  }
  return { names, complete, anyOne };
}

function roleOf({ text, children, place }: Element, notes: Notes): string | undefined {
  const remedy = 'Add the role to roles.accepted, or set it as roles.pentest.';
  if (dependencyOf(text)) return notes.plain(text, place, 'A role', remedy);
  const role = text.trim();
  const isSentence = role.split(' ').length > 4;
  if (children.length === 0 && ROLE.test(role) && !isSentence && !STAND_IN.test(wordsOf(role))) return role;
  notes.unsettled.add(place, `A role appears to be a placeholder, and is left out. ${remedy}`);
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
