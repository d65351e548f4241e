import { existsSync } from 'node:fs';
import { GatefiveError } from '../errors.ts';
import { apiFoldersIn, specificationIn } from './apim/folders.ts';
import type { Draft, InitOptions } from './draft.ts';
import { draftEstate } from './estate.ts';
import { draftOneApi } from './one-api.ts';
import { type Saved, save } from './save.ts';

/** Writes a project's starting files. All input is read before anything is written. */
export async function init(
  description: string | undefined,
  options: InitOptions,
): Promise<Saved & Omit<Draft, 'files'>> {
  const { files, ...said } = await (description === undefined
    ? draftExport(options)
    : draftOneApi(description, options));
  const ignore = ['.env', 'out/reports/', ...(options.ci || existsSync('node_modules') ? ['node_modules/'] : [])];
  return { ...save(new Map(files), ignore), ...said };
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
