/** True, false, or undefined where only the gateway knows. */
type Truth = boolean | undefined;

const METHOD = String.raw`context\.(?:Request|Operation)\.Method(?:\.To(?<casing>Upper|Lower)(?:Invariant)?\(\))?`;
const NAME = '"(?<name>[A-Za-z]+)"';
const METHOD_TESTS = [
  String.raw`${METHOD}\s*(?<operator>[=!]=)\s*${NAME}`,
  String.raw`${NAME}\s*(?<operator>[=!]=)\s*${METHOD}`,
  String.raw`${METHOD}\.Equals\(\s*${NAME}\s*(?:,\s*StringComparison\.(?<comparison>\w+)\s*)?\)`,
].map((source) => new RegExp(`^${source}$`));

/**
 * Whether the condition of a `<when>` holds for a request with this method. Only tests of the method are understood,
 * joined by `!`, `&&` and `||`. `method` is undefined once a policy may have changed it.
 */
export function holds(condition: string, method: string | undefined): Truth {
  const code = condition.replaceAll('&quot;', '"').replaceAll('&amp;', '&').trim();
  // A comment could hide an operator, and a block of statements is beyond this reader.
  if (/\/[/*]/.test(code.replace(/"[^"]*"/g, '')) || code.startsWith('@{')) return undefined;
  return truthOf(code.replace(/^@/, ''), method);
}

function truthOf(given: string, method: string | undefined): Truth {
  const code = given.trim();
  const outline = outlineOf(code);
  // These bind more loosely than || and &&.
  if (/\?(?![.[])|=>/.test(outline)) return undefined;
  for (const [operator, decisive] of [['||', true] as const, ['&&', false] as const]) {
    const at = outline.indexOf(operator);
    if (at < 0) continue;
    const sides = [code.slice(0, at), code.slice(at + 2)].map((side) => truthOf(side, method));
    if (sides.includes(decisive)) return decisive;
    return sides.includes(undefined) ? undefined : !decisive;
  }
  if (/^\(_*\)$/.test(outline)) return truthOf(code.slice(1, -1), method);
  if (/^!\s*[\w.]*\(_*\)$/.test(outline)) {
    const inner = truthOf(code.slice(1), method);
    return inner === undefined ? undefined : !inner;
  }
  if (code === 'true' || code === 'false') return code === 'true';
  return method === undefined ? undefined : methodTest(code, method);
}

function methodTest(code: string, method: string): Truth {
  const test = METHOD_TESTS.map((pattern) => pattern.exec(code)?.groups).find(Boolean);
  if (!test) return undefined;
  const { name = '', casing, comparison, operator } = test;
  const isSame = comparison?.endsWith('IgnoreCase')
    ? name.toUpperCase() === method
    : name === (casing === 'Lower' ? method.toLowerCase() : method);
  return operator === '!=' ? !isSame : isSame;
}

/** The code with all that stands in strings and brackets blanked, so that only its outermost operators show. */
function outlineOf(code: string): string {
  let depth = 0;
  const withoutStrings = code.replace(/"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)'/g, (text) => '_'.repeat(text.length));
  return withoutStrings.replace(/./gs, (character) => {
    if (character === ')') depth -= 1;
    const shown = depth === 0 ? character : '_';
    if (character === '(') depth += 1;
    return shown;
  });
}
