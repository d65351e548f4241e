import { asObject, type JsonObject, tryJson } from '../../text/json.ts';
import { type Answer, type Call, guessedNames } from '../draft.ts';
import type { OperationMetadata } from '../metadata.ts';

// What one answer is, taken by itself.

type Redirects = Pick<OperationMetadata, 'redirects'>;

export function isSuccess({ status }: Answer): boolean {
  return status >= 200 && status < 300;
}

export function isRedirect({ status }: Answer): boolean {
  return status >= 300 && status < 400;
}

export function isRefusal({ status }: Answer): boolean {
  return status === 401 || status === 403;
}

export function isNotFound({ status }: Answer): boolean {
  return status === 404 || status === 410;
}

/** The statuses with which a body is turned away. */
export function rejectsBody({ status }: Answer): boolean {
  return status === 400 || status === 415 || status === 422;
}

/** Whether the status is one that an API gives once it has looked at the request itself. */
export function rejectsRequest({ status }: Answer): boolean {
  return [400, 406, 409, 410, 412, 413, 415, 422, 423, 428].includes(status);
}

/** Served: a 2xx, or a redirect that the operation documents. */
export function isServed(answer: Answer, { redirects }: Redirects): boolean {
  return isSuccess(answer) || (redirects?.includes(answer.status) ?? false);
}

/** Let in: past authorisation, whatever the API then said. A 404 counts where the call named something that need not exist. */
export function isLetIn(call: Call | undefined, operation: Redirects): boolean {
  if (!call) return false;
  const { answer, draft } = call;
  if (isServed(answer, operation) || rejectsRequest(answer)) return true;
  return answer.status === 404 && (guessedNames(draft).length > 0 || namesPart(call));
}

/** Whether a call names a part of a record, such as its avatar, which a record that exists may lack. */
export function namesPart({ draft: { endpoint, path } }: Call): boolean {
  return path.some(({ origin }) => origin === 'found' || origin === 'own') && !/\}\/?$/.test(endpoint.path);
}

/** Whether a write may have been carried out although its answer does not say so. */
export function isUnclear({ status, error }: Answer): boolean {
  if (status !== 0) return status >= 500 && status !== 501;
  return !error || (error.connected && !/^(TLS|PROXY)|CERT/.test(error.code));
}

/** A lenient backend answers 200 with nothing, or with an empty envelope, where a strict one answers 404. */
export function isEmpty({ body }: Answer): boolean {
  if (/^\s*(null|\{\s*\}|\[\s*\]|"")?\s*$/.test(body)) return true;
  return (
    body.length < 400 && /"(data|items|results?|value|content)":\s*(null|\[\s*\])/.test(body) && !/"id"/.test(body)
  );
}

/** A whole web page, which an API seldom sends and a firewall or a login screen does. */
export function isPage({ body }: Answer): boolean {
  return /^\s*<(!doctype html|html)/i.test(body);
}

const OUTCOME_FIELD =
  /^(success|ok|code|error_?messages?|status|status_?code|err_?code|error_?code|errors?|message|msg|err_?msg|reason|title|detail|data|result|path|time(stamp)?|\w*(request|trace|correlation)_?id)$/i;
const BY_WORDS: [RegExp, number][] = [
  [/forbid|permission|denied|role|scope|not.allowed/i, 403],
  [/auth|token|log.?in|sign.?in|credential/i, 401],
  [/not.?found|no such|does not exist/i, 404],
  [/internal|exception|unavailable/i, 500],
];

/** A body's fields in lower case, with `IsSuccess` and `Succeeded` as `success`. */
function envelopeOf(body: string): JsonObject {
  const plain = (name: string): string => name.toLowerCase().replace(/^(is_?success(ful)?|succeeded)$/, 'success');
  return Object.fromEntries(Object.entries(asObject(tryJson(body))).map(([name, value]) => [plain(name), value]));
}

/** Some APIs answer 200 to everything, and put the outcome in the body. The answer, with that outcome as its status. */
export function withOutcome(answer: Answer): Answer {
  const { body } = answer;
  const envelope = isSuccess(answer) && body.length < 2000 && /^\s*\{/.test(body) ? envelopeOf(body) : {};
  const names = Object.keys(envelope);
  // A record about a failure, such as a job's, has other fields too.
  if (names.length === 0 || !names.every((name) => OUTCOME_FIELD.test(name))) return answer;
  const { success, ok, status, error, errors, data, result } = envelope;
  const stated = [201, 202].find((code) => [envelope.code, status].includes(code));
  if (stated && stated !== answer.status) return { ...answer, status: stated, statusOnWire: answer.status };
  if (success === true || ok === true) return answer;
  const code = /"\w*(?:code|status)":\s*"?([45]\d\d)\d{0,3}\b/i.exec(body)?.[1];
  const hasError = [error, errors].some((one) => one && !/^(\[\]|\{\})$/.test(JSON.stringify(one)));
  const saysFailed = success === false || ok === false || /^(error|fail)$/i.test(String(status));
  if (!saysFailed && ((data ?? result ?? null) !== null || !(code || hasError))) return answer;
  const outcome = Number(code) || (BY_WORDS.find(([words]) => words.test(body))?.[1] ?? 400);
  return { ...answer, status: outcome, statusOnWire: answer.status };
}

/** Whether a served body says that it is a success, as such an API's does. */
export function statesOutcome({ body }: Answer): boolean {
  const { success, ok, code, errcode, status } = Object(envelopeOf(body));
  return success === true || ok === true || [code, errcode, status].some((one) => /^(0|200|ok|success)$/i.test(one));
}

export function wireStatus({ status, statusOnWire }: Answer): number {
  return statusOnWire ?? status;
}
