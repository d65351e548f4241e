import { parentPort, workerData } from 'node:worker_threads';
import { type RunningJob, startJob } from './job.ts';
import { enforceLimits } from './limits.ts';
import type { FromThread, ThreadSettings, ToThread } from './protocol.ts';

// A thread in which Newman runs jobs side by side.

const settings = workerData as ThreadSettings;
/** Each with its API's slug. */
const jobs = new Map<RunningJob, string>();
const post = (message: FromThread): void => parentPort?.postMessage(message);

enforceLimits(settings);
parentPort?.on('message', (message: ToThread) => {
  if (message.kind === 'job') {
    const { id } = message;
    const job = startJob(message.job, settings, (event) => post({ id, ...event }));
    jobs.set(job, message.job.api);
    job.done
      .then(
        () => post({ id, kind: 'done' }),
        (error: Error) => post({ id, kind: 'done', error: error.message }),
      )
      .finally(() => jobs.delete(job));
    return;
  }
  for (const [job, api] of jobs) {
    if (message.kind === 'stop') job.stop();
    else if (message.api === api) job.setVariables(message.variables);
  }
});
