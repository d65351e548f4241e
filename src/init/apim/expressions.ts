/** What stands in place of a policy expression. Its code is dropped, since it may hold a key. */
const EXPRESSION = '@()';

/** The attribute that marks a `<set-body>` whose code or template reads the caller's body. */
export const FROM_REQUEST = 'from-request';
const READS_BODY = /Request\.Body|Variables|\{[{%][^}]*\bbody\b/;

/** Comments, CDATA and bodies, which hold no markup of the policy, or the start of an expression. */
const LANDMARK =
  /<!--[\s\S]*?-->|<!\[CDATA\[[\s\S]*?\]\]>|(?<body><set-body\b[^<>]*(?<!\/)>[\s\S]*?<\/set-body\s*>)|(?<lead>=\s*(?<quote>["'])\s*|>\s*)(?=@[({])/g;

/** C# comments, strings and characters, whose brackets do not count, or a bracket. */
const CODE =
  /\/\/.*|\/\*[\s\S]*?\*\/|@\$?"(?:[^"]|"")*"|"(?:[^"\\\n]|\\.)*"|&quot;(?:[^\\\n]|\\.)*?&quot;|'(?:[^'\\\n]|\\.)'|[(){}]/g;

/**
 * A policy without the C# and the templates that keep it from being XML: they have bare quotes, `<` and `&&`.
 * Every line keeps its number. Only conditions and values keep their code, encoded, for `codeOf`.
 */
export function withoutExpressions(policy: string): string {
  const landmarks = new RegExp(LANDMARK);
  const lineEnds = (text: string): string => text.replace(/[^\n]/g, '');
  let result = '';
  let position = 0;
  for (let found = landmarks.exec(policy); found; found = landmarks.exec(policy)) {
    const { body, lead, quote } = found.groups ?? {};
    if (body === undefined && lead === undefined) continue;
    const start = body === undefined ? landmarks.lastIndex : found.index;
    const end = body === undefined ? endOfExpression(policy, start, quote) : landmarks.lastIndex;
    const [before, code] = [policy.slice(position, start), policy.slice(start, end)];
    const isKept = /(condition|value)\s*$/.test(policy.slice(Math.max(0, found.index - 20), found.index));
    const expression = isKept ? `@(${Buffer.from(code).toString('hex')})` : EXPRESSION;
    const emptyBody = `<set-body ${READS_BODY.test(code) ? FROM_REQUEST : ''} />`;
    result += before + (body ? emptyBody : expression) + lineEnds(code);
    position = landmarks.lastIndex = end;
  }
  return result + policy.slice(position);
}

/** A condition or a value as it was written. It may hold a key, so it is only looked at and never shown. */
export function codeOf(text: string): string {
  return text.replace(/^\s*@\(([\da-f]*)\)/, (_, hex: string) => Buffer.from(hex, 'hex').toString());
}

function endOfExpression(policy: string, start: number, quote: string | undefined): number {
  const follows = quote ? String.raw`\s*${quote}(?:\s*[\w:-]+\s*=\s*["']|\s*/?>)` : String.raw`\s*<[/!]`;
  const rest = policy.slice(start + 1);
  let depth = 0;
  for (const { 0: token, index } of rest.matchAll(CODE)) {
    if (token === '(' || token === '{') depth += 1;
    if (token === ')' || token === '}') depth -= 1;
    if (depth > 0) continue;
    if (new RegExp(`^[^"'<>(){}]*${follows}`).test(rest.slice(index + 1))) return start + index + 2;
    break;
  }
  // Strings inside interpolated strings can upset the count. Then the markup that follows tells the end.
  const end = rest.search(new RegExp(`[)}]${follows}`));
  return end < 0 ? policy.length : start + end + 2;
}
