export { type ErrorCode, GatefiveError } from './errors.ts';
export type { Generated } from './generate.ts';
export { generate, lint, run } from './library.ts';
export type { LintFinding } from './lint/finding.ts';
export type { GenerateOptions, LintOptions } from './options.ts';
export type { Report, Result, Verdict } from './result/result.ts';
export type { RunEvent, RunOptions } from './run/options.ts';
