import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { packageFile } from '../package.ts';

/** By the name of its template in templates/ci/. */
export const PIPELINES = {
  github: { file: '.github/workflows/gatefive.yml', store: 'the GitHub environment of the same name' },
  azure: { file: 'azure-pipelines.yml', store: 'a variable group named gatefive-<environment>' },
  gitlab: { file: '.gitlab-ci.yml', store: "masked CI/CD variables with that environment's scope" },
};

export type Ci = keyof typeof PIPELINES;

/** All of these are words that mean nothing to YAML, a shell or a CI system. */
interface PipelineValues {
  name: string;
  isEstate: boolean;
  /** Where the commands run, from the repository's root. */
  folder: string;
  /** The folder that gets node_modules, from `folder`. */
  packageFolder: string;
  environments: string[];
  /** The process variables that hold secrets. */
  secrets: string[];
  /** The start of each identity's process variables, such as GATEFIVE_VALID. */
  identities: string[];
  /** For every command that reads the description. */
  flags: string[];
  lintFlags: string[];
}

/**
 * Fills in a template's `__WORDS__`. A line with `__SECRET__` or `__IDENTITY__` is repeated for each, and the lines
 * between `#if <name>` and `#end` stay only where that name applies.
 */
export function pipelineText(ci: Ci, values: PipelineValues): string {
  const { name, isEstate, folder, packageFolder, environments, secrets, identities, flags, lintFlags } = values;
  const spaced = (words: string[]): string => words.map((word) => ` ${word}`).join('');
  const applies: Record<string, boolean> = { estate: isEstate, 'one-api': !isEstate, 'sub-folder': folder !== '.' };
  const lists: Record<string, string[]> = { SECRET: secrets, IDENTITY: identities };
  const words: Record<string, string> = {
    NAME: name,
    FOLDER: folder,
    REPORTS: posix.join(folder, 'out/reports'),
    GATEFIVE: posix.join(packageFolder, 'node_modules/.bin/gatefive'),
    ENVIRONMENTS: `[${environments.map((environment) => `"${environment}"`).join(', ')}]`,
    FLAGS: spaced(flags),
    LINT: spaced([...flags, ...lintFlags]),
  };
  const kept: boolean[] = [];
  const lines = readFileSync(packageFile(`templates/ci/${ci}.yml`), 'utf8').split(/(?<=\n)/);
  return lines
    .flatMap((line) => {
      const [, directive, condition = ''] = /^\s*#(if|end)\b ?(\S*)/.exec(line) ?? [];
      if (directive === 'if') kept.push(applies[condition] === true);
      if (directive === 'end') kept.pop();
      if (directive || kept.includes(false)) return [];
      const [mark, list = ''] = /__(SECRET|IDENTITY)__/.exec(line) ?? [];
      if (mark) return (lists[list] ?? []).map((item) => line.replaceAll(mark, item));
      return line.replace(/__([A-Z]+)__/g, (_, word: string) => words[word] ?? '');
    })
    .join('');
}

/** The folder in which one of gatefive's own pipelines runs, or undefined for any other pipeline. */
export function folderOfPipeline(text: string): string | undefined {
  return text.includes('gatefive') ? (/^# It runs in the folder (\S+)\.\r?$/m.exec(text)?.[1] ?? '.') : undefined;
}
