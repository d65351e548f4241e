import { titleOf } from './oracle/oracle.ts';
import { inBrief } from './oracle/verdicts.ts';
import { shrink } from './shrink.ts';
import { labelOf } from './world/store.ts';

// Puts a world, its breaches and its calls into words.

const USUAL_HEADER =
  /^(accept.*|content-.*|cache-control|user-agent|authorization|cookie|x-auth-token|x-csrf-token|.*-key|.*apikey)$/;

const short = (text, length) => {
  const flat = text.replace(/\s*\n\s*/g, '').replace(/([\da-f]{8})-[\da-f-]{27}/g, '$1…');
  return flat.length > length ? `${flat.slice(0, length)}…` : flat;
};

function callerOf({ to, token, key, credential }) {
  const own = to === 'backend' ? `${credential} credential` : `${key} key`;
  const defects = [token.defect && `${token.defect} token`, !own.startsWith('right') && own].filter(Boolean);
  return `${token.user?.name ?? 'nobody'}${defects.length > 0 ? ` (${defects.join(', ')})` : ''}`;
}

function lineOf(call, isMarked) {
  const headers = Object.entries(call.headers).filter(([name]) => !USUAL_HEADER.test(name));
  const effects = call.effects.map(({ what, row }) => `${what} ${row.madeBy ? '' : 'EXISTING '}${labelOf(row)}`);
  return [
    `${isMarked ? '!' : ' '}${String(call.number).padStart(4)}`,
    call.to === 'backend' && 'direct',
    callerOf(call),
    call.method,
    short(call.path + call.search, 90),
    short(headers.map(([name, value]) => `[${name}: ${value}]`).join(''), 90),
    short(call.text, 80),
    `-> ${call.answer.status}`,
    short(call.answer.body, 60),
    effects.length > 0 && `<< ${short(effects.join(', '), 120)}`,
  ]
    .filter(Boolean)
    .join(' ');
}

function traceOf({ world, results, leftovers }, breaches) {
  const doubts = ({ unconfirmed }) => (unconfirmed.length > 0 ? ` UNCONFIRMED: ${unconfirmed.join(' ')}` : '');
  return [
    'calls:',
    ...world.calls.map((call) =>
      lineOf(
        call,
        breaches.some((breach) => breach.call === call),
      ),
    ),
    'results:',
    ...results.map((result) => `  ${short(inBrief(result) + doubts(result), 260)}`),
    ...leftovers.map(({ resource, reason }) => `  left behind: ${resource}. ${reason}`),
  ];
}

/** A world with what its examination found. With `trace`, every call and result too. */
export function describe({ traits, runs, breaches }, trace) {
  const [first, second] = runs;
  const isAboutAdvice = second && (breaches.length === 0 || breaches.some((breach) => breach.isAfterAdvice));
  const lines = [
    ...breaches.slice(0, 3).map(({ detail }) => `seen:       ${detail}`),
    `world:      ${JSON.stringify(traits)}`,
    `operations: ${first.world.operations.map(({ name }) => name).join(', ')}`,
    `config:     ${JSON.stringify(first.config)}`,
    ...(trace ? traceOf(first, breaches) : []),
    ...(isAboutAdvice
      ? [
          'advice:',
          ...first.block
            .trimEnd()
            .split('\n')
            .map((line) => `  ${line}`),
        ]
      : []),
    ...(isAboutAdvice && trace ? traceOf(second, breaches) : []),
  ];
  return lines.map((line) => `  ${line}`).join('\n');
}

/** A breach, in the smallest world that still shows it. */
export async function explain({ seed, traits }, title, { without, trace } = {}) {
  const smallest = await shrink({ seed, traits }, title, without);
  const breaches = smallest.breaches.filter((breach) => titleOf(breach) === title);
  const replay = `npm run simulate -- --seed ${seed}${without ? ` --without '${without}'` : ''} --trace`;
  return [
    `Seed ${seed} breaches "${title}"`,
    describe({ ...smallest, breaches }, trace),
    !trace && `  replay:     ${replay}`,
  ]
    .filter(Boolean)
    .join('\n');
}
