/** How deep variables may name one another. */
const DEEPEST = 8;

/** A variable's text, with the variables that it names filled in as Postman would. */
export function expandedIn(variables: Map<string, string>, name: string, depth = 0): string | undefined {
  return variables
    .get(name)
    ?.replace(/\{\{([^{}\s]+)\}\}/g, (whole, inner: string) =>
      depth < DEEPEST ? (expandedIn(variables, inner, depth + 1) ?? whole) : whole,
    );
}
