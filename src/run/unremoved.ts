import type { Leftover } from '../result/result.ts';

/** For each run that is under way: the test data that stays if the process ends now. A command that is cut short names it. */
export const unremoved = new Set<() => Leftover[]>();
