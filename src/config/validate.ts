import type { z } from 'zod';
import { GatefiveError } from '../errors.ts';
import { didYouMean } from '../text/nearest.ts';
import { type Config, configSchema } from './schema.ts';

export function validateConfig(data: unknown, file: string): Config {
  const parsed = configSchema.safeParse(data, { jitless: true });
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  // A misspelt key also shows as a missing one, and the misspelling is the cause.
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? (issues[0] as z.core.$ZodIssue);
  const place = issue.path.join('.') || undefined;
  if (issue.code === 'unrecognized_keys') {
    const [key = ''] = issue.keys;
    const known = keysAt(configSchema, issue.path);
    throw new GatefiveError('config', `unknown key "${key}"`, {
      file,
      place,
      remedy: `${didYouMean(key, known)}The keys here are ${known.join(', ')}.`,
    });
  }
  const message = issue.code === 'invalid_key' ? (issue.issues[0]?.message ?? issue.message) : issue.message;
  throw new GatefiveError('config', message.replace(/^Invalid input: /, ''), {
    file,
    place,
    remedy: 'Correct the value. docs/reference/config.md describes each key.',
  });
}

function keysAt(schema: z.core.$ZodType, path: PropertyKey[]): string[] {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if (def.type === 'optional') return keysAt(def.innerType, path);
  if (def.type === 'array') return keysAt(def.element, path.slice(1));
  if (def.type === 'record') return keysAt(def.valueType, path.slice(1));
  if (def.type !== 'object') return [];
  const inner = path.length > 0 ? def.shape[String(path[0])] : undefined;
  return inner ? keysAt(inner, path.slice(1)) : Object.keys(def.shape);
}
