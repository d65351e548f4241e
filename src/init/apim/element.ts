export interface Element {
  name: string;
  attributes: Record<string, string | undefined>;
  children: Element[];
  text: string;
  /** `file:line` */
  place: string;
}

/** The elements at a path of names below an element. */
export function elementsAt(element: Element, ...path: string[]): Element[] {
  return path.reduce(
    (found, name) => found.flatMap(({ children }) => children.filter((child) => child.name === name)),
    [element],
  );
}

export function descendantsOf({ children }: Element): Element[] {
  return children.flatMap((child) => [child, ...descendantsOf(child)]);
}

export function isTokenCheck({ name }: Element): boolean {
  return name === 'validate-jwt' || name === 'validate-azure-ad-token';
}

/** Whether the gateway answers here, and runs nothing after it. */
export function isAnswer({ name }: Element): boolean {
  return name === 'return-response' || name === 'mock-response';
}

/** The status that an answer or a `set-status` gives, or undefined if only the gateway knows it. */
export function statusOf(element: Element): number | undefined {
  const { name, attributes } = element;
  const setter = name === 'set-status' ? element : elementsAt(element, 'set-status').at(-1);
  const fallback = attributes['response-variable-name'] === undefined ? '200' : '';
  const code = setter ? setter.attributes.code : (attributes['status-code'] ?? fallback);
  return /^[1-5]\d\d$/.test(code ?? '') ? Number(code) : undefined;
}
