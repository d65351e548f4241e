import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Config } from '../config/schema.ts';
import type { Api } from '../description/api.ts';
import { packageFile } from '../package.ts';
import { counted } from '../text/counting.ts';
import { isObject } from '../text/json.ts';
import type { Notice } from './apim/notes.ts';
import { commented, entryText, type Proposal, yamlOf } from './commented-yaml.ts';
import { isKeyAssumed, keyPlaceOf } from './key-place.ts';
import { noticeTexts } from './notice-text.ts';
import { nearestFolderWith, packageFolder, pathFrom } from './repository.ts';
import type { Suggestions } from './suggestions.ts';

const SCHEMA = 'schemas/config.schema.json';

/** What a config's comments are made from. */
interface Comments {
  schema: string;
  api: Api;
  /** What the user must hear about the policies. It is listed at the top. */
  notices: Notice[];
  /** Whether there are policies, which have said if the API has a subscription key. */
  hasPolicies: boolean;
  suggestions: Suggestions;
}

interface Section {
  key: keyof Config;
  comment: string[];
  proposed?: Proposal;
}

const EXTENDED = commented([
  'Add the scenarios for token rules, roles, ownership and ways round the gateway.',
  'extended: true',
]);

function sections(config: Config, { api, hasPolicies, suggestions }: Comments): Section[] {
  const { token, login, sharedParameters } = suggestions;
  const isAssumed = isKeyAssumed(api, config);
  const isTokenUnplaced = login && !login.token && !token?.cookie;
  return [
    { key: 'description', comment: ['The OpenAPI description: a path from this file, or a URL.'] },
    { key: 'name', comment: ["Names the collection's file and the reports' folder."] },
    { key: 'token', comment: ['Where the description says that the token goes.'], proposed: { values: { ...token } } },
    {
      key: 'login',
      comment: ['Signs in each identity that has a username and a password, and no client_id.'],
      proposed: {
        values: { ...login, ...(isTokenUnplaced && { token: 'token' }) },
        reasons: { token: isTokenUnplaced ? "a guess: name the answer's field that holds the token" : undefined },
      },
    },
    {
      key: 'gateway',
      comment: [keyPlaceOf(api, config)],
      proposed: {
        values: {
          keyHeader: isAssumed ? 'Subscription-Key' : undefined,
          key: isAssumed && !hasPolicies ? 'none' : undefined,
          vendor: 'apim',
          message: 'Your token was refused.',
        },
        reasons: {
          key: 'only if the gateway asks for no key',
          vendor: hasPolicies ? undefined : 'or aws, kong, apigee, envoy, tyk',
          message: "shows that a refusal is the gateway's own",
        },
      },
    },
    {
      key: 'backend',
      comment: ["keyHeader carries the backend's key. rewrite maps a public path prefix to the backend's."],
      proposed: { values: config.backend ? {} : { keyHeader: 'Backend-Key', rewrite: { '/orders/v1': '/v1/orders' } } },
    },
    {
      key: 'roles',
      comment: ['The roles that give access, and the one that passes only the gateway.'],
      proposed: {
        values: {
          accepted: ['Orders.Read.All', 'Orders.Write.All'],
          pentest: 'Orderservice.Pentest',
          claim: 'realm_access.roles',
        },
        reasons: { claim: 'only if tokens hold their roles in an unusual claim' },
      },
    },
    { key: 'expect', comment: ['Statuses that differ from the usual ones.'] },
    {
      key: 'parameters',
      comment: ['Values for every operation that has a parameter of that name.'],
      proposed: {
        values: Object.fromEntries(sharedParameters.map(({ name }) => [name, 'a-value-that-exists'])),
        reasons: Object.fromEntries(sharedParameters.map(({ name, count }) => [name, counted(count, 'operation')])),
      },
    },
    {
      key: 'operations',
      comment: ['By operationId, method and public path, or glob: backendPath, roles, ownership, body and more.'],
      proposed: {
        values: config.operations ? {} : { [api.operations[0]?.name ?? '']: { backendPath: '/path/at/the/backend' } },
      },
    },
    { key: 'lint', comment: ['lint fails only on findings that the baseline does not hold.'] },
  ];
}

export function configText(config: Config, comments: Comments): string {
  const { schema, notices } = comments;
  const list = (heading: string, some: Notice[]): string =>
    some.length > 0 ? commented([heading, ...noticeTexts(some).flatMap((text) => `- ${text}`.split('\n'))]) : '';
  return fileText(schema, [
    list(
      'Warnings about the policies:',
      notices.filter(({ isWarning }) => isWarning),
    ),
    list(
      'The policies do not settle these:',
      notices.filter(({ isWarning }) => !isWarning),
    ),
    ...sections(config, comments).map((section) => sectionText(config, section)),
    EXTENDED,
  ]);
}

/** For an API whose description cannot be read. Commands will name it until it can. */
export function bareConfigText(config: Config, schema: string): string {
  const comment = commented(['This description could not be read. Once it can, delete this file and run init again.']);
  return fileText(schema, [comment + yamlOf(config)]);
}

export function estateConfigText(glob: string, schema: string): string {
  const comment = commented(['Each API has its own config. The other keys of this file are defaults for all of them.']);
  const vendor = entryText('gateway', undefined, { values: { vendor: 'apim' } });
  return fileText(schema, [comment + yamlOf({ apis: [glob] }), vendor, EXTENDED]);
}

function sectionText(config: Config, { key, comment, proposed }: Section): string {
  const entry = entryText(key, config[key], proposed);
  return entry && commented(comment) + entry;
}

function fileText(schema: string, parts: string[]): string {
  const head = [
    `yaml-language-server: $schema=${schema}`,
    'With that schema, an editor completes and explains every key.',
  ];
  return [commented(head), ...parts].filter(Boolean).join('\n');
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
