import { type Detour, tryDetours } from '../controls/detours.ts';
import { atGateway, NOBODY } from '../draft.ts';
import { skip } from '../judgement.ts';
import { rootOf } from '../wire/compose.ts';
import { OWASP, type Scenario } from './scenario.ts';

/** The first version in an address's path. The look behind keeps it from matching a host's name. */
const VERSION = /(?<=[^/]\/|^\/)v(\d{1,4})(\.\d+)?(?=\/|$)/i;

function lowerVersions(address: string): number[] {
  const major = Number(VERSION.exec(address)?.[1] ?? 0);
  return [...new Set([major - 1, major - 2, major - 3, 1])].filter((version) => version >= 1 && version < major);
}

const olderVersion: Scenario = {
  id: 'older-version',
  title: 'Older version',
  proves: 'A refused caller stays refused on the same path under a lower version.',
  consequence: 'An older version is still served, without the checks of the present one.',
  owasp: OWASP.inventory,
  cwe: 'CWE-1059',
  subject: 'an older version',
  layer: 'gateway',
  remedy: 'Retire the older version, or give it the same checks.',
  tests: 'token',
  caller: atGateway(NOBODY),
  identities: ['pentest'],
  control: 'a valid call shows what must not be served, and the present version is refused',
  expect: 'unknown',
  expected: 'anything but what a valid call gets',
  skipsWhenUnsure: true,
  appliesTo: ({ basePath = '', path }) => lowerVersions(basePath + path).length > 0,
  run(probe) {
    const { basePath, path } = probe.operation;
    const address = rootOf(probe.host, 'gateway', basePath) + path;
    const minors = VERSION.exec(address)?.[2] ? ['.0', ''] : [''];
    const detours = lowerVersions(address)
      .flatMap((major) => minors.map((minor) => `v${major}${minor}`))
      .map(
        (version): Detour => ({
          name: `under ${version}`,
          movesIds: true,
          change: { respell: (root, own) => (root + own).replace(VERSION, version) },
        }),
      );
    return detours.length > 0
      ? tryDetours(probe, detours, olderVersion)
      : skip('no-case', 'Its address has no version above 1.');
  },
};

export default [olderVersion];
