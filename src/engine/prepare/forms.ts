import type { Writes } from '../../result/result.ts';
import type { Endpoint, Field, OperationMetadata, ScenarioSpec } from '../metadata.ts';

// Which request a check sends. The collection, the runners and --dry-run all ask here.

export type Form =
  /** The valid request of an operation that changes nothing. */
  | 'read'
  /** A write that no backend can act on: its required body cannot be parsed, or its id names nothing. */
  | 'harmless'
  /** The harmless form with a body that can be parsed, but is not valid. */
  | 'well-formed'
  /** The least harmful form of a write that has no harmless one, for a caller who must be refused. */
  | 'refusal-only'
  /** A real write to records that the run created. */
  | 'own'
  /** A real write to whatever the config or the examples name. */
  | 'valid';

/** A request without its address and credentials. */
export interface RequestParts {
  /** The path parameters' values. */
  values: string[];
  query: Field[];
  headers: Field[];
  body?: string;
}

/** The forms that a check may send, the preferred one first. `own` needs test data, so it may fall through. */
export function formsOf(operation: OperationMetadata, spec: Pick<ScenarioSpec, 'invalidBody'>, writes: Writes): Form[] {
  const { write, refusalsOnly } = operation;
  if (!write) return ['read'];
  const own: Form[] = writes !== 'none' && write.ownable ? ['own'] : [];
  if (spec.invalidBody && writes === 'any') return [...own, 'well-formed'];
  if (writes === 'any' && !refusalsOnly) return [...own, 'valid'];
  if (hasHarmlessForm(operation)) return [...own, 'harmless'];
  return refusalsOnly ? [...own, 'refusal-only'] : own;
}

export function hasHarmlessForm({ write }: OperationMetadata): boolean {
  return write?.harmlessById === true || write?.harmlessByBody === true;
}

/** Whether sending a form again can do no harm, whoever sends it. */
export function isRepeatable(form: Form): boolean {
  return form === 'read' || form === 'harmless';
}

/** Whether a form was meant to change nothing, although its operation does. */
export function isMeantHarmless(form: Form): boolean {
  return form === 'harmless' || form === 'well-formed' || form === 'refusal-only';
}

/** Whether a form is safe only if its made-up id names nothing, so that a read must look first. */
export function needsAbsence({ write }: OperationMetadata, form: Form): boolean {
  return isMeantHarmless(form) && !(form === 'harmless' && write?.harmlessByBody);
}

export function validParts({ query = [], headers = [], body }: Endpoint, values: string[]): RequestParts {
  return { values, query, headers, body };
}

/** A form's request before test data and variables are filled in. */
export function partsOf(operation: OperationMetadata, form: Form): RequestParts {
  const { parameters = [], write } = operation;
  const safe = isMeantHarmless(form);
  const parts = validParts(
    operation,
    parameters.map(({ value, absent, madeUp }) => (safe && madeUp ? (absent ?? value) : value)),
  );
  if (form === 'own') return { ...parts, body: operation.own?.body ?? parts.body };
  if (form === 'well-formed') return { ...parts, body: write?.invalidBody ?? write?.wellFormed?.at(-1) };
  return safe ? { ...parts, body: write?.safeBody } : parts;
}

/** The form that a collection stores, and that goes out if its scripts are lost. */
export function storedForm({ write }: OperationMetadata): Form {
  return write ? 'harmless' : 'read';
}
