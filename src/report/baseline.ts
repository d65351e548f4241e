// Known failures: which results of a run a baseline knows, and what it holds after the run.
import type { Report, Result } from '../result/result.ts';
import type { Json } from '../text/json.ts';
import { groupBy } from '../text/lists.ts';
import { filtersOf, hasAllOperations } from './coverage.ts';
import { needsAttention } from './findings.ts';

/** A check that is known to go wrong, and why. It holds no text from a server. */
export interface BaselineEntry {
  /** The API's slug. */
  api: string;
  environment: string;
  operation: string;
  scenario: string;
  verdict: Result['verdict'];
  cause: string;
  /** The status, if the call was refused. Entries of the second release lack it. */
  refusedWith?: number;
  /** The fields that the user added, such as a ticket's number. */
  notes?: Record<string, Json>;
}

/** The report, with the results that the baseline knows marked, and those that now pass listed as fixed. */
export function markKnown(report: Report, file: string, baseline: BaselineEntry[]): Report {
  const byCheck = groupBy(
    baseline.filter((entry) => belongsTo(report, entry)),
    checkOf,
  );
  const results = report.results.map((result): Result => {
    const isKnown = byCheck.get(checkOf(result))?.some((entry) => explains(entry, result));
    return isKnown ? { ...result, known: true } : result;
  });
  const fixed = results
    .filter((result) => byCheck.has(checkOf(result)) && showsFixed(report, result))
    .map(({ operation, scenario }) => ({ operation, scenario }));
  return { ...report, results, baseline: { file, fixed } };
}

/** The baseline with what this run found. An entry goes only where the run showed that it no longer holds. */
export function updatedBaseline(report: Report, baseline: BaselineEntry[]): BaselineEntry[] {
  const results = new Map(report.results.map((result) => [checkOf(result), result]));
  const operations = new Set(report.operations.map(({ name }) => name));
  const stays = (entry: BaselineEntry): boolean => {
    if (!belongsTo(report, entry)) return true;
    const result = results.get(checkOf(entry));
    if (!result) return operations.has(entry.operation) || !hasAllOperations(report);
    if (!isRecorded(report, result)) return !showsFixed(report, result);
    // A check that proved nothing says nothing of its known failure.
    return entry.verdict === 'fail' && result.verdict === 'inconclusive';
  };
  const leaving = groupBy(
    baseline.filter((entry) => !stays(entry)),
    checkOf,
  );
  const found = report.results
    .filter((result) => isRecorded(report, result))
    .map(
      (result): BaselineEntry => ({
        api: report.api.slug,
        environment: report.environment,
        operation: result.operation,
        scenario: result.scenario,
        verdict: result.verdict,
        cause: causeOf(result),
        refusedWith: refusalOf(result),
        notes: Object.assign({}, ...(leaving.get(checkOf(result)) ?? []).map(({ notes }) => notes)),
      }),
    );
  return [...baseline.filter(stays), ...found];
}

/** Whether an entry names an operation that the report lacks. It may be another API's that has the same slug. */
export function isOrphan(report: Report, entry: BaselineEntry): boolean {
  return belongsTo(report, entry) && !report.operations.some(({ name }) => name === entry.operation);
}

/** In an interrupted run, a check may be inconclusive only because the run was stopped. */
function isRecorded({ interrupted }: Report, result: Result): boolean {
  return interrupted ? result.verdict === 'fail' : needsAttention(result);
}

/** In a narrowed run, a check may pass unconfirmed only because the check that would fault it was left out. */
function showsFixed(report: Report, { verdict, unconfirmed }: Result): boolean {
  return verdict === 'pass' && (unconfirmed.length === 0 || filtersOf(report).length === 0);
}

function belongsTo(report: Report, { api, environment }: BaselineEntry): boolean {
  return api === report.api.slug && environment === report.environment;
}

/**
 * While an operation's valid call fails, all of its checks have one cause. Only the status then shows that a caller
 * who was refused gets further.
 */
function explains({ verdict, cause, refusedWith }: BaselineEntry, result: Result): boolean {
  const isStillRefused = refusedWith === undefined || refusedWith === result.status;
  return verdict === result.verdict && cause === causeOf(result) && isStillRefused;
}

/** A config or a vendor may make another status the expected refusal, such as 404. */
function refusalOf({ status, expected }: Result): number | undefined {
  const isRefusal =
    status !== null && (status === 401 || status === 403 || (status >= 400 && expected.includes(String(status))));
  return isRefusal ? status : undefined;
}

function causeOf({ finding, verdict }: Result): string {
  return finding?.cause ?? verdict;
}

function checkOf({ operation, scenario }: Pick<Result, 'operation' | 'scenario'>): string {
  return `${operation}\n${scenario}`;
}
