import type { IdHints, OwnBody, PathParameter, WriteMetadata } from '../engine/metadata.ts';
import type { RequestParts } from '../engine/prepare/forms.ts';

/**
 * What can be worked out of an operation's requests without looking at other operations. Everything is encoded.
 * `{{name}}` stands only where the config put it, or for a value that the engine generates.
 */
export interface OperationRequests {
  /** The path below the base path, with `{0}`, `{1}`... for its parameters. */
  path: string;
  parameters: (Omit<PathParameter, 'resource'> & { hints: IdHints })[];
  /** The required query parameters that name a record by an id that the config does not give. */
  guessed: string[];
  /** The optional query parameters that are sent only because they have an example. */
  optional: string[];
  valid: RequestParts;
  ifMatch?: true;
  /** Only for an operation that changes state. */
  write?: Omit<WriteMetadata, 'absenceRead' | 'ownable' | 'creates' | 'serverFields'> & {
    own?: Omit<OwnBody, 'references'> & { references: Reference[] };
  };
  warnings: string[];
}

/** A body's field that names a record of another collection. */
export interface Reference {
  /** The shape of the collection's path. */
  collection: string;
  /** The example's value. */
  fallback: string;
}
