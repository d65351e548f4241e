import type { Config } from '../config/schema.ts';
import type { Api } from '../description/api.ts';
import { GatefiveError } from '../errors.ts';
import type { Callable } from '../requests/callable.ts';
import { encodeTemplate } from '../requests/path.ts';
import { didYouMean } from '../text/nearest.ts';

/** The operation's path at the backend, encoded. `{0}` is a path parameter, and `{?name}` a query parameter's value. */
export function backendPathOf({ operation, requests, config: own }: Callable, config: Config): string {
  const template = own.backendPath ?? rewritten(operation.publicPath, config.backend?.rewrite ?? {});
  if (template === undefined) return requests.path;
  const inPath = requests.parameters.map(({ name }) => name);
  const query = operation.parameters.filter((parameter) => parameter.in === 'query').map(({ name }) => name);
  return encodeTemplate(template, (name) => {
    if (inPath.includes(name)) return `{${inPath.indexOf(name)}}`;
    if (query.includes(name)) return `{?${encodeURIComponent(name)}}`;
    throw new GatefiveError('config', `${operation.name} has no parameter "${name}" for its backend path`, {
      file: config.file,
      place: own.backendPath ? `operations.${operation.name}.backendPath` : 'backend.rewrite',
      remedy: `${didYouMean(name, [...inPath, ...query])}Use the names that the description uses.`,
    });
  });
}

/** Warnings for the prefixes that start no public path. */
export function idleRewrites({ operations }: Api, { backend }: Config): string[] {
  return Object.keys(backend?.rewrite ?? {})
    .filter((prefix) => operations.every(({ publicPath }) => rewritten(publicPath, { [prefix]: '' }) === undefined))
    .map((prefix) => `backend.rewrite: no public path starts with ${prefix}. One is ${operations[0]?.publicPath}.`);
}

/** The longest prefix that ends where a segment ends wins. */
function rewritten(publicPath: string, rewrite: Record<string, string>): string | undefined {
  const trim = (path: string): string => path.replace(/\/+$/, '');
  const [match] = Object.entries(rewrite)
    .map(([from, to]) => ({ from: trim(from), to: trim(to.replace(/^\/?/, '/')) }))
    .filter(({ from }) => publicPath === from || publicPath.startsWith(`${from}/`))
    .sort((a, b) => b.from.length - a.from.length);
  return match && match.to + publicPath.slice(match.from.length);
}
