import type { InferredOptionTypes } from 'yargs';
import type { GenerateOptions } from '../options.ts';
import { repeatable, text, toggle } from './command.ts';

/** The operand of every command that reads a description. */
export const DESCRIPTION = {
  usage: '[description]',
  meaning: "an OpenAPI file or URL (default: the config's description)",
  least: 0,
  most: 1,
};

export const SOURCE_FLAGS = {
  config: text('the config file (default: gatefive.config.yaml, if it exists)'),
  api: repeatable('in an estate, only APIs whose slug matches this glob; !glob excludes'),
  'allow-refs': repeatable('let $ref reach this folder or origin too'),
};

export const PLAN_FLAGS = {
  ...SOURCE_FLAGS,
  extended: toggle('add the extended scenarios'),
  operation: repeatable('only operations whose name or operationId matches this glob; !glob excludes'),
  tag: repeatable('only operations whose tag matches this glob; !glob excludes'),
  scenario: repeatable('only scenarios that match this glob; !glob excludes'),
};

export const REPORT_FLAGS = {
  'report-dir': text('the folder to write to (default: out/reports/<slug>/<env>)'),
  strict: toggle('exit 3 if a pass is unconfirmed'),
};

export function planOptions(
  description: string | undefined,
  flags: InferredOptionTypes<typeof PLAN_FLAGS>,
): GenerateOptions {
  const { config, extended, 'allow-refs': allowRefs, operation: operations, tag: tags } = flags;
  const scenarios = flags.scenario?.flatMap((ids) => ids.split(/\s*,\s*/));
  return { description, config, extended, allowRefs, operations, tags, scenarios };
}
