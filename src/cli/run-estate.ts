import { join } from 'node:path';
import type { Estate, Member } from '../estate/estate.ts';
import { missingApis } from '../estate/missing.ts';
import { EstatePlans } from '../estate/plans.ts';
import { runEstate } from '../estate/run.ts';
import { scopeLoader } from '../estate/scopes.ts';
import { marked } from '../files/mark.ts';
import { replaceFile } from '../files/replace.ts';
import { closingOf } from '../report/closing.ts';
import { markFinished, markUnfinished } from '../report/discard.ts';
import { indexHtml } from '../report/estate/html.ts';
import { indexMarkdown } from '../report/estate/markdown.ts';
import { overviewOf, type Standing, standingOf } from '../report/estate/overview.ts';
import { indexTerminal } from '../report/estate/terminal.ts';
import { writeReports } from '../report/formats.ts';
import { claimOf, estateOwner, isSameSource } from '../report/owner.ts';
import type { RunOptions } from '../run/options.ts';
import { discardApis } from './earlier-reports.ts';
import { apiWarnings, reportError } from './estate.ts';
import { EXIT, worstExit } from './exit.ts';
import { interruptionSignal } from './interruption.ts';
import { KnownFailures } from './known-failures.ts';
import { complain, hasColour, warn, warnAll } from './output.ts';
import { showProgress } from './progress.ts';
import { estateFolder } from './report-folders.ts';
import type { ReportFlags } from './run-and-report.ts';

/** Each API's reports are written as it ends. Only its line of the index stays in memory. */
export async function runEstateAndReport(estate: Estate, options: RunOptions, flags: ReportFlags): Promise<void> {
  const startedAt = new Date().toISOString();
  const folder = flags.reportDir ?? estateFolder(estate.config, options);
  // An API whose description can no longer be read may have had another slug, so it is known by its config.
  discardApis(folder, ({ inputs }) => estate.selected.some(({ file }) => isSameSource(file, inputs?.config)));
  const plans = new EstatePlans(estate, options);
  const load = scopeLoader(estate, plans, options);
  const known = new KnownFailures(flags);
  // A fault in the baseline that all share is one error, and not one for each API.
  if (flags.baseline ?? estate.config.baseline) known.open(estate.config);
  const members = await plans.selected();

  const signal = interruptionSignal();
  const warnOf = apiWarnings();
  const standings = new Map<Member, Standing>();
  const codes: number[] = [];
  const onError = (member: Member, error: unknown): void => {
    const { code, problem, remedy } = reportError(member, error);
    codes.push(code);
    if (!standings.has(member))
      standings.set(member, { slug: member.slug, state: 'untested', why: `${problem}\n${remedy}` });
  };
  await runEstate(members, { ...options, signal }, onError, async (member) => {
    const { scope, options: own } = await load(member);
    const baseline = known.open(scope.plan.config);
    const progress = showProgress(member.slug);
    return {
      scope,
      options: {
        ...own,
        onEvent: (event) => (event.type === 'warning' ? warnOf(member, event.message) : progress(event)),
      },
      onReport: (report) =>
        known.apply(report, baseline, (shown) => {
          const closing = closingOf(shown, { strict: flags.strict });
          writeReports(shown, closing, join(folder, member.slug), warn, true);
          standings.set(member, standingOf(shown, closing));
          codes.push(flags.updateBaseline ? EXIT.held : EXIT[closing.conclusion]);
          complain(`${standings.size} of ${members.length}: ${member.slug}: ${closing.word}`);
        }),
    };
  });
  known.announce();
  const missing = missingApis(estate, [...load.slugs, ...known.apis()]);
  warnAll([...plans.idleDefaults(), ...missing.values()]);

  const overview = overviewOf(
    members.map(
      (member) =>
        standings.get(member) ?? {
          slug: member.slug,
          state: 'interrupted',
          why: 'The run was stopped before this API.',
        },
    ),
    {
      name: estate.config.name,
      environment: load.environment,
      startedAt,
      shard: options.shard,
      total: estate.members.length,
      missing: [...missing.keys()],
    },
  );
  const reported = new Set(overview.standings.filter(({ summary }) => summary).map(({ slug }) => slug));
  let written: string | undefined;
  try {
    const owner = estateOwner(estate.config.file ?? '');
    const index = { 'index.html': [indexHtml(overview)], 'summary.md': indexMarkdown(overview) };
    for (const [name, text] of Object.entries(index))
      replaceFile(join(folder, name), marked(name, text, owner), claimOf(owner, warn));
    written = folder;
    markFinished(folder);
    // The note keeps a merge of shards from passing over an API that one of them could not test.
    for (const { slug } of members) if (!reported.has(slug)) markUnfinished(join(folder, slug));
  } finally {
    // A full disk must not cost the user the result of a long run.
    process.stdout.write(indexTerminal(overview, hasColour(), written));
  }
  process.exitCode = signal.aborted ? EXIT.interrupted : worstExit(codes);
}
