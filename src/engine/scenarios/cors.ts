import { headerOf } from '../../result/headers.ts';
import { obstacleIn } from '../answers/obstacles.ts';
import { atGateway, type Call, type Draft, NOBODY, VALID } from '../draft.ts';
import { fail, type Judgement, orHalted, pass, skipped, worstOf } from '../judgement.ts';
import { OWN_REQUEST, type Probe } from '../probe.ts';
import { aim, atNothing, harmless } from '../records/aim.ts';
import { perform } from '../records/writing.ts';
import { allowsValidCall } from '../selection.ts';
import { OWASP, type Scenario } from './scenario.ts';

/** No one can own the first. Any page can have the second, by standing in a sandboxed frame. */
const ORIGINS = ['https://gatefive-stranger.invalid', 'null'];

const cors: Scenario = {
  id: 'cors',
  title: 'Call from a foreign site',
  proves: 'The API does not let a site that no one owns call it with credentials.',
  consequence: "Any web page can make a visitor's browser call the API as that visitor, and read the answer.",
  owasp: OWASP.misconfiguration,
  cwe: 'CWE-942',
  subject: 'a foreign origin',
  layer: 'gateway',
  remedy: 'List the allowed origins in the CORS policy, and do not repeat the one that a request names.',
  caller: atGateway(VALID),
  control: "both a browser's preflight and the call itself are tried",
  expect: 'unknown',
  expected: 'no CORS headers that allow that origin with credentials',
  skipsWhenUnsure: true,
  async run(probe) {
    const { operation, host } = probe;
    const wanted = { caller: cors.caller, standing: 'allowed' } as const;
    const preflight = async (): Promise<Draft> => ({
      ...(await atNothing(probe, { caller: { ...atGateway(NOBODY), credential: 'none' }, standing: 'control' })),
      endpoint: { ...operation, body: undefined, write: undefined, slots: undefined, method: 'OPTIONS' },
      headers: [['Access-Control-Request-Method', operation.method]],
    });
    const variants: Judgement[] = [];
    for (const origin of ORIGINS)
      variants.push(await orHalted(async () => send(probe, await preflight(), origin, 'preflight')));
    // A lenient backend would store the harmless form of a create.
    if (allowsValidCall(operation, host) && operation.write?.effect !== 'create' && !operation.write?.createsAtId)
      variants.push(
        await orHalted(async () =>
          send(probe, await (operation.write ? harmless : aim)(probe, wanted), ORIGINS[0] as string, 'call'),
        ),
      );
    return worstOf(
      variants.toReversed().map((one) => (one.verdict === 'inconclusive' ? skipped('unsafe', one.reason) : one)),
    );
  },
};

async function send(probe: Probe, draft: Draft, origin: string, what: string): Promise<Judgement> {
  const call: Call = await perform(
    probe,
    { ...draft, headers: [...(draft.headers ?? []), ['Origin', origin]] },
    OWN_REQUEST,
  );
  const { answer } = call;
  // A browser sends no credentials where the answer says `*`.
  const isOpen =
    headerOf(answer, 'access-control-allow-origin') === origin &&
    headerOf(answer, 'access-control-allow-credentials') === 'true';
  if (isOpen)
    return {
      ...fail(
        'cors-any-origin',
        `The answer to a ${what} from the origin ${origin} allows it with credentials.`,
        'gateway',
        cors.remedy,
      ),
      call,
    };
  const obstacle = answer.status === 0 || answer.status >= 429 ? obstacleIn(answer, 'gateway') : undefined;
  return obstacle ?? { ...pass('A foreign origin is not allowed with credentials.'), call };
}

export default [cors];
