import type { ApiMetadata, Field, Target } from '../engine/metadata.ts';
import { hasHarmlessForm, partsOf, storedForm } from '../engine/prepare/forms.ts';
import { searchOf } from '../engine/prepare/url.ts';
import { HOLD_HEADER, METADATA_HEADER } from '../hosts/postman/protocol.ts';
import { type StoredRequest, storedCredentials, storedRequest } from '../hosts/postman/stored-request.ts';
import { memoised } from '../memoised.ts';
import { isMandated } from '../scenarios/catalogue.ts';
import type { Check } from '../scenarios/checks.ts';
import { operationMetadata } from '../scenarios/metadata.ts';
import type { Plan, PlannedOperation } from '../scenarios/plan.ts';
import type { Scenario } from '../scenarios/scenario.ts';
import type { PostmanField, PostmanFolder, PostmanItem, PostmanRequest } from './format.ts';
import { itemTexts } from './item-text.ts';
import { inertJson, plainText } from './plain-text.ts';

/** Node refuses to send a header with a character beyond Latin-1, so a script that fails cannot let the write out. */
const HOLD: PostmanField = {
  key: HOLD_HEADER,
  value: '⛔ This write has no harmless form. The pre-request script removes this header when it may be sent.',
};

const titleOf = memoised(({ title }: Scenario) => plainText(title));

/** Gives a function that makes one operation's folder. */
export function folderMaker(plan: Plan, api: ApiMetadata): (planned: PlannedOperation) => PostmanFolder {
  const textOf = itemTexts(api.keys.gateway.length > 0);
  return (planned) => {
    const { operation, checks, requests } = planned;
    const metadata = operationMetadata(plan, planned);
    const metadataJson = inertJson(metadata);
    // The optional parameters are listed too, switched off.
    const parts = partsOf(
      { ...metadata, query: requests.valid.query, headers: requests.valid.headers },
      storedForm(metadata),
    );
    const headers = parts.headers.map(postmanField).concat(metadata.write && !hasHarmlessForm(metadata) ? [HOLD] : []);
    const body: PostmanRequest['body'] = parts.body === undefined ? undefined : { mode: 'raw', raw: parts.body };
    const routes: Partial<Record<Target, { stored: StoredRequest; url: PostmanRequest['url'] }>> = {};

    const itemOf = ({ scenario, metadata: check }: Check): PostmanItem => {
      const { spec } = scenario;
      const stored = routes[spec.target]?.stored ?? storedRequest(api, metadata, spec, parts);
      const route = routes[spec.target] ?? { stored, url: postmanUrl(stored, stored.query) };
      routes[spec.target] = route;
      const credentials = storedCredentials(api, metadata, spec);
      const { description, event } = textOf(scenario, check, metadata);
      const forScript = {
        key: METADATA_HEADER,
        value: `{"check":${inertJson(check)},"operation":${metadataJson}}`,
        disabled: true as const,
      };
      const header = [...credentials.headers.map(postmanField), ...headers, forScript];
      const url =
        credentials.query.length > 0 ? postmanUrl(stored, [...stored.query, ...credentials.query]) : route.url;
      return { name: titleOf(scenario), event, request: { method: operation.method, description, header, url, body } };
    };
    const isBasic = ({ scenario, metadata: check }: Check): boolean =>
      isMandated(scenario) || check.replaces !== undefined;
    const basic = checks.filter(isBasic).map(itemOf);
    const extended = checks.filter((check) => !isBasic(check)).map(itemOf);
    return {
      name: operation.name,
      description: operation.summary && plainText(operation.summary),
      item: extended.length > 0 ? [...basic, { name: `${operation.name} (extended)`, item: extended }] : basic,
    };
  };
}

function postmanUrl({ host, path }: StoredRequest, query: Field[]): PostmanRequest['url'] {
  const fields = query.map(({ name, value, bare, disabled }) => ({ key: name, value: bare ? null : value, disabled }));
  return {
    raw: host + path + searchOf(query),
    host: [host],
    // An empty list would add a slash.
    path: path ? path.slice(1).split('/') : undefined,
    query: fields.length > 0 ? fields : undefined,
  };
}

function postmanField({ name, value, disabled }: Field): PostmanField {
  return { key: name, value, disabled };
}
