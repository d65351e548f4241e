// The page's script uses this too, to make a finding say only what is true of the checks that a filter leaves.
import type { Result } from '../result/result.ts';
import { commandsOf, readsVariables } from './command.ts';
import { exampleOf } from './findings.ts';
import { type Markup, markup } from './markup.ts';
import { ABOUT_VARIABLES, type LabelledText } from './wording.ts';

export function fieldList(fields: LabelledText[]): Markup {
  return markup`<dl>${fields.map(([label, value]) => markup`<dt>${label}</dt><dd>${value}</dd>`)}</dl>`;
}

/** The commands that repeat one of a finding's results. */
export function findingCommands(results: Result[]): Markup {
  const example = exampleOf(results);
  const commands = commandsOf(example);
  if (!example) return markup``;
  return markup`<p class="aside">To repeat <code>${example.operation}</code>:</p>
${commands.map((command) => markup`<pre class="copyable">${command}</pre>`)}
${commands.some(readsVariables) && markup`<p class="aside about-variables">${ABOUT_VARIABLES}</p>`}`;
}
