import type { OutgoingRequest } from '../engine/draft.ts';
import type { Host } from '../engine/host.ts';
import { isConfigured } from '../engine/identity/grants.ts';
import type { CheckResult } from '../engine/judgement.ts';
import { runCheck } from '../engine/run-check.ts';
import { newOperationState, newRunState } from '../engine/state.ts';
import { directHost } from '../hosts/direct/host.ts';
import type { PlannedOperation } from '../plan/plan.ts';
import { configVariables } from '../postman/variables.ts';
import { distinct } from '../text/lists.ts';
import type { RunOptions } from './options.ts';
import { EXISTING_ID, identityIn, MADE_UP_ID, OWN_ID, pretendApi, standInToken } from './pretend-api.ts';
import type { Scope } from './scope.ts';
import { Secrets } from './secrets.ts';
import { runWarnings } from './warnings.ts';

export interface PreviewedRequest {
  scenario: string;
  identity: string;
  method: string;
  url: string;
  /** The form of a write, or why the request is not sent. */
  note?: string;
}

export interface RunPreview {
  requests: PreviewedRequest[];
  /** The other addresses that may be written to. */
  alsoWrites: string[];
  /** The reads that are handled as writes, since their description suggests that they change something. */
  effectfulReads: string[];
  warnings: string[];
}

/** Runs the engine against an API in memory, to show what a run would send. It sends nothing. */
export async function preview(scope: Scope, options: RunOptions): Promise<RunPreview> {
  const { plan, environment } = scope;
  const secrets = new Secrets(environment, options.proxy);
  const shown = (url: string): string =>
    secrets
      .mask(url)
      .replace(/(https:\/\/)?gatefive-unset-(\w+)/g, '{{$2}}')
      .replaceAll(EXISTING_ID, '{found id}')
      .replace(new RegExp(OWN_ID, 'g'), '{own id}')
      .replace(/gfv[a-z]{5}/g, '{unique}');
  const { writes } = environment.settings;
  const usual = await rehearse(scope, false);
  const others =
    writes === 'none' ? [] : [...usual.sent, ...(writes === 'any' ? (await rehearse(scope, true)).sent : [])];
  const requests = usual.requests.map((request) => ({ ...request, url: shown(request.url) }));
  const listed = new Set(requests.map(({ method, url }) => `${method} ${url}`));
  const written = others.filter(({ method }) => !/^(GET|HEAD|OPTIONS)$/.test(method));
  return {
    requests,
    alsoWrites: distinct(written.map(({ method, url }) => `${method} ${shown(url)}`)).filter(
      (line) => !listed.has(line),
    ),
    effectfulReads: plan.operations
      .filter(
        ({ operation, config, requests }) =>
          requests.write && config.changesNothing === undefined && /^(GET|HEAD)$/.test(operation.method),
      )
      .map(({ operation }) => operation.name),
    warnings: runWarnings(plan, environment, options),
  };
}

async function rehearse(
  scope: Scope,
  rejectsCreates: boolean,
): Promise<{ requests: PreviewedRequest[]; sent: OutgoingRequest[] }> {
  const { plan } = scope;
  const answer = pretendApi(rejectsCreates);
  const [requests, sent]: [PreviewedRequest[], OutgoingRequest[]] = [[], []];
  let own: OutgoingRequest | undefined;
  const host = pretendHost(scope, async (request, isChecksOwn) => {
    sent.push(request);
    if (isChecksOwn) own ??= request;
    return answer(request);
  });
  for (const planned of plan.operations) {
    const known = newOperationState();
    for (const { scenario, metadata: check } of planned.checks) {
      own = undefined;
      const result = await runCheck(host, { api: plan.metadata, operation: planned.metadata, scenario, check }, known);
      requests.push(previewed(planned, result, own ?? result.exchange?.request));
    }
  }
  return { requests, sent };
}

/** A variable that a run would need, and that is not set, has a stand-in that shows as its name. */
function pretendHost({ plan, environment }: Scope, send: Host['send']): Host {
  const needed = ['subscription_key', ...configVariables(plan.config)];
  const variable: Host['variable'] = (name) => {
    const identity = /^(.+)_token$/.exec(name)?.[1] ?? '';
    if (/^(valid|no_role|pentest)$/.test(identity) || (identity && isConfigured(identity, environment.get)))
      return standInToken(identity);
    if (/^(base|backend)_url$/.test(name)) return environment.get(name) ?? `https://gatefive-unset-${name}`;
    return (
      environment.get(name) ??
      (needed.includes(name) && !(name === 'subscription_key' && plan.metadata.keyOptional)
        ? `gatefive-unset-${name}`
        : undefined)
    );
  };
  const supplied = {
    send,
    variable,
    defines: (name: string) => environment.variables.has(name),
    settings: { ...environment.settings, scenarios: undefined, rateLimit: undefined },
    environments: environment.aliases,
    state: newRunState(),
    emit() {},
  };
  // The signal cuts every wait short.
  return directHost(supplied, AbortSignal.abort());
}

function previewed(
  { operation, metadata: { write } }: PlannedOperation,
  result: CheckResult,
  request?: OutgoingRequest,
): PreviewedRequest {
  const { scenario, reason, finding } = result;
  if (!request) {
    const why = (finding?.title ?? reason).replace(/^Not sent[:.] |\.( .*)?$/g, '');
    return { scenario, identity: '-', method: operation.method, url: operation.publicPath, note: `not sent: ${why}` };
  }
  const { method, url, body = '' } = request;
  const isOwn = OWN_ID.test(url + body) || /gfv[a-z]{5}/.test(url + body);
  const isHarmless = MADE_UP_ID.test(url) || /cannot be parsed/.test(body);
  const form =
    write?.refusalsOnly && !isOwn
      ? 'changes data if the check is broken'
      : isHarmless
        ? 'harmless form'
        : isOwn
          ? 'own resource'
          : 'real write';
  return { scenario, identity: identityIn(request) ?? 'none', method, url, note: write && form };
}
