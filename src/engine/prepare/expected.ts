import type { CheckMetadata, OperationMetadata, ScenarioSpec } from '../metadata.ts';
import { type Form, isMeantHarmless } from './forms.ts';

/** The answer that would pass, in words: for reports, and for the names of a collection's tests. */
export function expectedText(
  spec: ScenarioSpec,
  check: CheckMetadata,
  operation: OperationMetadata,
  form?: Form,
): string {
  const { expect, allowed } = check;
  if (expect === 'unknown') return 'unknown';
  const statuses = expect === 'success' ? ['2xx', ...(operation.redirects ?? [])] : expect;
  if (allowed && form && isMeantHarmless(form)) {
    const rejected = spec.invalidBody ? statuses : operation.body === undefined ? [] : [400, 422];
    const notFound = operation.parameters?.some(({ madeUp }) => madeUp) ? [404] : [];
    return [...rejected, ...notFound, ...(operation.write?.harmlessById && !spec.invalidBody ? ['2xx'] : [])].join(
      ' or ',
    );
  }
  if (spec.confirm === 'field-ignored') return 'a 4xx, or a 2xx that ignores the field';
  // Either layer can refuse a token, so the right status can still fail.
  const fromGateway = spec.confirm === 'gateway-refused' && spec.credential === 'right';
  const fromBackend = spec.confirm === 'backend-refused-role' && !statuses.includes(401);
  return statuses.join(' or ') + (!allowed && (fromGateway || fromBackend) ? ` from the ${spec.layer}` : '');
}
