import type { Layer } from '../../result/result.ts';

/** A 403 that comes from what stands before or under an API, and not from its checks. */
interface PlatformRefusal {
  cause: string;
  sign: RegExp;
  title: string;
  layer: Layer;
  remedy: string;
}

export const PLATFORM_REFUSALS: PlatformRefusal[] = [
  {
    cause: 'quota',
    sign: /out of (call volume|bandwidth) quota|quota (is |was |has been )?exceeded|^retry-after:/im,
    title: 'A used-up quota answered (403).',
    layer: 'gateway',
    remedy: 'Raise the quota, or wait until it is renewed.',
  },
  {
    cause: 'ip-rule',
    sign: /^x-ms-forbidden-ip:|ip forbidden/im,
    title: 'An IP rule answered (403).',
    layer: 'network',
    remedy: "Allow the caller's address. If this rule is the backend's credential, set backend_credential to ip.",
  },
  {
    cause: 'stopped',
    sign: /site disabled|web app is stopped/i,
    title: 'A stopped app answered (403).',
    layer: 'backend',
    remedy: 'Start the backend.',
  },
  {
    cause: 'certificate-wanted',
    sign: /client certificate required/i,
    title: 'The backend asked for a client certificate (403).',
    layer: 'backend',
    remedy: "If that is the backend's credential, set backend_credential to certificate.",
  },
  {
    cause: 'firewall',
    sign: /^cf-mitigated:|Attention Required! \| Cloudflare|<center>Microsoft-Azure-Application-Gateway|The request is blocked\.|Request blocked\.|Incapsula incident ID|The requested URL was rejected/im,
    title: "A firewall's page answered (403).",
    layer: 'network',
    remedy: "Let the tester's address or an extra header through the web application firewall.",
  },
];
