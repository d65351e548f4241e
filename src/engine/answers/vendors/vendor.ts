/** What is particular to one gateway product. Each sign is matched against an answer's headers and body. */
export interface Vendor {
  title: string;
  /** Where it usually takes the key. Empty for a product that has no key of its own. */
  keyHeaders: string[];
  /** The statuses that it gives in place of the usual ones, by scenario id. */
  statuses: Record<string, number[]>;
  signs: {
    badKey?: RegExp;
    badToken?: RegExp;
    unknownRoute?: RegExp;
    /** It adds this only to an answer that it got from the backend. */
    passedOn?: RegExp;
    /** It could not get an answer from the backend, or failed by itself. */
    ownFailure?: RegExp;
  };
}
