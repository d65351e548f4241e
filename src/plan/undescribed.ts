import type { Api, Operation, Parameter } from '../description/api.ts';
import { withUpperMethod } from './operation-config.ts';

/** The operation that the config names by a method and a public path, whether or not the description has it. */
export function operationFor(api: Api, request: string, query: string[] = []): Operation {
  const name = withUpperMethod(request);
  const described = api.operations.find((operation) => operation.name === name);
  if (described) return described;
  const [, method = '', publicPath = '', keyQuery] = /^(\S+) ([^?#]*)(?:\?([^#]*))?/.exec(name) ?? [];
  const basePath = api.operations.find((one) => `${publicPath}/`.startsWith(`${one.basePath}/`))?.basePath ?? '';
  const inPath = Array.from(publicPath.matchAll(/\{([^{}]+)\}/g), ([, parameter = '']) => parameter);
  const parameter =
    (place: Parameter['in']) =>
    (one: string): Parameter => ({ name: one, in: place, required: place === 'path', examples: [] });
  return {
    name,
    method,
    basePath,
    path: publicPath.slice(basePath.length),
    publicPath,
    keyQuery,
    tags: [],
    parameters: [
      ...inPath.map(parameter('path')),
      ...query.filter((one) => !inPath.includes(one)).map(parameter('query')),
    ],
    responses: {},
    scopes: [],
    document: api.root,
    pointer: '',
  };
}

/** Whether an operation lies outside all the description's servers, so that `base_path` does not apply to it. */
export function isOutside({ operations }: Api, { pointer, basePath }: Operation): boolean {
  return pointer === '' && !operations.some((operation) => operation.basePath === basePath);
}
