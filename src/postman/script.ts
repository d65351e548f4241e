import { readFileSync } from 'node:fs';
import { SCENARIO_FILES } from '../engine/scenarios/list.ts';
import { scenariosIn } from '../engine/scenarios/scenario.ts';
import { packageFile } from '../package.ts';
import type { Plan } from '../plan/plan.ts';

/** `run` takes the packed one, which nobody has to read. */
export type Build = 'readable' | 'packed';

/** One source file of the engine, as the build wrote it. */
interface Section extends Record<Build, string> {
  /** The scenario files that need it. Absent where all do. */
  only?: string[];
  isList?: true;
}

/** The first line spares the sandbox its old globals. The sandbox lasts for the whole run, so the engine is defined once. */
const START = `"use sandbox2";
// gatefive's engine. Each folder's pre-request script and each request's test call it.
// Start reading at the end, with begin, prepare and judge. A line such as "// src/engine/safety.ts" starts each source file.
if (typeof gatefive !== 'object') defineEngine();
gatefive.begin({ pm, console, setTimeout, clearTimeout });

function defineEngine() {`;

/** The collection's shared script. Newman copies it before every request, so it has only the scenarios that are used. */
export function sharedScript({ metadata, scenarios }: Plan, build: Build): string[] {
  const ids = new Set(scenarios.map(({ id }) => id));
  const used = Object.entries(SCENARIO_FILES)
    .filter(([, file]) => scenariosIn([file], metadata).some(({ id }) => ids.has(id)))
    .map(([name]) => name);
  const isUsedEntry = (line: string): boolean => used.includes(/^ +"?([\w-]+)"?: /.exec(line)?.[1] ?? String(used[0]));
  const sections: Section[] = JSON.parse(readFileSync(packageFile('dist/collection-script.json'), 'utf8'));
  const texts = sections
    .filter(({ only }) => only?.some((name) => used.includes(name)) ?? true)
    .map((section) => (section.isList ? section[build].split('\n').filter(isUsedEntry).join('\n') : section[build]));
  // Newman copies each entry of this list by itself, so an entry is a source file, and not a line.
  return [START, ...(build === 'packed' ? [texts.join('\n')] : texts), '}'];
}
