import { GATEFIVE, GITHUB, GITHUB_YAML, install, STRIPE } from './inputs.js';
import { measure } from './measure.js';

const ours = (description) => [GATEFIVE, 'generate', description, '--out', 'out'];

async function besideConverter(work, description) {
  install();
  const converter = [
    'node_modules/openapi-to-postmanv2/bin/openapi2postmanv2.js',
    '-s',
    description,
    '-o',
    'converted.json',
  ];
  const { gatefive, peer } = await measure(3, { gatefive: ours(description), peer: converter });
  return [
    {
      work,
      beside: 'openapi-to-postmanv2',
      gatefive,
      peer,
      ratio: `${(peer.seconds / gatefive.seconds).toFixed(1)}× as fast`,
    },
  ];
}

export const GENERATING = {
  github: () => besideConverter("`generate`, GitHub's description", GITHUB),
  yaml: () => besideConverter("`generate`, GitHub's as YAML", GITHUB_YAML),
  stripe: () => besideConverter("`generate`, Stripe's", STRIPE),
};
