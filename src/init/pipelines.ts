import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { packageFile } from '../package.ts';

/** The CI systems, by the name of their template in templates/ci/. */
export const PIPELINES = {
  github: { file: '.github/workflows/gatefive.yml', store: 'the GitHub environment of the same name' },
  azure: { file: 'azure-pipelines.yml', store: 'a variable group named gatefive-<environment>' },
  gitlab: { file: '.gitlab-ci.yml', store: "masked CI/CD variables with that environment's scope" },
};

export type Ci = keyof typeof PIPELINES;

/** Where the jobs that test one environment go, from the repository's root. A GitHub workflow can be called itself. */
export function callableFile(ci: Ci, name: string): string | undefined {
  return { github: undefined, azure: `.azure-pipelines/${name}.yml`, gitlab: `.gitlab/ci/${name}.yml` }[ci];
}

/** All of these are words that mean nothing to YAML, a shell or a CI system. */
export interface PipelineValues {
  name: string;
  /** The file that a deployment's pipeline calls, from the repository's root. */
  callable: string;
  isEstate: boolean;
  /** Where the commands run, from the repository's root. */
  folder: string;
  /** The folder that gets node_modules, from `folder`. */
  packageFolder: string;
  /** The environments that are tested on a push to the default branch. */
  onPush: string[];
  /** The environments that are tested only when someone, or their deployment, asks. */
  onRequest: string[];
  /** The process variables that hold secrets. */
  secrets: string[];
  /** The start of each identity's process variables, such as GATEFIVE_VALID. */
  identities: string[];
  /** For every command that reads the description. */
  flags: string[];
  lintFlags: string[];
}

/**
 * Fills in a template's `__WORDS__`. The lines between `#if <name>` and `#end` stay only where that name applies,
 * and those between `#each <LIST>` and `#end` are repeated with each item in the place of `__<LIST>__`.
 */
export function pipelineText(template: Ci | `${Ci}-environment`, values: PipelineValues): string {
  const { name, callable, isEstate, folder, packageFolder, onPush, onRequest, secrets, identities, flags, lintFlags } =
    values;
  const spaced = (words: string[]): string => words.map((word) => ` ${word}`).join('');
  const quoted = (words: string[]): string => `[${words.map((word) => `"${word}"`).join(', ')}]`;
  const applies: Record<string, boolean> = {
    estate: isEstate,
    'one-api': !isEstate,
    'sub-folder': folder !== '.',
    'on-push': onPush.length > 0,
    'none-on-push': onPush.length === 0,
  };
  const lists: Record<string, string[]> = {
    SECRET: secrets,
    IDENTITY: identities,
    PUSHED: onPush,
    REQUESTED: onRequest,
  };
  const words: Record<string, string> = {
    NAME: name,
    JOB: name.replaceAll('-', '_'),
    CALLABLE: callable,
    FOLDER: folder,
    REPORTS: posix.join(folder, 'out/reports'),
    GATEFIVE: posix.join(packageFolder, 'node_modules/.bin/gatefive'),
    ENVIRONMENTS: quoted([...onPush, ...onRequest]),
    EXAMPLE: onRequest[0] ?? onPush[0] ?? '',
    ONPUSH: quoted(onPush),
    FLAGS: spaced(flags),
    LINT: spaced([...flags, ...lintFlags]),
  };
  // The innermost block is the one with no directive between its first line and its #end.
  const block = /^ *#(if|each) (\S+)\r?\n((?:(?! *#(?:if|each|end)\b).*\r?\n)*) *#end\r?\n/m;
  let text = readFileSync(packageFile(`templates/ci/${template}.yml`), 'utf8');
  while (block.test(text)) {
    text = text.replace(block, (_, directive: string, word: string, lines: string) => {
      if (directive === 'if') return applies[word] ? lines : '';
      return (lists[word] ?? []).map((item) => lines.replaceAll(`__${word}__`, item)).join('');
    });
  }
  return text.replace(/__([A-Z]+)__/g, (mark, word: string) => words[word] ?? mark);
}

/** The folder in which one of gatefive's own pipelines runs, or undefined for any other pipeline. */
export function folderOfPipeline(text: string): string | undefined {
  return text.includes('gatefive') ? (/^# It runs in the folder (\S+)\.\r?$/m.exec(text)?.[1] ?? '.') : undefined;
}
