import type { TransportError } from '../engine/draft.ts';

const UNCONNECTED = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'EHOSTUNREACH', 'ENETUNREACH', 'ETIMEDOUT'];

/** Why a request failed, from Node's error. Only codes are kept, since a message may hold an address with its key. */
export function transportErrorOf({
  code,
  message = '',
  syscall,
}: {
  code?: string;
  message?: string;
  syscall?: string;
}): TransportError {
  const alert = /alert ([a-z ]+[a-z])/.exec(`${message}\n${code?.toLowerCase().replaceAll('_', ' ')}`)?.[1];
  if (alert) return { code: `TLS alert: ${alert}`, connected: true };
  const refusal = /statusCode=(\d+)|Proxy response \((\d+)\)/.exec(message);
  if (refusal) return proxyError(refusal[1] ?? refusal[2]);
  if (/tunneling socket/.test(message)) return proxyError();
  return { code: code ?? 'UNKNOWN', connected: !UNCONNECTED.includes(code ?? '') || syscall === 'read' };
}

/** It counts as connected, since a failure at the proxy does not show that the target is unreachable. */
export function proxyError(status = 'FAILED'): TransportError {
  return { code: `PROXY_${status}`, connected: true };
}
