import { oneLine, withoutCiCommands } from '../report/wording.ts';
import type { RunEvent } from '../run/options.ts';
import { counted } from '../text/counting.ts';
import { complain, say, warnAll } from './output.ts';

/** How often a log gets a line. A terminal has one line that is redrawn. */
const LOG_INTERVAL = 10_000;

/** `slug` names an API of an estate. Several may run at once, so none of them redraws the line. */
export function showProgress(slug?: string): (event: RunEvent) => void {
  const live = process.stderr.isTTY && !process.env.CI && slug === undefined;
  let total = 0;
  let done = 0;
  let failed = 0;
  let started = 0;
  let logged = 0;
  return (event) => {
    if (event.type === 'warning') return warnAll([event.message]);
    if (event.type === 'start') {
      say(openingLine(event, slug));
      total = event.operations;
      started = logged = Date.now();
      return;
    }
    done += 1;
    failed += event.results.filter(({ verdict }) => verdict === 'fail').length;
    const seconds = Math.ceil((((Date.now() - started) / done) * (total - done)) / 1000);
    const left = seconds < 90 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
    const line = `${done} of ${total} operations done, ${counted(failed, 'check')} failed, about ${left} left`;
    if (live) process.stderr.write(`\r\x1b[K${done < total ? line : ''}`);
    else if (done < total && Date.now() - logged >= LOG_INTERVAL) {
      logged = Date.now();
      complain(slug === undefined ? line : `${slug}: ${line}`);
    }
  };
}

/** A process variable or --var may overrule the environment's file, so a run starts by saying what is in force. */
function openingLine({ environment, gateway, backend, writes }: RunEvent & { type: 'start' }, slug?: string): string {
  const name = slug === undefined ? environment : `${slug} in ${environment}`;
  const line = `Testing ${name}: gateway ${gateway ?? 'not set'}, backend ${backend ?? 'not set'}, writes ${writes}`;
  return withoutCiCommands(oneLine(line));
}
