import { join } from 'node:path';
import { generate } from '../dist/index.js';
import { descriptionOf, startApi } from './api.js';
import { GATEFIVE, ROOT, save, WORK } from './inputs.js';
import { measure } from './measure.js';

const NEWMAN = join(ROOT, 'node_modules/newman/bin/newman.js');
const DIRECT = ['--runner', 'direct'];
const CONFIRMING = { backend_key: 'backend-key' };

const described = (operations) => save(`api${operations}.json`, descriptionOf(operations));
const collectionOf = async (operations) =>
  (await generate({ description: join(WORK, described(operations)) })).collection;
const newman = (name, collection, environment) => [NEWMAN, 'run', save(name, collection), '-e', environment];
const ours = (operations, environment) => [
  GATEFIVE,
  'run',
  described(operations),
  '--env',
  environment,
  '--workers',
  '12',
];

function environmentOf(name, variables) {
  return save(name, { name: 'bench', values: Object.entries(variables).map(([key, value]) => ({ key, value })) });
}

/** The same requests with none of our scripts, and one status test each. */
function bare({ event, variable, ...collection }) {
  const tested = ({ name, request }, scenario) => {
    const status = [
      401,
      401,
      403,
      { GET: (request.url.raw ?? request.url).endsWith('/v1') ? 200 : 404, DELETE: 404 }[request.method] ?? 400,
      401,
    ][scenario];
    return {
      name,
      request: { ...request, header: request.header.filter(({ disabled }) => !disabled) },
      event: [
        { listen: 'test', script: { exec: [`pm.test('status', () => pm.response.to.have.status(${status}));`] } },
      ],
    };
  };
  return {
    ...collection,
    item: collection.item.map((folder) => ({ name: folder.name, item: folder.item.map(tested) })),
  };
}

/** A process that sends the very calls of a run with undici, and does nothing else. */
async function bareCalls(api, run, lanes) {
  const recorded = await api.record(() => measure(1, { run }));
  return [join(ROOT, 'bench/bare-calls.js'), save('calls.json', { ...recorded, lanes })];
}

function row(work, gatefive, beside, peer) {
  return { work, gatefive, beside, peer, ratio: `${(peer.seconds / gatefive.seconds).toFixed(1)}× as fast` };
}

export const RUNNING = {
  async workers() {
    const api = await startApi(50);
    const environment = environmentOf('slow.json', { ...api.variables, ...CONFIRMING });
    const direct = [...ours(120, environment), ...DIRECT];
    const stock = newman('ours.json', await collectionOf(120), environment);
    const times = await measure(3, { newman: ours(120, environment), direct, limit: await bareCalls(api, direct, 12) });
    const { peer } = await measure(1, { peer: stock });
    const work = '120 operations, 50 ms of latency, 12 workers';
    return [
      row(`\`run\`, ${work}`, times.newman, 'stock Newman, same collection', peer),
      row(`\`--runner direct\`, ${work}`, times.direct, 'stock Newman, same collection', peer),
      row('Its limit: the same calls, bare', times.limit, 'stock Newman, same collection', peer),
    ];
  },

  async direct() {
    const api = await startApi(0);
    const environment = environmentOf('instant.json', { ...api.variables, ...CONFIRMING });
    const direct = [...ours(2000, environment), ...DIRECT];
    const { gatefive, peer } = await measure(3, { gatefive: direct, peer: await bareCalls(api, direct, 12) });
    const ratio = `${(gatefive.seconds / peer.seconds).toFixed(1)}× the time`;
    return [
      {
        work: '`--runner direct`, 2,000 operations, no latency',
        gatefive,
        beside: 'the same calls, bare',
        peer,
        ratio,
      },
    ];
  },

  async scripts() {
    const { variables } = await startApi(0);
    const environment = environmentOf('instant.json', variables);
    const collection = await collectionOf(120);
    const { plain, confirming, peer } = await measure(3, {
      plain: newman('ours.json', collection, environment),
      confirming: newman('ours.json', collection, environmentOf('confirming.json', { ...variables, ...CONFIRMING })),
      peer: newman('bare.json', bare(collection), environment),
    });
    return [
      ['Our collection in stock Newman, 120 operations', plain],
      ['The same with `backend_key`, and so with the direct controls', confirming],
    ].map(([work, gatefive]) => ({
      work,
      beside: 'bare status tests',
      gatefive,
      peer,
      ratio: `${(gatefive.seconds / peer.seconds).toFixed(2)}× the time`,
    }));
  },
};
