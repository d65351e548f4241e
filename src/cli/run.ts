import type { InferredOptionTypes } from 'yargs';
import { GatefiveError } from '../errors.ts';
import type { RunOptions } from '../run/options.ts';
import { type Command, number, oneOf, repeatable, text, toggle } from './command.ts';
import { DESCRIPTION, PLAN_FLAGS, planOptions, REPORT_FLAGS } from './flags.ts';

const FLAGS = {
  ...PLAN_FLAGS,
  env: text('a file in environments/ by its name, or a path'),
  var: repeatable('set a variable, as name=value'),
  ...REPORT_FLAGS,
  baseline: text("the file of known failures, which do not decide the exit code (default: the config's)"),
  'update-baseline': toggle('write the present failures to the baseline, and exit 0'),
  runner: oneOf(['newman', 'direct'], 'what sends the requests; direct is faster (default: newman)'),
  'dry-run': toggle('list the requests, and send nothing'),
  workers: number('how many operations run side by side (default: 4)'),
  shard: text('run one of n parts, as i/n'),
  proxy: text('send every request through the HTTP proxy at this URL (default: HTTP_PROXY, HTTPS_PROXY)'),
  'ca-file': text('trust the certificate authorities in this PEM file too'),
  insecure: toggle('accept any server certificate'),
  timeout: number('the seconds that a request may take (default: 20)'),
  'max-response': number('the megabytes of a response that are read (default: 10)'),
  'rate-limit': text('the most requests a second'),
  header: repeatable('add a header to every request to the API, as "Name: value"'),
};

export const runCommand: Command<typeof FLAGS> = {
  name: 'run',
  summary: 'run the scenarios, and report',
  operands: DESCRIPTION,
  flags: FLAGS,
  epilogue: `Examples:
  gatefive run openapi.yaml --env test
  gatefive run --env test --var writes=own --extended --strict
  gatefive run --env test --scenario pentest-only --proxy http://127.0.0.1:8080`,
  async before({ config, api, env, shard, 'report-dir': reportDir, 'dry-run': dryRun }, [description]) {
    if (dryRun) return;
    const { discardEarlierReports } = await import('./earlier-reports.ts');
    await discardEarlierReports({ description, config, api, env, shard: shardOf(shard) }, reportDir);
  },
  async run(flags, [description]) {
    const options = runOptions(description, flags);
    const { estateFor } = await import('./estate.ts');
    const estate = await estateFor(options, flags.api);
    if (flags['dry-run']) return (await import('./dry-run.ts')).dryRun(options, estate);
    const { 'report-dir': reportDir, strict, baseline, 'update-baseline': updateBaseline } = flags;
    const reporting = { reportDir, strict, baseline, updateBaseline };
    if (estate) await (await import('./run-estate.ts')).runEstateAndReport(estate, options, reporting);
    else await (await import('./run-and-report.ts')).runAndReport(options, reporting);
  },
};

function runOptions(description: string | undefined, flags: InferredOptionTypes<typeof FLAGS>): RunOptions {
  const { env, workers, proxy, 'ca-file': caFile, insecure, timeout, 'max-response': maxResponse } = flags;
  const variables = Object.fromEntries((flags.var ?? []).map(nameAndValue));
  if (flags.header) variables.extra_headers = flags.header.join('\n');
  if (flags['rate-limit']) variables.rate_limit = flags['rate-limit'];
  const shard = shardOf(flags.shard);
  return {
    ...planOptions(description, flags),
    env,
    variables,
    runner: flags.runner,
    workers,
    shard,
    proxy,
    caFile,
    insecure,
    timeout,
    maxResponse,
  };
}

function shardOf(given: string | undefined): RunOptions['shard'] {
  const [, index, total] = /^(\d+)\/(\d+)$/.exec(given ?? '') ?? [];
  return given === undefined ? undefined : { index: Number(index), total: Number(total) };
}

function nameAndValue(pair: string, index: number): [string, string] {
  const [, name, value = ''] = /^([^=\s]+)=(.*)$/s.exec(pair) ?? [];
  if (name) return [name, value];
  // It is not quoted, since it may be a secret without its name.
  throw new GatefiveError('usage', `--var number ${index + 1} has no name`, {
    remedy: 'Write it as --var name=value.',
  });
}
