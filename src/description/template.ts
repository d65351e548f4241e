import type { Parameter } from './api.ts';

interface PathKey {
  /** With a first slash. */
  template: string;
  /** Whatever follows the template. It tells operations apart. */
  suffix: string;
  query?: string;
}

export function readPathKey(key: string, parameters: Parameter[]): PathKey {
  const trimmed = key.trim();
  // "{?a,b}" is a URI template's way to list query parameters.
  const end = trimmed.search(/\{?\?|#|$/);
  const suffix = trimmed.slice(end);
  const template = trimmed
    .slice(0, end)
    .replace(/^\/?/, '/')
    .replace(/(?<=\/):([^/]+)/g, (whole, name: string) => {
      const declared = parameters.some((parameter) => parameter.in === 'path' && parameter.name === name);
      return declared && !key.includes(`{${name}}`) ? `{${name}}` : whole;
    });
  return { template, suffix, query: /^\?([^#]+)/.exec(suffix)?.[1] };
}

/** Gives each `{name}` of the path just one parameter, and drops path parameters that have no place. */
export function fitToTemplate(parameters: Parameter[], { template, query = '' }: PathKey): Parameter[] {
  const named = new Set(Array.from(template.matchAll(/\{([^{}]+)\}/g), ([, name = '']) => name));
  const hasPlace = (parameter: Parameter): boolean =>
    parameter.in !== 'path' || named.has(parameter.name) || query.includes(`{${parameter.name}}`);
  const fitted = parameters.filter(hasPlace);
  // Such as {+name}, {proxy+} or {userID} for "userId".
  const loose = (name: string): string => name.toLowerCase().replace(/[+*_ -]|[:=].*/g, '');
  for (const name of named) {
    if (fitted.some((parameter) => parameter.in === 'path' && parameter.name === name)) continue;
    const meant = parameters.find((parameter) => !hasPlace(parameter) && loose(parameter.name) === loose(name));
    fitted.push({ in: 'path', required: true, schema: { type: 'string' }, examples: [], ...meant, name });
  }
  return fitted;
}
