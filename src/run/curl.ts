import { processName } from '../config/environment.ts';
import { SHORTEST_SECRET } from '../result/mask.ts';
import type { SentRequest } from '../result/result.ts';

/**
 * Writes a POSIX shell command that repeats a request. Secrets are read from GATEFIVE_* variables.
 * The rest of the request goes through `mask`, for a secret in an encoding that the shell cannot make.
 */
export function curlWriter(
  secrets: [name: string, value: string][],
  mask: (text: string) => string = String,
): (request: SentRequest) => string {
  const expressions = new Map<string, string>();
  for (const [name, value] of secrets.filter(([, secret]) => secret.length >= SHORTEST_SECRET)) {
    const variable = processName(name);
    const forms: [string | undefined, string][] = [
      [value, `$${variable}`],
      [
        encodeURIComponent(Buffer.from(value).toString()),
        `$(printf %s "$${variable}" | od -An -v -tx1 | tr -d '\\n' | tr -s ' ' %)`,
      ],
      // What the forged and the unsigned token take from the real one.
      [/^([\w-]+\.[\w-]{16,})\.[\w-]*$/.exec(value)?.[1], `\${${variable}%.*}`],
      [/^[\w-]+\.([\w-]{16,})\.[\w-]*$/.exec(value)?.[1], `$(printf %s "$${variable}" | cut -d. -f2)`],
    ];
    for (const [form, expression] of forms) if (form && !expressions.has(form)) expressions.set(form, expression);
  }
  const forms = [...expressions.keys()].sort((a, b) => b.length - a.length);
  const word = (text: string): string => {
    const form = forms.find((candidate) => text.includes(candidate));
    if (form)
      return text
        .split(form)
        .map(word)
        .join(`"${expressions.get(form)}"`);
    return text && `'${mask(text).replaceAll("'", `'\\''`)}'`;
  };
  return ({ method, url, headers, body }) =>
    [
      `curl -i -g --path-as-is ${method === 'HEAD' ? '--head' : `-X ${/^[A-Z]+$/.test(method) ? method : word(method)}`} ${word(url)}`,
      ...headers.map(([name, value]) => `-H ${word(value ? `${name}: ${value}` : `${name};`)}`),
      ...(body ? [`--data-raw ${word(body)}`] : []),
      // IIS answers 411 without it.
      ...(!body && /^(POST|PUT|PATCH)$/.test(method) ? ["-H 'Content-Length: 0'"] : []),
    ].join(' \\\n  ');
}
