import { dirname, isAbsolute, relative } from 'node:path';
import { besideConfig } from '../config/load.ts';
import type { Config } from '../config/schema.ts';
import { isWebAddress } from '../text/http.ts';
import { isObject } from '../text/json.ts';

/** These say together where a key goes, so an API that sets one of them takes none from the defaults. */
const KEY_PLACE = ['key', 'keyHeader', 'keyQuery'];

/** An API's config over an estate's. Sections merge key by key, waivers add up, and any other list is replaced. */
export function withDefaults(own: Config, defaults: Config): Config {
  const { apis: _apis, name: _name, file: _file, ...shared } = defaults;
  // The result's paths are all relative to the API's config.
  const moved = (path: string | undefined): string | undefined =>
    path === undefined || isWebAddress(path) || isAbsolute(path)
      ? path
      : relative(dirname(own.file ?? '.'), besideConfig(defaults, path));
  const under: Config = {
    ...shared,
    description: moved(shared.description),
    baseline: moved(shared.baseline),
    lint: shared.lint && { ...shared.lint, baseline: moved(shared.lint.baseline) },
    // A token has one place.
    token: own.token ? undefined : shared.token,
    gateway: withoutKeyPlace(shared.gateway, own.gateway),
    backend: withoutKeyPlace(shared.backend, own.backend),
  };
  // The API's own waivers come first, so that a message finds each at its place in the API's file.
  return { ...merged(under, own), waivers: [...(own.waivers ?? []), ...(shared.waivers ?? [])], defaults };
}

/** The keys of `over` come last, since a later glob beats an earlier one. A parameter's value and a body stay whole. */
export function merged<Section extends object>(under: Section, over: Section, keepsValuesWhole = false): Section {
  const result = new Map<string, unknown>(Object.entries(under).filter(([, value]) => value !== undefined));
  for (const [key, value] of Object.entries(over)) {
    if (value === undefined) continue;
    const below = result.get(key);
    const isSection = !keepsValuesWhole && key !== 'body' && isObject(below) && isObject(value);
    result.delete(key);
    result.set(key, isSection ? merged(below, value, key === 'parameters') : value);
  }
  return Object.fromEntries(result) as Section;
}

function withoutKeyPlace<Section extends object>(shared: Section | undefined, own: object = {}): Section | undefined {
  const hasOwn = Object.entries(own).some(([key, value]) => KEY_PLACE.includes(key) && value !== undefined);
  if (!shared || !hasOwn) return shared;
  return Object.fromEntries(Object.entries(shared).filter(([key]) => !KEY_PLACE.includes(key))) as Section;
}
