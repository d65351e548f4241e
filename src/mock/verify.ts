import { compactVerify, decodeJwt, decodeProtectedHeader } from 'jose';
import { AUDIENCE, issuerOf, TENANTS } from './accounts.ts';
import type { Issuer } from './issuer.ts';

/** The checks that a fault has switched off. */
type Lapses = Partial<
  Record<'scheme' | 'unsigned' | 'signature' | 'expired' | 'noExpiry' | 'audience' | 'issuer', boolean>
>;

export interface Caller {
  roles: string[];
  /** Absent for an application. */
  person?: string;
  tenant: string;
}

/** The caller of a token that passes every check, or undefined. */
export async function verifiedCaller(
  authorization: string | undefined,
  issuer: Issuer,
  lapses: Lapses,
): Promise<Caller | undefined> {
  const [scheme, token = ''] = authorization?.split(' ') ?? [];
  if (scheme !== 'Bearer' && !lapses.scheme) return undefined;
  try {
    const unsigned = decodeProtectedHeader(token).alg === 'none';
    if (unsigned ? !lapses.unsigned : !lapses.signature)
      await compactVerify(token, issuer.publicKey, { algorithms: ['RS256'] });
    const { iss, aud, exp, sub, idtyp, roles = [] } = decodeJwt(token);
    const timely = exp === undefined ? lapses.noExpiry : exp * 1000 > Date.now() || lapses.expired;
    const addressed = [aud].flat().includes(AUDIENCE) || lapses.audience;
    const tenant = [TENANTS.home, TENANTS.second].find((served) => iss === issuerOf(served, issuer.url));
    if (!(tenant || lapses.issuer) || !timely || !addressed) return undefined;
    return {
      roles: String(roles)
        .split(',')
        .map((role) => role.trim())
        .filter(Boolean),
      person: idtyp === 'user' ? sub : undefined,
      tenant: tenant ?? TENANTS.stranger,
    };
  } catch {
    return undefined;
  }
}
