import type { Field } from '../metadata.ts';

/** A path with each `{n}` replaced by the nth value. */
export function fillPath(path: string, values: string[]): string {
  if (values.length === 0 && !path.includes('{')) return path;
  return path.replace(/\{(\d+)\}/g, (_, index: string) => values[Number(index)] ?? '');
}

/** Fills a backend path, which may take values from the query and bring a query of its own. */
export function fillBackendPath(template: string, values: string[], query: Field[]): { path: string; query: Field[] } {
  if (!template.includes('?')) return { path: fillPath(template, values), query };
  const moved = new Set<string>();
  const filled = template.replace(/\{\?([^{}]+)\}/g, (_, name: string) => {
    moved.add(name);
    return query.find((field) => field.name === name)?.value ?? '';
  });
  const [path = '', search = ''] = fillPath(filled, values).split(/\?(.*)/);
  const own = search
    .split('&')
    .filter(Boolean)
    .map((pair) => pair.split(/=(.*)/))
    .map(([name = '', value = '']) => ({ name, value }));
  const kept = query.filter(({ name }) => !moved.has(name) && !own.some((field) => field.name === name));
  return { path, query: [...own, ...kept] };
}

/** The gateway's address with the base path, which it does not get twice. */
export function gatewayRoot(baseUrl: string, basePath: string): string {
  const path = basePath.replace(/^\/*/, '/').replace(/\/+$/, '');
  return baseUrl.replace(/^\w+:\/\/[^/]*/, '').endsWith(path) ? baseUrl : baseUrl + path;
}

/** The query that is sent, with its question mark, or nothing. */
export function searchOf(query: Field[]): string {
  const sent = query
    .filter(({ disabled }) => !disabled)
    .map(({ name, value, bare }) => (bare ? name : `${name}=${value}`));
  return sent.length > 0 ? `?${sent.join('&')}` : '';
}

/** A percent-encoded text, decoded. One that is not valid UTF-8 stays as it is. */
export function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
