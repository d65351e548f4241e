import type { Context } from '../context.ts';
import type { Answer } from '../host.ts';
import { isServed, showsAbsence } from '../judge/classifiers.ts';
import { fillPath } from '../prepare/url.ts';
import { trackIfNew } from '../test-data/records.ts';
import { addressOf, untrack } from '../test-data/removal.ts';
import type { Call } from './call.ts';

/**
 * After a write: tracks what it created, for removal, and notes what else it may have changed.
 * Gives the ids of the record that it created.
 */
export async function noteEffects(context: Context, call: Call, answer: Answer): Promise<string[] | undefined> {
  const { operation, log, known } = context;
  const { form } = call;
  const isAccepted = isServed(answer, operation);
  if (form === 'read' || !(isAccepted || isUnclear(context, call, answer))) return undefined;
  if (form === 'own') return noteOwnWrite(context, call, answer, isAccepted);

  const absence = (log.observed.absenceRead ?? known.controls.absenceRead)?.answer;
  if (form !== 'valid' && operation.method === 'DELETE' && absence && showsAbsence(absence)) return undefined;
  if (!isAccepted) {
    if (form === 'valid' || answer.status !== 502)
      log.mayHaveChanged ??= 'A write got no clear answer, so data may have changed.';
  } else if (form === 'valid') {
    const instead = operation.write?.ownable ? ", in place of the run's own record, which could not be created" : '';
    log.mayHaveChanged = `A real write was accepted${instead}, so data may have changed.`;
  } else {
    log.accepted = call.authorised ? 'authorised' : 'unauthorised';
    log.mayHaveChanged =
      'A write that was meant to change nothing was accepted, so data may have changed. It was not sent again.';
  }
  return undefined;
}

async function noteOwnWrite(
  context: Context,
  call: Call,
  answer: Answer,
  isAccepted: boolean,
): Promise<string[] | undefined> {
  const { operation, log } = context;
  const { values, tag, before, actor, invalidBody } = call;
  const creates = operation.write?.creates;
  if (creates) {
    const endpoint = invalidBody ? { ...operation, own: { body: operation.write?.invalidBody } } : operation;
    return trackIfNew(context, {
      resource: creates,
      endpoint,
      parents: values,
      identity: actor,
      tag,
      before,
      answer,
      sent: call.request.body,
      unusual: invalidBody,
    });
  }
  const address = operation.basePath + fillPath(operation.path, values);
  for (const record of log.records) {
    // A delete replaces no tag. So a record without it, at that address afterwards, is another's.
    if (operation.method !== 'DELETE') record.written = true;
    // Its id may be given out again, so it is not removed twice. Another caller's 2xx need not have removed it.
    if (operation.method === 'DELETE' && isAccepted && call.authorised && addressOf(record) === address)
      untrack(context, record);
  }
  if (operation.method === 'POST' && answer.status === 201)
    log.mayHaveChanged = 'The call created something that the run has no way to remove.';
  return undefined;
}

/** Whether a write may have been carried out although its answer does not say so. */
function isUnclear({ settings }: Context, { credentials }: Call, { status, error }: Answer): boolean {
  if (status !== 0) return status === 500 || status === 502 || status === 504;
  if (error && (!error.connected || /^(TLS|PROXY)|CERT/.test(error.code))) return false;
  // A private backend, or one that wants a certificate, refuses by giving no answer.
  const refusesInSilence =
    settings.backendUnreachable || (settings.backendCredential === 'certificate' && credentials.credential !== 'right');
  return !(credentials.target === 'backend' && refusesInSilence);
}
