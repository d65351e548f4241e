import type { LintFinding } from '../../lint/finding.ts';
import { RULES } from '../../lint/rules.ts';
import { packageVersion } from '../../package.ts';
import { sarifLog } from '../sarif-log.ts';

/** `unread` says which APIs of an estate could not be linted. */
export function findingsSarif(findings: LintFinding[], _: unknown, unread: string[] = []): string {
  const pieces = sarifLog({
    toolVersion: packageVersion(),
    category: 'gatefive/lint',
    complete: unread.length === 0,
    notifications: unread.map((message) => ({ level: 'error', message })),
    rules: RULES.map(({ id, severity, summary }) => ({
      id,
      title: summary,
      description: summary,
      help: `${summary} See "${id}" in gatefive's docs/reference/lint.md for the reason and an example.`,
      level: severity,
    })),
    results: findings.map(({ rule, severity, message, file, line, column, fingerprint }) => ({
      rule,
      level: severity,
      message,
      file,
      line,
      column,
      identity: fingerprint,
    })),
  });
  return [...pieces].join('').trimEnd();
}
