import type { Json, JsonObject } from '../text/json.ts';
import { pointerToken } from './pointer.ts';

/** Visits every object of a file. What `visit` returns is handed to the objects within. */
export function eachObject<Scope>(
  data: Json,
  outermost: Scope,
  visit: (node: JsonObject, pointer: string, scope: Scope) => Scope,
): void {
  const walk = (node: Json | undefined, pointer: string, outer: Scope): void => {
    if (typeof node !== 'object' || node === null) return;
    const scope = Array.isArray(node) ? outer : visit(node, pointer, outer);
    for (const [key, value] of Object.entries(node)) {
      if (typeof value === 'object') walk(value, `${pointer}/${pointerToken(key)}`, scope);
    }
  };
  walk(data, '', outermost);
}
