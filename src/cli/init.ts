import { PIPELINES } from '../init/pipelines.ts';
import { listed } from '../text/counting.ts';
import { groupBy } from '../text/lists.ts';
import { type Command, oneOf, text } from './command.ts';
import { SOURCE_FLAGS } from './flags.ts';
import { say, warnAll } from './output.ts';

const FLAGS = {
  apim: text("read an API Management policy file, an APIOps export, or one API's folder in it"),
  ci: oneOf(Object.keys(PIPELINES) as (keyof typeof PIPELINES)[], 'write a pipeline too'),
  'allow-refs': SOURCE_FLAGS['allow-refs'],
};

export const initCommand: Command<typeof FLAGS> = {
  name: 'init',
  summary: 'write a config, environments and a pipeline; no file is overwritten',
  operands: {
    usage: '[description]',
    meaning: 'an OpenAPI file or URL; an APIOps export has its own',
    least: 0,
    most: 1,
  },
  flags: FLAGS,
  epilogue: `Examples:
  gatefive init openapi.yaml
  gatefive init apis/users/specification.yaml --apim apis/users --ci azure
  gatefive init --apim artifacts --ci github`,
  async run({ apim, ci, 'allow-refs': allowRefs }, [description]) {
    const { init } = await import('../init/init.ts');
    const { written, kept, ignored, warnings, unsettled, steps } = await init(description, { apim, ci, allowRefs });
    warnAll(warnings);
    for (const files of byKind(written)) say(`Wrote ${files}`);
    for (const files of byKind(kept)) say(`Kept the existing ${files}`);
    if (ignored.length > 0) say(`Added to .gitignore: ${ignored.join(' ')}`);
    if (unsettled.length > 0) say('\nThe policies do not settle these:');
    for (const point of unsettled) say(`- ${point}`);
    say('\nNext:');
    for (const [index, step] of steps.entries()) say(`${index + 1}. ${step.replaceAll('\n', '\n   ')}`);
  },
};

/** An estate has a config, a collection and a baseline for each API. Each kind gets one line. */
function byKind(files: string[]): string[] {
  const kinds = groupBy(files, (file) => file.replace(/^.*(\/|(?=\.postman_))/, ''));
  return [...kinds.values()].map((ofKind) => listed(ofKind, 3));
}
