import type { Fix } from '../../result/result.ts';
import { obstacleIn } from '../answers/obstacles.ts';
import { isLetIn, isRefusal, isServed } from '../answers/status.ts';
import { passesThrough } from '../answers/wording.ts';
import { type Answer, atGateway, type Call, type Draft } from '../draft.ts';
import { isConfigured } from '../identity/grants.ts';
import { inconclusive, type Judgement } from '../judgement.ts';
import type { Probe } from '../probe.ts';
import { harmless } from '../records/aim.ts';
import { anonymous, control, madeValidCall, repeated, tokenless } from './controls.ts';

// Config that would settle a result. It is offered only where a call has shown that it would.

/** The headers in which backends often take their key. */
const KEY_HEADERS = [
  'X-API-Key',
  'X-Backend-Key',
  'X-Gateway-Secret',
  'X-Gateway-Key',
  'X-Internal-Key',
  'Api-Key',
  'ApiKey',
];

/** The `access` that the operation has in fact, after it let in a caller who should have been refused. */
export async function accessShown(probe: Probe, call: Call): Promise<[remedy: string, fix?: Fix]> {
  const { operation, host } = probe;
  const { draft } = call;
  // The collection's reports have no place for advice, and a role that the user has stated is not advised away.
  if (host.announce || draft.caller.target === 'backend' || (operation.roles && !operation.rolesAreScopes)) return [''];
  // Some gateways refuse with 400, so a rejection counts only where a valid call gets it too.
  const getsTheSame = (other: Call | undefined): boolean =>
    isLetIn(other, operation) &&
    other?.answer.status === (madeValidCall(probe) ?? call).answer.status &&
    (isServed(call.answer, operation) || operation.write !== undefined || call.answer.status === 404);
  const offer = (access: 'public' | 'key-only' | 'signed-in', who: string): [string, Fix?] =>
    access === operation.access
      ? ['']
      : [` If ${who} may call it, set "access: ${access}" for it in the config.`, { kind: 'access', access }];

  const withKeyAlone = await tokenless(probe, draft, 'gateway');
  if (getsTheSame(withKeyAlone)) {
    const stranger = await anonymous(probe, draft, 'gateway');
    if (getsTheSame(stranger)) return offer('public', 'anyone');
    return stranger && isRefusal(stranger.answer) ? offer('key-only', 'anyone with a key') : [''];
  }
  // Only a token with no role shows that any token is enough. Offered for less, the line would hide a missing role check.
  if (!withKeyAlone || !isRefusal(withKeyAlone.answer) || operation.roles || !isConfigured('no_role', host.variable))
    return [''];
  const roleless =
    draft.caller.identity === 'no_role'
      ? call
      : await control(probe, 'operation', 'A token with no role', () =>
          repeated(probe, draft, atGateway('no_role'), 'control'),
        );
  const isAboutRoles =
    draft.caller.credential === 'right' && !draft.caller.tamper && /^(no_role|pentest)$/.test(draft.caller.identity);
  if (isAboutRoles && getsTheSame(roleless)) return offer('signed-in', 'any valid token');
  const isPentest = isAboutRoles && draft.caller.identity === 'pentest';
  return [isPentest ? ' If the backend asks for no role here by design, waive pentest-only for this operation.' : ''];
}

/** The judgement where the backend did not let a valid direct call in. The likely fixes are tried, on a harmless call. */
export async function failedDirectCall(probe: Probe, valid: Call): Promise<Judgement> {
  const { operation, host } = probe;
  const { answer } = valid;
  const title = `The control, sent to the backend with its right credential, got ${answer.status || (answer.error?.code ?? 'no answer')}.`;
  const failed = (remedy: string, fix?: Fix, said = title): Judgement =>
    inconclusive('failed-control', said, 'setup', remedy, fix);
  const obstacle = obstacleIn(answer, 'backend')?.finding;
  if (obstacle) return inconclusive('failed-control', title, obstacle.layer, `${obstacle.title} ${obstacle.remedy}`);

  const { basePath, backendPath, path } = operation;
  if (basePath && backendPath === undefined) {
    const withBase = await tried(probe, valid, 'with the base path', (draft) => ({
      ...draft,
      endpoint: { ...draft.endpoint, backendPath: basePath + path },
    }));
    // A made-up id gets 404 on a wrong path too. It counts if it is the one that the gateway passes on.
    const relayed = madeValidCall(probe)?.answer;
    const isRelayed = (one: Answer): boolean => relayed?.status === one.status && passesThrough(relayed.body, one.body);
    const isRight =
      withBase?.answer.status === 404 ? isRelayed(withBase.answer) && !isRelayed(answer) : isLetIn(withBase, operation);
    if (isRight) {
      const fix: Fix = { kind: 'setting', path: ['backend', 'rewrite'], value: { [basePath]: basePath } };
      return failed(
        `To keep it, set "backend.rewrite: { ${basePath}: ${basePath} }" in the config.`,
        fix,
        `The backend has the base path ${basePath} too, and was called without it: backend.rewrite is missing.`,
      );
    }
  }
  if (!isRefusal(answer)) return failed("Check backend_url, and the config's backendPath or backend.rewrite.");
  if (host.settings.backendCredential === 'certificate')
    return failed('Check backend_certificate, and the backend path in the config.');
  const header = await backendKeyHeader(probe, valid);
  if (header) {
    const fix: Fix = { kind: 'setting', path: ['backend', 'keyHeader'], value: header };
    return failed(
      'Set that in the config.',
      fix,
      `The backend takes its key in ${header}: backend.keyHeader is missing or wrong.`,
    );
  }
  const places = probe.api.keys.backend.map(({ name }) => name).join(' and ');
  const remedy = "Check backend_key and the config's backend.keyHeader, and that the backend accepts the token.";
  return failed(
    remedy,
    undefined,
    `The backend refused a valid direct call (${answer.status}) with backend_key in ${places}: backend.keyHeader or the key may be wrong.`,
  );
}

function tried(probe: Probe, { draft }: Call, how: string, change: (draft: Draft) => Draft): Promise<Call | undefined> {
  return control(probe, 'operation', `The valid direct call ${how}`, async () =>
    change(draft.endpoint.write ? await harmless(probe, draft) : draft),
  );
}

/** It is looked for once a run: in all the usual headers at once, and then in one after another. */
async function backendKeyHeader(probe: Probe, valid: Call): Promise<string | undefined> {
  const { host, api, operation } = probe;
  const key = host.variable('backend_key') ?? '';
  const isTakenIn = async (names: string[]): Promise<boolean> => {
    const call = await tried(probe, valid, `with its key in ${names.join(', ')}`, (draft) => ({
      ...draft,
      headers: names.map((name) => [name, key]),
    }));
    return isLetIn(call, operation);
  };
  if (host.state.backendKeyHeader === undefined && !host.announce) {
    const used = api.keys.backend.map(({ name }) => name.toLowerCase());
    const all = [
      ...(api.otherKeyHeaders ?? []),
      ...api.keys.gateway.flatMap((place) => (place.in === 'header' ? place.name : [])),
      ...KEY_HEADERS,
    ];
    const names = all.filter(
      (name, index) =>
        !used.includes(name.toLowerCase()) &&
        all.findIndex((one) => one.toLowerCase() === name.toLowerCase()) === index,
    );
    let found: string | undefined;
    for (const name of (await isTakenIn(names)) ? names : []) found ??= (await isTakenIn([name])) ? name : undefined;
    host.state.backendKeyHeader = found ?? null;
  }
  return host.state.backendKeyHeader ?? undefined;
}
