export type Verdict = 'pass' | 'fail' | 'inconclusive' | 'skipped';

/** Where to look. `setup` is the tester's own environment or config. */
export type Layer = 'gateway' | 'backend' | 'setup' | 'network';

export type Writes = 'none' | 'own' | 'any';

export type Header = [name: string, value: string];

export interface SentRequest {
  method: string;
  url: string;
  headers: Header[];
  body?: string;
}

export interface ReceivedResponse {
  status: number;
  statusText: string;
  headers: Header[];
  body: string;
}

export interface Exchange {
  request: SentRequest;
  /** Absent when nothing answered. */
  response?: ReceivedResponse;
}

/** A further call, made to find out why a request was answered as it was. */
export interface Control extends Exchange {
  purpose: string;
  /** As a result's `curl`. Only the controls of a failed or inconclusive result have one. */
  curl?: string;
}

/** Why a result is a failure or inconclusive. Results that have all of it in common are shown as one. */
export interface Finding {
  cause: string;
  /** What happened, as one sentence. */
  title: string;
  layer: Layer;
  remedy: string;
  /** What a failure means, where what was seen does not bear out its scenario's consequence. */
  consequence?: string;
}

/** Why a check was skipped. */
export type SkipCause =
  | 'waived'
  /** The config's `access`, `gateway.key` or `send` says that it does not apply. */
  | 'excused'
  /** The config says that the records are shared. */
  | 'shared'
  /** It could not be sent without the risk of harm. */
  | 'unsafe'
  /** It lacks an identity, a variable or a record. The reason says which. */
  | 'lacking'
  /** The operation has nothing that the scenario could try. */
  | 'no-case';

/** A change to the config that would settle a result, if the API is meant to answer as it did. */
export type Fix =
  | { kind: 'expect'; scenario: string; status: number }
  /** The path or query parameters for which no real value was found. */
  | { kind: 'parameter'; names: string[] }
  | { kind: 'access'; access: 'public' | 'key-only' | 'signed-in' }
  | { kind: 'send-refusals' }
  /** The operation may be open to all, so not even its refusals are safe to send. */
  | { kind: 'waiver' }
  /** Only the user can say who owns these records. `key` is a key of the config's `operations` that covers them. */
  | { kind: 'ownership'; key: string }
  /** Any other key, such as `['gateway', 'vendor']`. */
  | { kind: 'setting'; path: string[]; value: string | Setting };

/** A part of the config. */
export type Setting = { [key: string]: string | Setting };

export interface Result {
  /** The method and the public path. */
  operation: string;
  scenario: string;
  verdict: Verdict;
  /** Null when nothing was sent, or nothing answered. */
  status: number | null;
  reason: string;
  /** What a pass could not show, each with the way to show it. */
  unconfirmed: string[];
  /** The answer that would pass, in words. */
  expected: string;
  finding?: Finding;
  skipCause?: SkipCause;
  fix?: Fix;
  /** The baseline lists this failure or inconclusive result, so it does not decide the exit code. */
  known?: true;
  /** Set when the check may have changed data that is still there. */
  mayHaveChanged?: string;
  /** As in `controls`, secrets are masked, and a served body is reduced to its shape. Absent when nothing was sent. */
  exchange?: Exchange;
  controls?: Control[];
  /** A POSIX shell command that repeats the request, with secrets as GATEFIVE_* variables. */
  curl?: string;
}

export interface Summary {
  pass: number;
  fail: number;
  inconclusive: number;
  skipped: number;
  /** The passes that have something unconfirmed. They are also counted in `pass`. */
  unconfirmed: number;
}

export interface ReportedOperation {
  name: string;
  /** Its place among all operations of the description. Merged shards are ordered by it. */
  index: number;
  tags: string[];
  /** The roles that may call it, where known. */
  roles?: string[];
  /** The config says that all users share its records. */
  shared?: true;
  file: string;
  /** Known for operations that have a failure. */
  line?: number;
}

export interface ReportedScenario {
  id: string;
  title: string;
  /** What a pass shows. */
  proves?: string;
  /** What it takes to run, beyond what the five default scenarios take. */
  needs?: string;
  /** What a failure means. */
  consequence: string;
  owasp: string;
  cwe: string;
}

export interface Waiver {
  operations?: string[];
  scenarios?: string[];
  environments?: string[];
  /** The last day (UTC) on which it holds. */
  until?: string;
  reason: string;
}

/** A resource that the run created, or may have created, and did not remove. */
export interface Leftover {
  operation: string;
  resource: string;
  reason: string;
}

/** What a run was asked to cover. An empty list of globs narrows nothing. */
export interface RunSelection {
  operations: string[];
  tags: string[];
  scenarios: string[];
  extended: boolean;
  /** The variable `scenarios`, where it narrowed the run. */
  scenariosVariable?: string;
}

/** An `expect` of the config under which a call that should be refused passes when it is served. */
export interface WeakExpectation {
  /** Its key under `operations`. Absent for the top-level `expect`. */
  operations?: string;
  scenario: string;
  statuses: number[];
}

/** The content of `report.json`. Reports of earlier releases may lack its optional fields. */
export interface Report {
  formatVersion: 1;
  toolVersion: string;
  api: { title: string; slug: string; file: string; sha256: string };
  environment: string;
  /** The config that named the description, and the environment as it was asked for. The next run finds this report by them. */
  inputs?: { config?: string; env?: string };
  target: { gateway: string | null; backend: string | null };
  writes: Writes;
  startedAt: string;
  finishedAt: string;
  /** The shards that this report covers, counted from 1. Absent when the run was not sharded. */
  shards?: { covered: number[]; total: number };
  interrupted: boolean;
  summary: Summary;
  selection?: RunSelection;
  /** All operations of the description, selected or not: how many, a hash of them and of what the config excuses, and their names. */
  allOperations?: { count: number; sha256: string; names?: string[] };
  scenarios: ReportedScenario[];
  /** The scenarios that the run could have had, and was not asked for. */
  unselectedScenarios?: ReportedScenario[];
  /** The identities of single roles that the environment supplies, such as `role_editor`. */
  roleIdentities?: string[];
  operations: ReportedOperation[];
  /** In the order of `operations`, then of `scenarios`. */
  results: Result[];
  /** The config's waivers that hold in this environment. */
  waivers: Waiver[];
  weakExpectations?: WeakExpectation[];
  /** The file of known failures, and the checks that it lists which passed. */
  baseline?: { file: string; fixed: { operation: string; scenario: string }[] };
  leftovers: Leftover[];
  warnings: string[];
}
