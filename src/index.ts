export { type ErrorCode, GatefiveError } from './errors.ts';
export { type Generated, generate } from './generate.ts';
export type { LintFinding } from './lint/finding.ts';
export { lint } from './lint/lint.ts';
export type { GenerateOptions, LintOptions } from './options.ts';
export type { Report, Result, Verdict } from './result/result.ts';
export type { RunEvent, RunOptions } from './run/options.ts';
export { run } from './run/run.ts';
