export const MAX_DEPTH = 500;

/** A fault in JSON or YAML text. Its message never quotes the text, which may hold secrets. */
export class SyntaxFault extends Error {
  readonly offset?: number;
  readonly remedy: string;

  constructor(problem: string, offset?: number, remedy = 'Fix the syntax there, or save the file again.') {
    super(problem);
    this.offset = offset;
    this.remedy = remedy;
  }
}

export function tooDeep(offset?: number): SyntaxFault {
  return new SyntaxFault(`nested deeper than the limit of ${MAX_DEPTH} levels`, offset, 'Flatten it with $ref.');
}

export function cutOff(offset: number): SyntaxFault {
  const remedy = 'Download or export it again, or close the open quote or bracket.';
  return new SyntaxFault('the file ends in the middle of a value, so it may be cut off', offset, remedy);
}

/** A key that its object has already. The later value is the one that counts. */
export interface Duplicate {
  key: string;
  /** The keys and indexes that lead to the object. */
  parents: string[];
  offset: number;
}

export interface Parsed<Data> {
  data: Data;
  duplicates: Duplicate[];
}
