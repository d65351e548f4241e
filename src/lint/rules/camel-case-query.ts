import type { Api, Located } from '../../description/api.ts';
import { child } from '../../description/pointer.ts';
import { asText } from '../../text/json.ts';
import { camelCase, isCamelCase } from '../casing.ts';
import { members, propertiesOf } from '../cursor.ts';
import type { Part } from '../parts.ts';
import { conventionFor } from '../query-names.ts';
import type { Rule } from '../rule.ts';

/** A name, or each of those in `filter[createdAt]` or `address.city`. */
const NAME = /[^.[\]]+/g;

export const camelCaseQuery: Rule = {
  id: 'camel-case-query',
  severity: 'error',
  summary: 'Query parameters are in lowerCamelCase.',
  *check({ api, parts }) {
    for (const [name, at] of parts.flatMap((part) => (part.kind === 'parameter' ? namesOf(api, part) : []))) {
      if (isSound(name)) continue;
      const convention = conventionFor(name);
      const fixed = convention?.sure ? convention.name : name.replace(NAME, camelCase);
      const advice = fixed && isSound(fixed) ? ` Use "${fixed}".` : '';
      yield { at, name, message: `The query parameter "${name}" is not in lowerCamelCase.${advice}` };
    }
  },
};

function isSound(name: string): boolean {
  return (name.match(NAME) ?? []).every((piece, index) => isCamelCase(piece) || (index > 0 && /^\d+$/.test(piece)));
}

/** The names that a parameter puts in the query: its own, and those of an object's properties. */
function namesOf(api: Api, parameter: Part): [string, Located][] {
  if (parameter.node.in === 'querystring') {
    return members(child(parameter, 'content')).flatMap(([, media]) => propertiesOf(api, child(media, 'schema')));
  }
  const name = asText(parameter.node.name);
  if (parameter.node.in !== 'query' || name === undefined) return [];
  return [[name, child(parameter, 'name')], ...propertiesOf(api, child(parameter, 'schema'))];
}
