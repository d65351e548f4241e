import type { LintFinding } from '../../lint/finding.ts';

export function findingsJson(findings: LintFinding[]): string {
  return JSON.stringify(findings, ['rule', 'severity', 'message', 'pointer', 'file', 'line', 'column'], 2);
}
