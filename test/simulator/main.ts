import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { GATE_RULES } from './drive.ts';
import { examine } from './examine.ts';
import { describe, explain } from './explain.ts';
import { titleOf } from './oracle/oracle.ts';
import { column, countsOf, seedsBy, summaryOf, worldOf } from './survey.ts';

// The command `npm run simulate`. README.md has its options.

const OPTIONS = {
  worlds: { type: 'string', default: '1000' },
  from: { type: 'string', default: '1' },
  threads: { type: 'string', default: String(availableParallelism()) },
  seed: { type: 'string' },
  traits: { type: 'string' },
  trace: { type: 'boolean' },
  match: { type: 'string' },
  without: { type: 'string' },
  'each-rule': { type: 'boolean' },
};

const EXPLAINED = 3;

function wholeNumber(options, name, least) {
  const number = Number(options[name]);
  if (!Number.isInteger(number) || number < least)
    throw new RangeError(`--${name} takes a whole number from ${least}.`);
  return number;
}

function seedsOf(options) {
  const from = wholeNumber(options, 'from', 0);
  return Array.from({ length: wholeNumber(options, 'worlds', 1) }, (_, index) => from + index);
}

async function survey(options, without, seeds = seedsOf(options)) {
  const threads = wholeNumber(options, 'threads', 1);
  const inThread = (_, thread) =>
    new Promise((resolve, reject) => {
      const share = seeds.filter((seed) => seed % threads === thread);
      const worker = new Worker(new URL(import.meta.url), { workerData: { seeds: share, without } });
      worker.once('message', resolve).once('error', reject);
    });
  const shares = await Promise.all(Array.from({ length: threads }, inThread));
  return shares.flat().sort((one, other) => one.seed - other.seed);
}

const matching = (titles, { match = '' }) => titles.filter((title) => title.includes(match));

async function manyWorlds(options) {
  const summaries = await survey(options, options.without);
  const breaches = seedsBy(summaries, (summary) => matching(summary.breaches, options));
  breaches.sort(([, one], [, other]) => other.length - one.length);
  for (const [title, [seed]] of breaches.slice(0, EXPLAINED))
    console.log(`${await explain(worldOf(seed), title, options)}\n`);
  console.log(countsOf(summaries));
  return summaries.every((summary) => summary.breaches.length === 0);
}

async function oneWorld(options) {
  const seed = options.seed === undefined ? 0 : wholeNumber(options, 'seed', 0);
  const world = options.traits ? { seed, traits: JSON.parse(options.traits) } : worldOf(seed);
  const examined = await examine(world, options.without);
  const titles = matching([...new Set(examined.breaches.map(titleOf))], options);
  // Traits that were typed are run as they are.
  if (options.traits || titles.length === 0) {
    console.log(`${titles.join('\n') || 'No breach.'}\n${describe({ ...world, ...examined }, options.trace)}`);
  } else for (const title of titles) console.log(`${await explain(world, title, options)}\n`);
  return titles.length === 0;
}

/** A rule is shown to matter by the worlds that have a breach without it which they do not have with it. */
async function eachRule(options) {
  const usual = await survey(options);
  let allMatter = true;
  console.log(
    `Of ${usual.length} worlds, those in which a rule holds a request back, and those that breach without it`,
  );
  for (const rule of GATE_RULES) {
    // A world in which the rule never objects runs the same without it.
    const reached = usual.filter(({ objected }) => objected.includes(rule));
    const seeds = reached.map(({ seed }) => seed);
    const isNew = ({ breaches }, index) => breaches.some((title) => !reached[index].breaches.includes(title));
    const breaching = (await survey(options, rule, seeds)).filter(isNew);
    const example = breaching[0] ? ` (seed ${breaching[0].seed})` : '';
    console.log(`${column(reached.length)}${column(breaching.length)}  ${rule}${example}`);
    allMatter &&= breaching.length > 0;
  }
  return allMatter;
}

async function command() {
  const { values: options } = parseArgs({ options: OPTIONS });
  if (options.without && !GATE_RULES.includes(options.without)) {
    throw new RangeError(`--without takes a rule of the gate: ${GATE_RULES.join(', ')}`);
  }
  if (options['each-rule']) return eachRule(options);
  return options.seed === undefined && !options.traits ? manyWorlds(options) : oneWorld(options);
}

if (isMainThread) {
  process.exitCode = (await command()) ? 0 : 1;
} else {
  const summaries = [];
  for (const seed of workerData.seeds) summaries.push(await summaryOf(seed, workerData.without));
  parentPort.postMessage(summaries);
}
