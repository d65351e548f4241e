import type { LintOptions } from '../options.ts';
import { beyondBaseline, readBaseline } from './baseline.ts';
import type { LintFinding } from './finding.ts';

/** Checks a description against the design rules. The findings are in the order of their files and lines. */
export async function lint(options: LintOptions = {}): Promise<LintFinding[]> {
  const { review } = await import('./review.ts');
  const { findings, baseline } = await review(options);
  return baseline === undefined ? findings : beyondBaseline(findings, readBaseline(baseline)).findings;
}
