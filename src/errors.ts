/** What the bad input was. These codes are stable. */
export type ErrorCode = 'description' | 'config' | 'environment' | 'report' | 'usage' | 'file' | 'port';

interface ErrorDetails {
  /** The file or URL at fault. */
  file?: string;
  /** For a `place` that is no line itself: the line on which it is written. */
  line?: number;
  /** Where in it: `line:column`, a JSON pointer or a config key. */
  place?: string;
  remedy: string;
  cause?: unknown;
}

/** Bad input or usage. Anything else that gatefive throws is a bug. */
export class GatefiveError extends Error {
  override readonly name = 'GatefiveError';
  readonly code: ErrorCode;
  readonly file?: string;
  readonly line?: number;
  readonly place?: string;
  /** The message without the file and the place. */
  readonly problem: string;
  readonly remedy: string;

  constructor(code: ErrorCode, problem: string, { file, line, place, remedy, cause }: ErrorDetails) {
    const where = [line ? `${file}:${line}` : file, place]
      .filter(Boolean)
      .join(/^\d+(:\d+)?$/.test(place ?? '') ? ':' : ', at ');
    super(where ? `${where}: ${problem}` : problem, { cause });
    this.code = code;
    this.file = file;
    this.line = line;
    this.place = place;
    this.problem = problem;
    this.remedy = remedy;
  }
}
