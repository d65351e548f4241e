import { type Detour, tryDetours } from '../controls/detours.ts';
import { atGateway, NOBODY } from '../draft.ts';
import { OWASP, type Scenario } from './scenario.ts';

/** How a segment can be written so that a rule misses it, while a router still takes it. */
const SEGMENT_SPELLINGS: [how: string, spell: (segment: string) => string][] = [
  [
    'in another letter case',
    (segment) => (segment === segment.toUpperCase() ? segment.toLowerCase() : segment.toUpperCase()),
  ],
  [
    'percent-encoded',
    (segment) => segment.replace(/^[a-z]/i, (first) => `%${first.charCodeAt(0).toString(16).toUpperCase()}`),
  ],
  ['followed by ;x', (segment) => `${segment};x`],
];

function spellingsOf(path: string): Detour[] {
  const segments = path.split('/');
  const fixed = [...segments.keys()].filter((index) => /^[a-z][^{%]*$/i.test(segments[index] ?? ''));
  // A rule most often names the first segment or the last.
  const ordered = [...new Set([...fixed.slice(0, 1), ...fixed.toReversed()])];
  const spelt: [name: string, path: string][] = [
    path.endsWith('/') ? ['without its final slash', path.slice(0, -1)] : ['with a final slash', `${path}/`],
    ['with a doubled slash', `/${path || '/'}`],
    ['with a dot segment', `/.${path}`],
    ...ordered.flatMap((index) =>
      SEGMENT_SPELLINGS.map(([how, spell]): [string, string] => [
        `with a segment ${how}`,
        segments.with(index, spell(segments[index] ?? '')).join('/'),
      ]),
    ),
  ];
  return spelt.map(([name, other]) => ({ name, change: { respell: (root) => root + other } }));
}

const pathSpelling: Scenario = {
  id: 'path-spelling',
  title: 'Path spelt otherwise',
  proves:
    'A refused caller stays refused when the path has another letter case, an encoded letter, or a further slash, dot or semicolon.',
  consequence: 'A rule that goes by the path can be passed by spelling the path otherwise.',
  owasp: OWASP.functionLevel,
  cwe: 'CWE-289',
  subject: 'a path that is spelt otherwise',
  layer: 'gateway',
  remedy:
    'Have the gateway normalise the path before its rules, or refuse all that its rules do not allow. Check the role in the backend too.',
  tests: 'token',
  caller: atGateway(NOBODY),
  identities: ['pentest'],
  control: 'a valid call shows what must not be served, and the plain path is refused',
  expect: 'unknown',
  expected: 'anything but what a valid call gets',
  skipsWhenUnsure: true,
  run: (probe) => tryDetours(probe, spellingsOf(probe.operation.path), pathSpelling),
};

export default [pathSpelling];
