import { headerName } from '../../config/schema.ts';
import { asArray, asObject, asText } from '../../text/json.ts';
import { namesKey } from '../key-names.ts';
import { type Element, elementsAt, isTokenCheck } from './element.ts';
import type { Information, Layout } from './layout.ts';
import { AN_EXPRESSION, dependencyOf, type Notes, type Topic } from './notes.ts';
import { type Origin, originsIn } from './origins.ts';
import type { PolicyChain, Step } from './steps.ts';

/** A credential that the gateway shows the backend. A key's value is never read. */
export type Credential = { in: 'header' | 'query'; name: string } | { in: 'certificate'; name?: undefined };

/** How the gateway calls the backend for one operation. What only the gateway knows is left out. */
interface Forwarding {
  url?: string;
  /** Where the address is written. */
  place?: string;
  /** From `rewrite-uri`. Null where there is one, and its result is not known. */
  path?: string | null;
  credentials: Credential[];
}

const SET_URL = 'Set backend_url.';
const SET_PATH = "Set the operation's backendPath.";
const SET_KEY = 'Set backend.keyHeader or backend_credential.';
const ADDRESS: Topic = { kind: 'backend-address', subject: "The backend's address", remedy: SET_URL };
const BACKEND: Topic = { kind: 'backend', subject: 'The backend', remedy: SET_URL };
const PATH: Topic = { kind: 'backend-path', subject: 'The backend path', remedy: SET_PATH };
const OWN_TOKEN =
  "The gateway replaces Authorization, so the backend never sees the caller's roles. pentest-only cannot pass: waive it, or pass the token on.";

/** Headers on which no backend bases who gets in. */
const HARMLESS_HEADER =
  /^(accept(-.+)?|content-.+|cache-control|pragma|prefer|user-agent|via|forwarded|x-forwarded-(for|host|proto|port|prefix))$|correlation|request-?id|trace|idempoten/i;

export function forwardingOf(
  chain: PolicyChain,
  layout: Layout,
  notes: Notes,
): Forwarding & { identityHeaders: string[] } {
  /** The last statement of a name counts. Null where that one may or may not run. */
  const last = (name: string, topic: Topic): Element | undefined | null => {
    const steps = chain.steps.filter(({ element }) => element.name === name);
    const certain = steps.findLastIndex(({ condition }) => !condition);
    if (certain === steps.length - 1) return steps.at(-1)?.element;
    for (const { element, condition } of steps.slice(certain + 1)) {
      notes.leaveOpen(
        topic.kind,
        element.place,
        `${topic.subject} depends on ${condition}. ${topic.remedy}`,
        chain.operation,
      );
    }
    return null;
  };
  const service = last('set-backend-service', ADDRESS);
  const rewrite = last('rewrite-uri', PATH);
  const target = service === null ? { credentials: [] } : targetOf(service, layout, notes);
  const rewritten = rewrite ? rewrittenBy(rewrite, chain, notes) : { path: rewrite, credentials: [] };
  for (const [index, step] of chain.steps.entries()) noteAuthorization(step, chain.steps.slice(index + 1), notes);
  const origins = originsIn(chain.steps);
  const credentials = [...target.credentials, ...rewritten.credentials];
  const identityHeaders: string[] = [];
  for (const [index, { element, condition }] of chain.steps.entries()) {
    const identityHeader = identityHeaderOf(element, origins.get(element), chain.steps.slice(0, index), notes);
    if (identityHeader) identityHeaders.push(identityHeader);
    const own = identityHeader ? [] : credentialsOf(element, origins.get(element), notes);
    if (!condition) credentials.push(...own);
    else if (own.length > 0) {
      notes.leaveOpen(
        'backend-credential',
        element.place,
        `The backend's credential depends on ${condition}. ${SET_KEY}`,
      );
    }
  }
  return { ...target, ...rewritten, credentials, identityHeaders };
}

