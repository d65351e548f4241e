import { type Detour, tryDetours } from '../controls/detours.ts';
import { atGateway, NOBODY } from '../draft.ts';
import type { OperationMetadata } from '../metadata.ts';
import { OWASP, type Scenario } from './scenario.ts';

const OVERRIDE_HEADERS = ['X-HTTP-Method-Override', 'X-HTTP-Method', 'X-Method-Override'];

function methodsFor({ method, body }: OperationMetadata): Detour[] {
  // Many servers drop the body of a GET.
  const carriers = ['POST', ...(body === undefined ? ['GET'] : [])].filter((carrier) => carrier !== method);
  return [
    ...(method === 'GET' ? [{ name: 'as a HEAD', change: { method: 'HEAD' } }] : []),
    ...carriers.flatMap((carrier): Detour[] => [
      // A gateway that knows one of these headers would hide that the backend obeys another.
      ...OVERRIDE_HEADERS.map(
        (header): Detour => ({
          name: `as a ${carrier} with ${header}`,
          change: { method: carrier, headers: [[header, method]] },
        }),
      ),
      {
        name: `as a ${carrier} with _method`,
        change: { method: carrier, query: [{ name: '_method', value: method }] },
      },
    ]),
  ];
}

const otherMethod: Scenario = {
  id: 'other-method',
  title: 'Other method',
  proves: 'A refused caller stays refused when it sends HEAD for a GET, or another method with an override.',
  consequence: 'A rule that goes by the method can be passed by naming another one.',
  owasp: OWASP.functionLevel,
  cwe: 'CWE-650',
  subject: 'another method',
  layer: 'gateway',
  remedy:
    "Let the gateway's rule cover every method, and have it remove method overrides. Check the role in the backend too.",
  tests: 'token',
  caller: atGateway(NOBODY),
  identities: ['pentest'],
  control: 'a valid call shows what must not be served, and a write is read back',
  expect: 'unknown',
  expected: 'anything but what a valid call gets',
  skipsWhenUnsure: true,
  uses: 'siblings',
  appliesTo: (operation) => methodsFor(operation).length > 0,
  run: (probe) => tryDetours(probe, methodsFor(probe.operation), otherMethod),
};

export default [otherMethod];
