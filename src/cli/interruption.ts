import { closeSync } from 'node:fs';
import { unremoved } from '../run/unremoved.ts';
import { EXIT } from './exit.ts';
import { complain } from './output.ts';

/** Aborts on Ctrl-C, on a request to end, and when the terminal is closed. */
export function interruptionSignal(): AbortSignal {
  const interruption = new AbortController();
  let interruptedAt = 0;
  const stop = (): void => {
    if (interruption.signal.aborted) return;
    interruptedAt = Date.now();
    complain('\nStopping, and removing test data. Press Ctrl-C again to leave at once.');
    interruption.abort();
  };
  const stopOrLeave = (): void => {
    // npm passes on a Ctrl-C that its child has already had, so one press can arrive twice.
    if (interruption.signal.aborted && Date.now() - interruptedAt > 1000) leave();
    stop();
  };
  // A closed terminal may send its signal more than once, and every write to it fails.
  process.on('SIGINT', stopOrLeave).on('SIGTERM', stopOrLeave).on('SIGHUP', stop);
  process.stderr.on('error', () => {});
  // As it exits, Node restores the settings of each terminal that it still has open, and aborts if one is gone.
  process.once('SIGHUP', () =>
    process.once('exit', () => {
      for (const descriptor of [0, 1, 2]) closeSync(descriptor);
    }),
  );
  return interruption.signal;
}

/** No report is written, so what the run has made and not removed is named here. */
function leave(): never {
  for (const { resource, reason } of [...unremoved].flatMap((leftovers) => leftovers()))
    complain(`Left behind: ${resource}. ${reason}`);
  process.exit(EXIT.interrupted);
}