function targetOf(service: Element | undefined, { information, path, backend }: Layout, notes: Notes): Forwarding {
  if (!service)
    return addressOf(asText(information?.properties.serviceUrl), information?.placeOf('serviceUrl') ?? path, notes);
  const { attributes, place } = service;
  if (attributes['base-url'] !== undefined) return addressOf(attributes['base-url'], place, notes);
  const id = notes.plain(attributes['backend-id'], place, BACKEND);
  const named = id === undefined ? undefined : backend(id);
  if (id && !named) notes.leaveOpen('backend', place, `The backend "${id}" is not among the files. ${SET_URL}`);
  if (!named) return { credentials: [] };
  if (named.properties.url === undefined) {
    notes.leaveOpen('backend', place, `The backend "${id}" is a pool, or has no address. ${SET_URL}`);
  }
  const { url, credentials } = addressOf(asText(named.properties.url), named.placeOf('url'), notes);
  return { url, place, credentials: [...credentials, ...storedCredentials(named, notes)] };
}

function addressOf(given: string | undefined, place: string, notes: Notes): Forwarding {
  const [address, query] = given?.split(/\?(.*)/s) ?? [];
  const text = notes.plain(address, place, ADDRESS);
  const url = text && /^https?:\/\/[^{}]*$/i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  if (text && !url) notes.leaveOpen('backend-address', place, `The backend's address is not an HTTP URL. ${SET_URL}`);
  const keys = [...new URLSearchParams(query).keys()].filter(namesKey);
  return {
    url: url && url.origin + url.pathname.replace(/\/+$/, ''),
    place,
    credentials: keys.map((name) => ({ in: 'query', name })),
  };
}

function storedCredentials({ placeOf, properties }: Information, notes: Notes): Credential[] {
  const { header, query, certificate, certificateIds, authorization } = asObject(properties.credentials);
  const headers = Object.keys(asObject(header));
  if (authorization || headers.some(isAuthorization)) notes.warn('own-token', placeOf('credentials'), OWN_TOKEN);
  const certificates = [...asArray(certificate), ...asArray(certificateIds)];
  return [
    ...headers.filter((name) => !isAuthorization(name)).map((name): Credential => ({ in: 'header', name })),
    ...Object.keys(asObject(query)).map((name): Credential => ({ in: 'query', name })),
    ...certificates.map((): Credential => ({ in: 'certificate' })),
  ];
}

/** Says where the token that is checked, or the one that the backend gets, may not be the caller's. */
function noteAuthorization({ element, condition }: Step, later: Step[], notes: Notes): void {
  const { name, attributes, place } = element;
  const setsHeader = name === 'set-header' && isAuthorization(attributes.name?.trim() ?? '');
  const signsIn = /^authentication-(basic|managed-identity)$/.test(name) && !attributes['output-token-variable-name'];
  if (!setsHeader && !signsIn) return;
  const isComputed = elementsAt(element, 'value').some(({ text }) => dependencyOf(text) === AN_EXPRESSION);
  const remedy = "Check that the backend gets the caller's token, which pentest-only needs.";
  if (later.some((step) => isTokenCheck(step.element))) {
    notes.leaveOpen(
      'token-replaced-early',
      place,
      "Authorization is set before a token check. Check that the caller's token is checked.",
    );
  } else if (attributes['exists-action'] === 'skip') return;
  else if (isComputed)
    notes.leaveOpen(
      'token-may-be-replaced',
      place,
      `Authorization is set by an expression, and may be replaced. ${remedy}`,
    );
  else if (condition)
    notes.leaveOpen(
      'token-may-be-replaced',
      place,
      `Depending on ${condition}, Authorization may be replaced. ${remedy}`,
    );
  else notes.warn('own-token', place, OWN_TOKEN);
}

