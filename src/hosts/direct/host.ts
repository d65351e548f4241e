import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Host } from '../../engine/host.ts';

/** What a run supplies. The rest of a host is Node's own. */
type Supplied = Pick<Host, 'send' | 'variable' | 'defines' | 'settings' | 'environments' | 'state' | 'emit' | 'runner'>;

export const base64: Host['base64'] = {
  encode: (text) => Buffer.from(text).toString('base64'),
  decode: (text) => Buffer.from(text, 'base64').toString(),
};

/** A host in this process. The signal cuts its waits short. */
export function directHost(supplied: Supplied, signal: AbortSignal): Host {
  return {
    ...supplied,
    base64,
    dynamicVariable,
    now: Date.now,
    random: Math.random,
    sleep: (milliseconds) => sleep(milliseconds, undefined, { signal }).catch(() => {}),
  };
}

/** Postman's own values, such as `$randomEmail`. Its package is slow to load, so only a config that uses one pays. */
function dynamicVariable(name: string): string {
  const { Property }: typeof import('postman-collection') = createRequire(import.meta.url)('postman-collection');
  return Property.replaceSubstitutions(`{{${name}}}`, []);
}
