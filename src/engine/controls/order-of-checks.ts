import { isRefusal, isServed, rejectsBody } from '../answers/status.ts';
import { atGateway, type Call, type Draft, VALID } from '../draft.ts';
import { isConfigured } from '../identity/grants.ts';
import { identityOf } from '../identity/identities.ts';
import { mayCall } from '../identity/token-rules.ts';
import type { Endpoint } from '../metadata.ts';
import type { Probe } from '../probe.ts';
import { atNothing, from } from '../records/aim.ts';
import { readDraft } from '../records/reading.ts';
import { control, direct, inGatewaysWords } from './controls.ts';

// Some backends validate a request, or look for its record, before they ask for the role. A 400 or a 404 to a caller who
// lacks the role is then no fault. Other calls with the same mistake show in which order this backend works.

/** Whether the backend is shown to ask for the role first, or not to ask for it at all. */
export async function wouldHaveRefused(probe: Probe, { answer, draft }: Call): Promise<boolean> {
  const { api, operation, host } = probe;
  const { identity } = draft.caller;
  const { claims } = await identityOf(probe, identity);
  const mustRefuse = (endpoint: Endpoint | undefined): endpoint is Endpoint =>
    endpoint !== undefined &&
    !endpoint.access &&
    (!identity.startsWith('role_') || !mayCall(claims, { roles: api.roles, endpoint }));
  const isRefused = (call: Call | undefined): boolean =>
    call?.answer.status === 403 && !inGatewaysWords(probe, call.answer);

  // The gateway may call under an identity of its own, for which the backend goes on to look.
  if (isRefused(await direct(probe, draft))) return true;
  if (identity !== 'pentest' && isConfigured('pentest', host.variable)) {
    const same = await control(probe, 'check', 'The same call with the pentest role', () =>
      from(draft, atGateway('pentest'), 'control'),
    );
    if (isRefused(same)) return true;
  }
  for (const witness of (api.witnesses ?? []).filter(mustRefuse)) {
    const isSameMistake =
      answer.status === 404
        ? witness.parameters?.some(({ absent }) => absent) && !witness.write?.syntax
        : witness.write?.syntax !== undefined;
    if (!isSameMistake || witness.name === operation.name) continue;
    const mistakeBy = (who: string, wanted: Pick<Draft, 'caller' | 'standing'>): Promise<Call | undefined> =>
      control(probe, 'check', `The same mistake in ${witness.name}, from ${who}`, async () => {
        const made = await atNothing({ ...probe, operation: witness }, wanted);
        const isParsed = made.body === 'unparsable' && draft.body !== 'unparsable' && witness.method !== 'PATCH';
        const body: Draft['body'] = isParsed ? 'malformed' : made.body;
        return { ...made, body, valuesOf: draft.valuesOf };
      });
    if (!isRefused(await mistakeBy('the same caller', { caller: draft.caller, standing: 'control' }))) continue;
    if (witness.method !== 'PATCH' || answer.status === 404) return true;
    // A patch requires no field, so to a backend that reads any body as an empty one it is no mistake.
    const valid = await mistakeBy('a valid caller', { caller: atGateway(VALID), standing: 'allowed' });
    if (valid && rejectsBody(valid.answer)) return true;
  }

  const { parameters = [], creates } = operation;
  const list = parameters.find(({ part, resource }) => !part && resource)?.resource?.list ?? creates?.list;
  const listed = (viewer: string): Promise<Call | undefined> =>
    control(probe, 'check', `The resource's list, as ${viewer}`, () =>
      mustRefuse(list)
        ? { ...readDraft(list, draft.path, { viewer, valuesOf: draft.valuesOf }), standing: 'control' }
        : undefined,
    );
  const own = await listed(identity);
  // A list that even a token with no role is served may be open by design.
  const roleless = own && isServed(own.answer, {}) ? await listed('no_role') : undefined;
  return own !== undefined && isServed(own.answer, {}) && (!roleless || isRefusal(roleless.answer));
}
