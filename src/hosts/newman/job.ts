import newman, { type RuntimeOptions } from 'newman';
import type { BackendCertificates } from '../connection.ts';
import {
  GRANT_VARIABLE,
  type GrantAnswer,
  MESSAGE_WORD,
  type ScriptMessage,
  TRANSPORT_ERROR,
} from '../postman/protocol.ts';
import { explainedError } from './limits.ts';
import type { Job, JobEvent, ThreadSettings } from './protocol.ts';

export interface RunningJob {
  done: Promise<void>;
  answer(grant: GrantAnswer): void;
  /** Ends the job once the current check has cleaned up. */
  stop(): void;
}

export function startJob(job: Job, settings: ThreadSettings, emit: (event: JobEvent) => void): RunningJob {
  let stopped = false;
  let abort = (): void => {};
  let answer: GrantAnswer | undefined;
  // A check may take several turns, and is not stopped between them.
  let isBetweenChecks = true;
  let wanted: Wanted = 'right';

  const done = new Promise<void>((resolve, reject) => {
    const run = newman.run(
      {
        collection: job.collection,
        environment: { values: Object.entries(job.variables).map(([key, value]) => ({ key, value })) },
        ignoreRedirects: true,
        insecure: settings.insecure,
        sslExtraCaCerts: settings.caFile,
        insecureFileRead: settings.caFile !== undefined,
        // It covers the time before a connection, which the thread's own limit does not always see.
        timeoutRequest: Math.ceil(settings.milliseconds) + 250,
      },
      (error) => (error && !stopped ? reject(error) : resolve()),
    );
    run.on('start', (_, event) => {
      abort = () => event.run.abort();
      const { certificates } = job;
      if (certificates) presentCertificates(event.run.options, certificates, () => wanted);
    });
    run.on('beforeItem', () => {
      if (stopped && isBetweenChecks) abort();
      isBetweenChecks = false;
      if (answer) run.summary.environment.set(GRANT_VARIABLE, JSON.stringify(answer));
      answer = undefined;
    });
    run.on('request', (error) => {
      wanted = 'right';
      if (!error) return;
      // A script's own call is handed the error's fields. For a request of the collection it has only variables.
      const explained = explainedError(error);
      Object.assign(error, { [TRANSPORT_ERROR]: explained });
      run.summary.environment.set(TRANSPORT_ERROR, JSON.stringify(explained));
    });
    run.on('console', (_, { messages: [word, json] }) => {
      const message = word === MESSAGE_WORD ? (JSON.parse(String(json)) as ScriptMessage) : undefined;
      if (message?.kind === 'certificate') wanted = message.certificate;
      else if (message) emit(message);
      if (message?.kind === 'result') isBetweenChecks = true;
    });
  });
  return {
    done,
    answer: (grant) => {
      answer = grant;
    },
    stop: () => {
      stopped = true;
    },
  };
}

type Wanted = 'right' | 'wrong' | 'none';

/** Newman asks this list for each request's certificate, and reads its parts as if they were files. */
function presentCertificates(options: RuntimeOptions, certificates: BackendCertificates, wanted: () => Wanted): void {
  options.fileResolver = { readFile: (pem, done) => done(null, pem) };
  options.certificates = {
    resolveOne(url) {
      const kind = wanted();
      const isBackend = URL.canParse(String(url)) && new URL(String(url)).origin === certificates.origin;
      const chosen = isBackend && kind !== 'none' ? certificates[kind] : undefined;
      return chosen && { cert: { src: chosen.cert }, key: { src: chosen.key }, passphrase: chosen.passphrase };
    },
  };
}
