import type { Fix } from '../../result/result.ts';
import { vendorOf } from '../answers/obstacles.ts';
import { wireStatus } from '../answers/status.ts';
import { VENDORS } from '../answers/vendors/vendors.ts';
import { passesThrough } from '../answers/wording.ts';
import type { Call } from '../draft.ts';
import { fail, type Judgement, meaning } from '../judgement.ts';
import type { Probe } from '../probe.ts';
import { direct, gatewaySays, inGatewaysWords, isBackendsAnswer, type Subject } from './controls.ts';

export const STILL_REFUSED = 'The call was refused, but not with the status that clients and monitors expect.';

/** The caller was refused, with another status than is due. */
export async function wrongStatus(
  probe: Probe,
  call: Call,
  refusal: Subject,
  isMatrixRole = false,
): Promise<Judgement> {
  const { api, check, known } = probe;
  const { answer, draft } = call;
  const { subject, layer, remedy } = refusal;
  const status = wireStatus(answer);
  const fix: Fix = { kind: 'expect', scenario: check.scenario, status };
  const cause = `wrong-refusal:${status}`;
  const configure = "If that status is by design, set it under the config's expect.";
  const failure = (...parts: Parameters<typeof fail>): Judgement => meaning(STILL_REFUSED, fail(...parts));
  const vendor = api.vendor || draft.caller.target === 'backend' ? undefined : vendorOf(answer, ['badKey', 'badToken']);
  if (vendor && VENDORS[vendor].statuses[check.scenario]?.includes(status)) {
    const title = `The gateway refused ${subject} with ${status}, in the words of ${VENDORS[vendor].title}.`;
    const advice = `If that is its product, set "gateway.vendor: ${vendor}" in the config.`;
    return failure(cause, title, 'gateway', advice, { kind: 'setting', path: ['gateway', 'vendor'], value: vendor });
  }
  if (layer === 'gateway' && draft.caller.credential === 'right' && status === 403) {
    const title = `The gateway did not refuse ${subject} with 401: the 403 suggests that it reached the backend.`;
    return meaning(
      "The call was refused, but perhaps only by the backend's own check.",
      fail(cause, title, 'gateway', `${remedy} ${configure}`, fix),
    );
  }
  if (status !== 401 || layer !== 'backend' || draft.caller.target !== 'gateway')
    return failure(cause, `The ${layer} refused ${subject} with the wrong status, ${status}.`, layer, configure, fix);

  // A role that should get the backend's 403 got 401. The remedy depends on which layer gave it.
  const isGateways = inGatewaysWords(probe, answer);
  const backendsRemedy = 'Check that the backend answers 403 to a valid token that lacks its role.';
  const unlikeGateway = known.gatewaySays.token && !gatewaySays(probe).some((body) => passesThrough(body, answer.body));
  const directCall = !isGateways && unlikeGateway ? await direct(probe, draft) : undefined;
  if (directCall && (await isBackendsAnswer(probe, call, directCall)))
    return failure(
      `${cause}:backend`,
      `The backend refused ${subject} with 401, where 403 is due.`,
      'backend',
      backendsRemedy,
      fix,
    );
  // A gateway that keeps a role from an operation is the stricter set-up: do not advise opening it.
  const advice = isMatrixRole
    ? `If the gateway is meant to check roles by operation, set "${check.scenario}": [401, 403] under the config's expect. Otherwise check that its token policy lists this role.`
    : "Check that the gateway's token policy lists this role.";
  const title = `${isGateways ? 'The gateway' : 'The gateway, or the backend behind it,'} refused ${subject} (401), which the backend must refuse with 403.`;
  return failure(cause, title, 'gateway', isGateways ? advice : `${advice} ${backendsRemedy}`, fix);
}
