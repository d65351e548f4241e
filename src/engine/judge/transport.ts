import type { Answer, TransportError } from '../host.ts';
import { inconclusive, type Judgement, pass } from '../judgement.ts';
import { confirmBackendRefusedCall } from './backend-refusal.ts';
import { infrastructureError } from './classifiers.ts';
import type { Deciding, Evidence } from './evidence.ts';
import { acceptsDirectCalls } from './questions.ts';

/** What a server sends when it has looked at the client's certificate, or missed one. */
const CERTIFICATE_ALERT = /^TLS alert: .*(certificate|unknown ca|access denied|decrypt error)/;
/** Some servers hang up on a wrong certificate without an alert, as a dying one would. */
const HUNG_UP = /^(ECONNRESET|EPIPE|TLS alert: handshake failure)$/;

export function explainTransportError({ code }: TransportError): string {
  if (/TIME_?D?_?OUT/.test(code)) return 'It timed out: see --timeout.';
  if (code === 'EPROTO') return 'TLS failed: the port may serve plain http://.';
  if (code === 'PROXY_FAILED') return 'The proxy made no connection.';
  const refusal = /^PROXY_(\d+)$/.exec(code)?.[1];
  if (refusal === '407') return "The proxy wants a login (407): put it in the proxy's URL.";
  if (refusal) return `The proxy refused to connect (${refusal}): see --proxy, HTTPS_PROXY and NO_PROXY.`;
  if (!code.startsWith('TLS') && /CERT|SIGNATURE/.test(code))
    return `Its certificate is not trusted (${code}): see --ca-file.`;
  return `The connection failed (${code}).`;
}

/** Judges a call that got no answer. A private backend, or one that wants a certificate, refuses that way. */
export function* judgeNoAnswer(evidence: Evidence): Deciding<Judgement> {
  const { answer, spec, settings } = evidence;
  const { error } = answer;
  const silence = infrastructureError(answer, spec.target) as Judgement;
  if (!error || !silence.finding) return silence;
  const testsCredential = spec.target === 'backend' && spec.credential !== 'right';
  if (testsCredential && settings.backendUnreachable && !error.connected) {
    const doubt = 'A wrong backend_url would look the same. Run this scenario from inside the private network too.';
    const reason = `No connection to the backend could be made (${error.code}), as backend_unreachable expects.`;
    return { ...pass(reason, doubt), outcome: 'refused' };
  }
  if (testsCredential && settings.backendCredential === 'certificate' && (yield* refusedInHandshake(evidence))) {
    const reason = `The backend refused ${spec.subject} in the TLS handshake.`;
    return { ...(yield* confirmBackendRefusedCall(evidence, reason)), outcome: 'refused' };
  }
  const cause = `no-answer:${error.code}`;
  const explained = explainTransportError(error);
  if (error.code.startsWith('PROXY'))
    return inconclusive(cause, `The proxy did not reach the ${spec.target}.`, 'network', explained);
  return inconclusive(cause, silence.finding.title, 'network', `${explained} ${silence.finding.remedy}`);
}

/** A dropped connection counts only if the right certificate is served, or a call with none gets an alert. */
function* refusedInHandshake(evidence: Evidence): Deciding<boolean> {
  const isAlert = (answer: Answer | undefined): boolean => CERTIFICATE_ALERT.test(answer?.error?.code ?? '');
  if (isAlert(evidence.answer)) return true;
  if (!HUNG_UP.test(evidence.answer.error?.code ?? '')) return false;
  return (yield* acceptsDirectCalls(evidence)) || isAlert((yield 'anonymousDirect')?.answer);
}
