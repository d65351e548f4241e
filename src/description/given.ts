import type { OpenAPI } from 'openapi-types';
import { GatefiveError } from '../errors.ts';

/** What stands for the file's name when a description is given as an object. It lies in the working directory. */
export const GIVEN_NAME = '(document)';

/** As text, an object is read just as a file is: within the same limits, with line numbers, and as a copy. */
export function textOfGiven(document: OpenAPI.Document): string {
  try {
    return JSON.stringify(document, null, 2) ?? '';
  } catch (cause) {
    throw new GatefiveError('description', 'it cannot be written as JSON', {
      file: GIVEN_NAME,
      remedy: 'Give plain data, with no bigint. Keep the $ref of a schema that contains itself: do not dereference it.',
      cause,
    });
  }
}
