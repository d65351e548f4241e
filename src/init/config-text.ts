import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Config } from '../config/schema.ts';
import { packageFile } from '../package.ts';
import { counted } from '../text/counting.ts';
import { isObject } from '../text/json.ts';
import { commented, entryText, Proposal, type Proposals } from './commented-yaml.ts';
import { nearestFolderWith, packageFolder, pathFrom } from './repository.ts';
import type { Suggestions } from './suggestions.ts';

const SCHEMA = 'schemas/config.schema.json';

/** What a config's comments are made from. */
export interface Comments {
  schema: string;
  /** What the policies leave open. It is listed at the top. */
  unsettled: string[];
  /** Where the subscription key is sent, and why. */
  keyPlace: string;
  /** An operation to show in an example. */
  operation: string;
  suggestions: Suggestions;
}

interface Section {
  key: keyof Config;
  comment: string[];
  proposed?: Proposals[string];
}

const EXTENDED: Section = {
  key: 'extended',
  comment: ['Add a scenario for every token rule and every role.'],
  proposed: new Proposal(true),
};
const WAIVERS: Section = {
  key: 'waivers',
  comment: ['Checks that are not sent. Reports show them as skipped, with the reason.'],
  proposed: new Proposal([
    { scenarios: ['pentest-only'], reason: 'The gateway calls the backend with its own identity.' },
  ]),
};

function sections({ gateway, backend }: Config, { keyPlace, operation, suggestions }: Comments): Section[] {
  const hasKey = gateway?.key !== 'none';
  const shared = suggestions.sharedParameters.map(({ name, count }) => [
    name,
    new Proposal('a-value-that-exists', counted(count, 'operation')),
  ]);
  return [
    { key: 'description', comment: ['The OpenAPI description: a path from this file, or a URL.'] },
    { key: 'name', comment: ["Names the collection's file and the reports' folder."] },
    EXTENDED,
    {
      key: 'gateway',
      comment: [keyPlace],
      proposed: {
        keyHeader: hasKey ? new Proposal('Subscription-Key', "the subscription key's header") : undefined,
        key: new Proposal('none', 'if this API has no subscription key'),
        vendor: new Proposal('apim', 'or aws, kong, apigee, envoy, tyk'),
        message: new Proposal('Your token was refused.', "shows that a refusal is the gateway's own"),
      },
    },
    {
      key: 'backend',
      comment: ["keyHeader carries the backend's key. rewrite maps a public path prefix to the backend's."],
      proposed: backend
        ? undefined
        : new Proposal({ keyHeader: 'Backend-Key', rewrite: { '/orders/v1': '/v1/orders' } }),
    },
    {
      key: 'roles',
      comment: ['The roles that give access, and the one that passes only the gateway.'],
      proposed: {
        accepted: new Proposal(['Orders.Read.All', 'Orders.Write.All']),
        pentest: new Proposal('Orderservice.Pentest'),
        claim: new Proposal('realm_access.roles', 'only if tokens hold their roles in an unusual claim'),
      },
    },
    {
      key: 'expect',
      comment: ['Statuses that differ from the usual ones by design.'],
      proposed: new Proposal({ 'no-role': 403 }),
    },
    {
      key: 'parameters',
      comment: ['Values for every operation that has a parameter of that name.'],
      proposed: Object.fromEntries(shared),
    },
    {
      key: 'operations',
      comment: ['By operationId, or method and public path: backendPath, roles, parameters, body and more.'],
      proposed: operationProposals(operation, suggestions),
    },
    WAIVERS,
    { key: 'lint', comment: ['lint fails only on findings that the baseline does not hold.'] },
  ];
}

function operationProposals(example: string, { publicOperations, effectfulReads }: Suggestions): Section['proposed'] {
  const proposals = new Map<string, Proposals>();
  for (const { name } of publicOperations) {
    proposals.set(name, { access: new Proposal('public', 'the description says so; confirm that anyone may call it') });
  }
  for (const { name } of effectfulReads) {
    const changesNothing = new Proposal(false, 'this read may have an effect; this line holds it back');
    proposals.set(name, { ...proposals.get(name), changesNothing });
  }
  return proposals.size > 0
    ? Object.fromEntries(proposals)
    : new Proposal({ [example]: { backendPath: '/path/at/the/backend' } });
}

export function configText(config: Config, comments: Comments): string {
  return fileText(comments.schema, comments.unsettled, config, sections(config, comments));
}

/** For an API whose description cannot be read. Commands will name it until it can. */
export function bareConfigText(config: Config, schema: string): string {
  const comment = ['This description could not be read. Once it can, delete this file and run init again.'];
  return fileText(schema, [], config, [
    { key: 'description', comment },
    { key: 'name', comment: [] },
  ]);
}

export function estateConfigText(glob: string, schema: string): string {
  const comment = commented(['Each API has its own config. The other keys of this file are defaults for all of them.']);
  const vendor = { key: 'gateway', comment: [], proposed: { vendor: new Proposal('apim') } } satisfies Section;
  return fileText(schema, [], {}, [EXTENDED, vendor, WAIVERS], comment + entryText('apis', [glob], undefined));
}

function fileText(schema: string, unsettled: string[], config: Config, all: Section[], lead = ''): string {
  const head = [`yaml-language-server: $schema=${schema}`, "gatefive's docs/config.md describes every key."];
  const open = unsettled.length > 0 ? ['The policies do not settle these:', ...unsettled.map((one) => `- ${one}`)] : [];
  const parts = all.map(({ key, comment, proposed }) => {
    const entry = entryText(key, config[key], proposed);
    return entry && commented(comment) + entry;
  });
  return [commented(head), commented(open), lead, ...parts].filter(Boolean).join('\n');
}

/** A value without its undefined and empty parts. */
export function pruned(value: unknown): unknown {
  if (Array.isArray(value)) return value.length > 0 ? value : undefined;
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(([key, inner]) => [key, pruned(inner)]);
  const kept = entries.filter(([, inner]) => inner !== undefined);
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

/** Where an editor finds the schema: in the project's own gatefive if it has or will have one, else in this one. */
export function schemaAddress(configFolder: string, willInstall: boolean): string {
  const installed = `node_modules/gatefive/${SCHEMA}`;
  const owner = nearestFolderWith(installed) ?? (willInstall ? packageFolder() : undefined);
  if (owner === undefined) return pathToFileURL(packageFile(SCHEMA)).href;
  return pathFrom(configFolder, join(owner, installed)).replace(/^(?!\.)/, './');
}
