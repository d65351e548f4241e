import type { Layer } from '../../../result/result.ts';

/** A refusal that comes from what stands before or under an API, and not from its checks. */
interface PlatformRefusal {
  cause: string;
  status: 401 | 403;
  sign: RegExp;
  title: string;
  layer: Layer;
  remedy: string;
}

export const PLATFORM_REFUSALS: PlatformRefusal[] = [
  {
    cause: 'quota',
    status: 403,
    sign: /out of (call volume|bandwidth) quota|quota (is |was |has been )?exceeded|^retry-after:/im,
    title: 'A used-up quota answered (403).',
    layer: 'gateway',
    remedy: 'Raise the quota, or wait until it is renewed.',
  },
  {
    cause: 'ip-rule',
    status: 403,
    sign: /^x-ms-forbidden-ip:|ip forbidden|IP address (is )?not allowed/im,
    title: 'An IP rule answered (403).',
    layer: 'network',
    remedy: "Allow the caller's address. If this rule is the backend's credential, set backend_credential to ip.",
  },
  {
    cause: 'no-signing-keys',
    status: 401,
    sign: /^Jwks remote fetch is failed/m,
    title: "The gateway could not fetch the issuer's keys, so it refuses every token (401).",
    layer: 'gateway',
    remedy: "Check that it can reach the issuer's JWKS address.",
  },
  {
    cause: 'stopped',
    status: 403,
    sign: /site disabled|web app is stopped/i,
    title: 'A stopped app answered (403).',
    layer: 'backend',
    remedy: 'Start the backend.',
  },
  {
    cause: 'certificate-wanted',
    status: 403,
    sign: /client certificate required/i,
    title: 'The backend asked for a client certificate (403).',
    layer: 'backend',
    remedy: "If that is the backend's credential, set backend_credential to certificate.",
  },
  {
    cause: 'firewall',
    status: 403,
    sign: /^cf-mitigated:|Attention Required! \| Cloudflare|<center>Microsoft-Azure-Application-Gateway|The request is blocked\.|Request blocked\.|Incapsula incident ID|The requested URL was rejected/im,
    title: "A firewall's page answered (403).",
    layer: 'network',
    remedy: "Let the tester's address or an extra header through the web application firewall.",
  },
];
