// The library's functions. Each gives a config's error its line, as the command line does.
import { withLine } from './config/lines.ts';
import { type Generated, generate as generateCollection } from './generate.ts';
import type { LintFinding } from './lint/finding.ts';
import { lint as lintDescription } from './lint/lint.ts';
import type { GenerateOptions, LintOptions } from './options.ts';
import { markKnown } from './report/baseline.ts';
import { readBaseline } from './report/baseline-file.ts';
import type { Report } from './result/result.ts';
import type { RunOptions } from './run/options.ts';
import { run as runScenarios } from './run/run.ts';

/** Makes the Postman collection for a description. It writes no file. */
export function generate(options: GenerateOptions = {}): Promise<Generated> {
  return generateCollection(options).catch(throwWithLine);
}

/** Checks a description against the design rules. */
export function lint(options: LintOptions = {}): Promise<LintFinding[]> {
  return lintDescription(options).catch(throwWithLine);
}

/** Runs a description's scenarios. It writes no file, and a failed check is a result, not an error. */
export async function run({ baseline, ...options }: RunOptions = {}): Promise<Report> {
  // A bad file is refused before anything is sent.
  const known = baseline === undefined ? [] : readBaseline(baseline);
  const report = await runScenarios(options).catch(throwWithLine);
  return baseline === undefined ? report : markKnown(report, baseline, known);
}

function throwWithLine(error: unknown): never {
  throw withLine(error);
}
