import { existsSync } from 'node:fs';
import { GatefiveError } from '../errors.ts';
import { apiFoldersIn, specificationIn } from './apim/folders.ts';
import type { Draft, InitOptions } from './draft.ts';
import { draftEstate } from './estate.ts';
import { noticeTexts } from './notice-text.ts';
import { draftOneApi } from './one-api.ts';
import { type Saved, save } from './save.ts';

interface Outcome extends Saved {
  warnings: string[];
  /** What the policies leave to the user. */
  unsettled: string[];
  steps: string[];
}

const MOST_OF_A_KIND = 3;

/** Writes a project's starting files. All input is read before anything is written. */
export async function init(description: string | undefined, options: InitOptions): Promise<Outcome> {
  const { files, warnings, notices, areNoticesSaved, steps } = await (description === undefined
    ? draftExport(options)
    : draftOneApi(description, options));
  const ignore = ['.env', 'out/reports/', ...(options.ci || existsSync('node_modules') ? ['node_modules/'] : [])];
  const texts = (isWarning: boolean): string[] =>
    noticeTexts(
      notices.filter((notice) => notice.isWarning === isWarning),
      areNoticesSaved ? MOST_OF_A_KIND : Infinity,
    );
  return { ...save(new Map(files), ignore), warnings: [...texts(true), ...warnings], unsettled: texts(false), steps };
}

/** An APIOps export has its own descriptions. With several APIs it becomes an estate. */
function draftExport(options: InitOptions): Promise<Draft> {
  const { apim } = options;
  if (apim === undefined) {
    throw new GatefiveError('usage', 'missing required argument: description', {
      remedy: 'Name an OpenAPI file or URL, or give --apim an APIOps export.',
    });
  }
  const folders = apiFoldersIn(apim);
  if (folders.length > 1) return draftEstate(folders, options);
  const description = specificationIn(folders[0] ?? apim);
  if (description) return draftOneApi(description, options);
  throw new GatefiveError('file', existsSync(apim) ? 'it holds no OpenAPI description' : 'no such folder', {
    file: apim,
    remedy: 'Name the description too, or give --apim an APIOps export that has apis/<api>/specification.yaml.',
  });
}
