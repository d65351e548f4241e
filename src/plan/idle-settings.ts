import type { Config } from '../config/schema.ts';
import type { Operation } from '../description/api.ts';
import type { Callable } from '../requests/callable.ts';
import { globMatcher } from '../text/glob.ts';
import { distinct } from '../text/lists.ts';
import { didYouMean } from '../text/nearest.ts';
import { withUpperMethod } from './operation-config.ts';
import { operationNames } from './selection.ts';

/** Warnings for config that has no effect. It is no error, since an estate's APIs share their defaults. */
export function idleSettings(config: Config, callables: Callable[]): string[] {
  const { parameters = {}, operations = {}, roles } = config;
  const known = distinct(callables.flatMap(({ operation }) => operation.parameters.map(({ name }) => name)));
  const idleParameters = Object.keys(parameters)
    .filter((name) => !known.includes(name))
    .map((name) => `parameters: no operation has a parameter "${name}". ${didYouMean(name, known)}`.trim());

  const idleEntries = Object.entries(operations).flatMap(([key, { send }]) => {
    if (!send) return [];
    const matches = globMatcher(withUpperMethod(key));
    const own = callables.filter(({ operation }) => operationNames(operation).some(matches));
    const isRead = own.length > 0 && own.every(({ requests }) => !requests.write);
    return isRead ? `operations."${key}".send has no effect, since it covers only reads.` : [];
  });
  const methods = callables.map(({ operation }) => operation.method);
  const idleMethods = Object.keys(roles?.byMethod ?? {})
    .filter(
      (method) =>
        !methods.includes(method.toUpperCase()) && !/^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$/i.test(method),
    )
    .map((method) =>
      `roles.byMethod: no operation has the method ${method}. ${didYouMean(method.toUpperCase(), distinct(methods))}`.trim(),
    );
  return [...idleParameters, ...idleEntries, ...idleMethods];
}

/** Warnings for each `ownership` that decides no check: a later entry overrides it, or its operations name no record. */
export function idleOwnership(
  { operations: entries = {} }: Config,
  planned: Pick<Callable, 'operation' | 'config'>[],
  isChecked: (operation: Operation) => boolean,
): string[] {
  return Object.entries(entries).flatMap(([key, { ownership }]) => {
    const matches = globMatcher(withUpperMethod(key));
    const own = ownership ? planned.filter(({ operation }) => operationNames(operation).some(matches)) : [];
    if (own.length === 0 || own.some(({ operation, config }) => config.ownership === ownership && isChecked(operation)))
      return [];
    const why = own.some(({ config }) => config.ownership === ownership)
      ? 'its operations name no record'
      : 'other entries override it';
    return `operations."${key}".ownership has no effect, since ${why}.`;
  });
}
