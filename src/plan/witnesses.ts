import type { OperationMetadata } from '../engine/metadata.ts';
import type { Callable } from '../requests/callable.ts';
import type { ResourceKinds } from '../requests/resource-kinds.ts';
import { leanEndpoint } from '../requests/resources.ts';
import { shapeOfPath } from '../requests/routes.ts';
import { distinct } from '../text/lists.ts';

/** One of them may be the operation under test, and another have the same fault. */
const OF_EACH_KIND = 3;

/** A few operations that need a role and take an id, and a few that take a body. Each has a harmless form. */
export function witnessesAmong(callables: Callable[], kinds: ResourceKinds): OperationMetadata[] {
  const isPlain = ({ permissions, requests: { write, slots, parameters } }: Callable): boolean =>
    !permissions.access &&
    !(write?.waivers || write?.refusalsOnly || write?.bodyRewritten || write?.takesOverByDefault) &&
    slots.every((slot) => slot.in === 'body' || slot.part) &&
    parameters.filter(({ part }) => !part).length <= 1 &&
    parameters.every(({ part, absent }) => part || absent);
  const plain = callables.filter(isPlain);
  const takesId = ({ operation, requests }: Callable): boolean =>
    shapeOfPath(operation).endsWith('}') && requests.parameters.at(-1)?.absent !== undefined;
  // A read is the safest, and a body could be rejected before the id is looked at.
  const withId = [
    ...plain.filter((one) => takesId(one) && !one.requests.write),
    ...plain.filter((one) => takesId(one) && one.requests.write?.effect === 'remove'),
  ];
  const withBody = plain.filter(
    (one) =>
      one.requests.write?.needsBody &&
      one.requests.write.syntax === 'json' &&
      (one.requests.write.effect === 'create' || takesId(one)),
  );
  return distinct([...withId.slice(0, OF_EACH_KIND), ...withBody.slice(0, OF_EACH_KIND)]).map((callable) => {
    const { operation, requests } = callable;
    const { write, ...endpoint } = leanEndpoint(callable);
    const parameters = requests.parameters.map(({ hints: _, newName: __, ...slot }) => slot);
    const reader = write && takesId(callable) ? kinds.readAt(shapeOfPath(operation)) : undefined;
    const { effect, needsBody, createsAtId, syntax, query, headers } = write ?? {};
    return {
      name: operation.name,
      ...endpoint,
      parameters: parameters.length > 0 ? parameters : undefined,
      readAt: reader && leanEndpoint(reader),
      write: effect && { effect, needsBody, createsAtId, syntax, query, headers },
    };
  });
}
