import { type Element, elementsAt, isTokenCheck } from './element.ts';
import { codeOf } from './expressions.ts';
import type { Step } from './steps.ts';

/** Where a computed value comes from: the claims of the caller's token, or something else that the caller sent. */
export type Origin = 'token' | 'caller';

const READS_TOKEN = /\b(AsJwt|TryParseJwt)\b|[(<]Jwt[)>]|\bas Jwt\b|\.Claims\b/;
const READS_REQUEST =
  /\bcontext\s*\.\s*(Request\s*\.\s*(Headers|Url|OriginalUrl|Body|MatchedParameters)|Subscription)\b/;
/** A token that is taken apart by hand. */
const DECODES_AUTHORIZATION = /^(?=.*"Authorization")(?=.*FromBase64)/is;
const VARIABLE = /\bVariables\b[^"]*"([^"]*)"/g;

/** The origin of each value that these steps set, also where it passes through variables. */
export function originsIn(steps: Step[]): Map<Element, Origin> {
  const variables = new Map<string, Origin>();
  const origins = new Map<Element, Origin>();
  for (const { element } of steps) {
    const { name, attributes } = element;
    if (isTokenCheck(element)) variables.set(attributes['output-token-variable-name'] ?? '', 'token');
    const values = [attributes.value ?? '', ...elementsAt(element, 'value').map(({ text }) => text)];
    const origin = originOf(
      values
        .map(codeOf)
        .filter((value) => value.startsWith('@'))
        .join('\n'),
      variables,
    );
    if (!origin) continue;
    origins.set(element, origin);
    if (name === 'set-variable') variables.set(attributes.name ?? '', origin);
  }
  return origins;
}

function originOf(written: string, variables: Map<string, Origin>): Origin | undefined {
  const code = written.replaceAll('&quot;', '"');
  const used = [...code.matchAll(VARIABLE)].map(([, name = '']) => variables.get(name));
  if (READS_TOKEN.test(code) || DECODES_AUTHORIZATION.test(code) || used.includes('token')) return 'token';
  return READS_REQUEST.test(code) || used.includes('caller') ? 'caller' : undefined;
}
