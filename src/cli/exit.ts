export const EXIT = { held: 0, failed: 1, input: 2, unproven: 3, bug: 4, interrupted: 130 } as const;

/** Bad input comes before a failure, since an API that was not tested may hide any number of them. */
const WORST_FIRST = [EXIT.interrupted, EXIT.bug, EXIT.input, EXIT.failed, EXIT.unproven];

export function worstExit(codes: number[]): number {
  return WORST_FIRST.find((code) => codes.includes(code)) ?? EXIT.held;
}