/** The credential that a statement shows the backend. Any other header or query parameter that it sets is listed. */
function credentialsOf(element: Element, origin: Origin | undefined, notes: Notes): Credential[] {
  const { name: statement, attributes, place } = element;
  if (statement === 'authentication-certificate') return [{ in: 'certificate' }];
  if (statement !== 'set-header' && statement !== 'set-query-parameter') return [];
  const topic = {
    kind: 'set-name',
    subject: `The name in ${statement}`,
    remedy: `If it is the backend's key: ${SET_KEY}`,
  };
  const name = notes.plain(attributes.name, place, topic);
  if (name === undefined || isAuthorization(name) || attributes['exists-action'] === 'delete') return [];
  const isHeader = statement === 'set-header';
  const isComputed = elementsAt(element, 'value').some(({ text }) => dependencyOf(text) === AN_EXPRESSION);
  // A token or a signature that is computed for each call is no key.
  const isNamedAsKey = namesKey(name) && (/(key|code)$/i.test(name) || !isComputed);
  if (isNamedAsKey && !origin) return [{ in: isHeader ? 'header' : 'query', name }];

  const sets = `The gateway sets the ${isHeader ? 'header' : 'query parameter'} "${name}"`;
  if (isNamedAsKey) {
    const notice = `${sets} from the caller's own request, so it is not taken for the backend's key.`;
    notes.leaveOpen('value-from-caller', place, `${notice} Check what the backend does with it.`);
  } else if (!isHeader) {
    notes.leaveOpen('query-parameter-set', place, `${sets}. Add it to backendPath if it is needed.`);
  } else if (!HARMLESS_HEADER.test(name)) {
    notes.leaveOpen('header-set', place, `${sets}, which direct calls lack. ${topic.remedy}`);
  }
  return [];
}

/** The header in which a statement tells the backend something from the caller's token, if it does. */
function identityHeaderOf(
  element: Element,
  origin: Origin | undefined,
  earlier: Step[],
  notes: Notes,
): string | undefined {
  const { attributes, place } = element;
  const name = headerOf(element);
  if (origin !== 'token' || !name || isAuthorization(name) || attributes['exists-action'] === 'delete')
    return undefined;
  const keepsGiven = (statement: Element): boolean =>
    /^(skip|append)$/.test(statement.attributes['exists-action'] ?? '');
  const isCleared = earlier.some(
    (step) =>
      !step.condition && headerOf(step.element)?.toLowerCase() === name.toLowerCase() && !keepsGiven(step.element),
  );
  const sets = `The gateway sets the header "${name}" from the token`;
  if (keepsGiven(element) && !isCleared) {
    notes.warn('identity-header-kept', place, `${sets}, but keeps a caller's own. Use exists-action="override".`);
  } else {
    const effect = 'It is in gateway.identityHeaders, so that claimed-identity tries it. Direct calls lack it';
    notes.leaveOpen('identity-header', place, `${sets}. ${effect}: check that the backend answers without it.`);
  }
  return name;
}

function headerOf({ name, attributes }: Element): string | undefined {
  return name === 'set-header' ? headerName.safeParse(attributes.name?.trim()).data : undefined;
}

function rewrittenBy({ attributes, place }: Element, { operation }: PolicyChain, notes: Notes): Forwarding {
  const [start = '', query = ''] = (attributes.template ?? '').trim().split(/\?(.*)/s);
  const credentials: Credential[] = [];
  const pairs = query.split('&').filter((pair) => {
    const [name = '', value = ''] = pair.split(/=(.*)/s);
    if (/^\{[^{}]+\}$/.test(value)) return true;
    if (namesKey(name)) credentials.push({ in: 'query', name });
    else if (/[\w+/=%-]{24}/.test(value) && !dependencyOf(value)) {
      notes.leaveOpen(
        'key-in-backend-path',
        place,
        `"${name}" may hold a key, so it is left out of backendPath. Add it if it does not.`,
      );
    } else return pair !== '';
    return false;
  });
  const template = notes.plain([start, pairs.join('&')].filter(Boolean).join('?'), place, PATH);
  if (template === undefined) return { path: null, credentials };

  const inPath = [...operation.path.matchAll(/\{([^{}]+)\}/g)].map(([, name]) => name);
  const known = [...inPath, ...operation.parameters.filter((one) => one.in === 'query').map(({ name }) => name)];
  let unknown: string | undefined;
  // API Management ignores the case of these names, and marks a wildcard with a star.
  const path = template.replace(/^\/?/, '/').replace(/\{\*?([^{}]+)\}/g, (_, name: string) => {
    const match = known.includes(name) ? name : known.find((own) => own?.toLowerCase() === name.toLowerCase());
    if (match === undefined) unknown = name;
    return `{${match}}`;
  });
  if (unknown === undefined) return { path, credentials };
  notes.leaveOpen('unknown-parameter', place, `The description has no parameter "${unknown}". ${SET_PATH}`, operation);
  return { path: null, credentials };
}

function isAuthorization(header: string): boolean {
  return header.toLowerCase() === 'authorization';
}
