import type { IdHints, IdSlot, OperationMetadata, Write } from '../engine/metadata.ts';
import type { Scenario } from '../engine/scenarios/scenario.ts';
import type { RequestParts } from '../engine/wire/parts.ts';

/**
 * What can be worked out of an operation's requests before its resources are known. Everything is encoded.
 * `{{name}}` stands only where the config put it, or for a value that the engine generates.
 */
export interface OperationRequests extends Pick<OperationMetadata, 'path' | 'optional' | 'paging' | 'search'> {
  /** The ids in its path, and those elsewhere. */
  parameters: PathSlot[];
  slots: OtherSlot[];
  /** The collections of which a write's body holds a whole new record. */
  nested?: string[];
  /** The example's request. The optional parameters are listed too, switched off. */
  example: RequestParts;
  /** Only for an operation that changes state. */
  write?: Write;
  warnings: string[];
}

export interface PathSlot extends Omit<IdSlot, 'resource'> {
  hints: IdHints;
  /** A value that no record has, and that differs each time, for a record that the caller names. */
  newName(): string | undefined;
}

export interface OtherSlot extends Omit<IdSlot, 'resource'> {
  /** The shape of the collection whose record it names, if that is known. */
  collection?: string;
}

/** What the selected scenarios use beyond the usual. The rest is not worked out, and takes no room in a collection. */
export type Needs = ReadonlySet<Scenario['uses']>;
