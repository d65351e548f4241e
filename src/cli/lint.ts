import { existsSync } from 'node:fs';
import type { InferredOptionTypes } from 'yargs';
import type { Document } from '../description/api.ts';
import { GatefiveError } from '../errors.ts';
import type { Finding } from '../lint/finding.ts';
import { type Command, oneOf, text, toggle } from './command.ts';
import { EXIT } from './exit.ts';
import { DESCRIPTION, SOURCE_FLAGS } from './flags.ts';
import { complain, say, warnAll } from './output.ts';

const FORMATS = {
  text: async () => (await import('../report/lint/text.ts')).findingsText,
  json: async () => (await import('../report/lint/json.ts')).findingsJson,
  sarif: async () => (await import('../report/lint/sarif.ts')).findingsSarif,
} satisfies Record<string, () => Promise<(findings: Finding[], documents: Document[]) => string>>;

const FLAGS = {
  ...SOURCE_FLAGS,
  format: {
    ...oneOf(Object.keys(FORMATS) as (keyof typeof FORMATS)[], 'how to print findings'),
    default: 'text' as const,
  },
  baseline: text("leave out the findings that this file accepts (default: the config's lint.baseline)"),
  'update-baseline': toggle('accept all of the present findings, and write them to the baseline'),
};

export const lintCommand: Command<typeof FLAGS> = {
  name: 'lint',
  summary: 'check the description against the design rules',
  operands: DESCRIPTION,
  flags: FLAGS,
  epilogue: `Examples:
  gatefive lint openapi.yaml
  gatefive lint --baseline lint-baseline.json --update-baseline`,
  run: lint,
};

async function lint(flags: InferredOptionTypes<typeof FLAGS>, [description]: string[]): Promise<void> {
  const [{ review }, { beyondBaseline, readBaseline }, render] = await Promise.all([
    import('../lint/review.ts'),
    import('../lint/baseline.ts'),
    FORMATS[flags.format](),
  ]);
  const options = { description, config: flags.config, allowRefs: flags['allow-refs'], baseline: flags.baseline };
  const { findings: all, documents, warnings, baseline } = await review(options);
  warnAll(warnings);
  if (flags['update-baseline']) await updateBaseline(baseline, all);
  const { findings, stale } = beyondBaseline(all, baseline === undefined ? {} : readBaseline(baseline));
  say(render(findings, documents));
  if (baseline !== undefined) {
    const accepted = all.length - findings.length;
    const fixed = stale > 0 ? ` ${stale} more no longer occur${stale === 1 ? 's' : ''}: run --update-baseline.` : '';
    complain(`${baseline} accepts ${accepted} finding${accepted === 1 ? '' : 's'}.${fixed}`);
  }
  if (findings.some(({ severity }) => severity === 'error')) process.exitCode = EXIT.failed;
}

async function updateBaseline(file: string | undefined, findings: Finding[]): Promise<void> {
  if (file === undefined) {
    throw new GatefiveError('usage', 'no baseline to update', {
      remedy: 'Name its file with --baseline, or as lint.baseline in the config.',
    });
  }
  const [{ baselineText, readBaseline }, { writeWhole }] = await Promise.all([
    import('../lint/baseline.ts'),
    import('../files/write.ts'),
  ]);
  // This throws for a file that is no baseline, so that a slip of the hand overwrites nothing.
  if (existsSync(file)) readBaseline(file);
  writeWhole(file, baselineText(findings));
}
