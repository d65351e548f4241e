export type Severity = 'error' | 'warning';

/** A place where a description breaks a design rule. */
export interface LintFinding {
  rule: string;
  severity: Severity;
  /** What is wrong, with the corrected name where there is one. */
  message: string;
  /** A JSON pointer into `file`. */
  pointer: string;
  file: string;
  line: number;
  column: number;
  /** Tells the finding from others of its rule. It is the same after lines move, and on every machine. */
  fingerprint: string;
}
