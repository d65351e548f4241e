// Whose a report is. Two APIs may have one title, such as "FastAPI", so the place of the description counts too.
import { relative, sep } from 'node:path';
import { shownAddress } from '../description/bounds.ts';
import { shortHash } from '../files/mark.ts';
import type { Claim } from '../files/replace.ts';
import type { Report } from '../result/result.ts';
import { isWebAddress } from '../text/http.ts';

export function ownerOf({ slug, file }: Pick<Report['api'], 'slug' | 'file'>): string {
  return shortHash(`${slug} ${plainSource(file)}`);
}

/** An estate is known by its config. */
export function estateOwner(configFile: string): string {
  return shortHash(plainSource(configFile));
}

/** With no owner, no file is this API's. */
export function claimOf(owner: string | undefined, warn: Claim['warn']): Claim {
  return { isOwner: (other) => other === owner, warn };
}

export function isSameSource(one: string | undefined, other: string | undefined): boolean {
  return one !== undefined && other !== undefined && plainSource(one) === plainSource(other);
}

/** One spelling for each file or address. */
function plainSource(source: string): string {
  if (isWebAddress(source) && URL.canParse(source)) return shownAddress(new URL(source));
  return relative('.', source).replaceAll(sep, '/');
}
