import { parentPort, workerData } from 'node:worker_threads';
import { type RunningJob, startJob } from './job.ts';
import { enforceLimits } from './limits.ts';
import type { FromThread, ThreadSettings, ToThread } from './protocol.ts';

// A thread in which Newman runs jobs side by side.

const settings = workerData as ThreadSettings;
const jobs = new Map<number, RunningJob>();
const post = (message: FromThread): void => parentPort?.postMessage(message);

enforceLimits(settings);
parentPort?.on('message', (message: ToThread) => {
  if (message.kind === 'job') {
    const { id } = message;
    const job = startJob(message.job, settings, (event) => post({ id, ...event }));
    jobs.set(id, job);
    job.done
      .then(
        () => post({ id, kind: 'done' }),
        (error: Error) => post({ id, kind: 'done', error: error.message }),
      )
      .finally(() => jobs.delete(id));
    return;
  }
  if (message.kind === 'grant') jobs.get(message.id)?.answer(message.answer);
  else for (const job of jobs.values()) job.stop();
});
