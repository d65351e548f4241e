import { resolve } from 'node:path';
import type { InferredOptionTypes } from 'yargs';
import type { Document } from '../description/api.ts';
import type { LintFinding } from '../lint/finding.ts';
import { type Command, oneOf, text, toggle } from './command.ts';
import { EXIT } from './exit.ts';
import { DESCRIPTION, SOURCE_FLAGS } from './flags.ts';
import { say, warnAll } from './output.ts';

/** `unread` says which APIs of an estate could not be linted. */
type Render = (findings: LintFinding[], documents: Document[], unread: string[]) => string;

const FORMATS: Record<'text' | 'json' | 'sarif', () => Promise<Render>> = {
  text: async () => (await import('../report/lint/text.ts')).findingsText,
  json: async () => (await import('../report/lint/json.ts')).findingsJson,
  sarif: async () => (await import('../report/lint/sarif.ts')).findingsSarif,
};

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
  const [{ review }, { LintBaselines }, { estateFor, forEachApi }, render] = await Promise.all([
    import('../lint/review.ts'),
    import('./lint-baselines.ts'),
    import('./estate.ts'),
    FORMATS[flags.format](),
  ]);
  const options = { description, config: flags.config, allowRefs: flags['allow-refs'], baseline: flags.baseline };
  const baselines = new LintBaselines(flags['update-baseline'] ?? false);
  const estate = await estateFor(options, flags.api);
  if (!estate) {
    const { findings: all, documents, warnings, baseline } = await review(options);
    warnAll(warnings);
    const findings = baselines.beyond(all, baseline);
    say(render(findings, documents, []));
    process.exitCode = exitFor(findings);
    return baselines.announce();
  }

  const [{ ownConfig, sharedLintBaselines }, { withDefaults }] = await Promise.all([
    import('../estate/estate.ts'),
    import('../estate/merge.ts'),
  ]);
  const shared = sharedLintBaselines(estate);
  const findings: LintFinding[][] = [];
  const documents: Document[] = [];
  const unread = await forEachApi(estate.selected, async (member, warn) => {
    const { baseline, ...reviewed } = await review(options, withDefaults(ownConfig(member), estate.config));
    reviewed.warnings.forEach(warn);
    const isShared = baseline !== undefined && (baseline === flags.baseline || shared.has(resolve(baseline)));
    const fresh = baselines.beyond(reviewed.findings, baseline, isShared ? member.slug : undefined);
    // Two APIs may have a finding at the same pointer, and SARIF must tell them apart.
    findings.push(fresh.map((finding) => ({ ...finding, fingerprint: `${member.slug} ${finding.fingerprint}` })));
    if (fresh.length > 0) documents.push(...reviewed.documents);
    return exitFor(fresh);
  });
  say(render(findings.flat(), documents, unread));
  baselines.announce();
}

function exitFor(findings: LintFinding[]): number {
  return findings.some(({ severity }) => severity === 'error') ? EXIT.failed : EXIT.held;
}
