import { existsSync } from 'node:fs';
import { DEFAULT_CONFIG } from './load.ts';
import type { Config } from './schema.ts';

/** The names under which people save the default config. */
const NEAR_NAMES = ['.yml', '.json', '.yaml.txt'].map((ending) => DEFAULT_CONFIG.replace(/\.yaml$/, ending));

/** What has no effect in a config, whatever its description holds. */
export function configWarnings({ file, gateway, backend, operations = {} }: Config): string[] {
  const unread = file === undefined ? NEAR_NAMES.filter((name) => existsSync(name)) : [];
  const overruled: [place: string, isIdle: unknown, by: string][] = [
    ['gateway.keyHeader', gateway?.keyHeader && gateway.key, 'key: none'],
    ['gateway.keyQuery', gateway?.keyQuery && gateway.key, 'key: none'],
    ['gateway.keyQuery', gateway?.keyQuery && gateway.keyHeader, 'keyHeader'],
    ['backend.keyQuery', backend?.keyQuery && backend.keyHeader, 'keyHeader'],
    ...Object.entries(operations).map(([key, { roles, access = 'roles' }]): [string, unknown, string] => [
      `operations.${key}.roles`,
      roles?.length && access !== 'roles',
      `access: ${access}`,
    ]),
  ];
  return [
    ...unread.map((name) => `${name} is not read. Rename it to ${DEFAULT_CONFIG}, or name it with --config.`),
    ...overruled.flatMap(([place, isIdle, by]) => (isIdle ? `${place} has no effect beside ${by}. Remove one.` : [])),
  ];
}
