import type { Host } from '../host.ts';
import type {
  ApiMetadata,
  CheckMetadata,
  Endpoint,
  OperationMetadata,
  Resource,
  ScenarioSpec,
  Target,
} from '../metadata.ts';
import { excuseOf } from '../selection.ts';
import type { Settings } from '../settings.ts';
import { routeOf } from './compose.ts';
import { type Form, formsOf, hasHarmlessForm, partsOf } from './forms.ts';
import { needsToken, VALID } from './tokens.ts';
import { fillPath, gatewayRoot, searchOf } from './url.ts';

// What a check would send, without sending anything. A variable that is not set stays as `{{name}}`.

export interface Preview {
  method: string;
  url: string;
  identity: string;
  /** The form of a write, or why the request is not sent. */
  note?: string;
  /** Every other address that it may write to, with the reason. */
  alsoWrites: string[];
}

type PreviewHost = Pick<Host, 'variable' | 'defines' | 'environments' | 'now'>;

const NOTES: Record<Form, string | undefined> = {
  read: undefined,
  harmless: 'harmless form',
  'well-formed': 'invalid body',
  'refusal-only': 'changes data if the check is broken',
  own: 'own resource',
  valid: 'real write',
};

export function previewCheck(
  host: PreviewHost,
  settings: Settings,
  api: ApiMetadata,
  operation: OperationMetadata,
  check: CheckMetadata,
): Preview {
  const spec = api.specs[check.scenario] as ScenarioSpec;
  const needsOwnRecord = spec.confirm === 'record-withheld' || spec.confirm === 'field-ignored';
  const [form, fallback] = formsOf(operation, spec, settings.writes).filter(
    (one) => !needsOwnRecord || one === 'own' || one === 'read',
  );
  const names = (operation.parameters ?? []).map(({ name, value, configured, resource }) =>
    configured && !resource?.create ? value : `{${name}}`,
  );
  const urlOf = (one: Form, target = spec.target): string => {
    const parts = partsOf(operation, one);
    const { path, query } = routeOf(operation, target, one === 'own' ? { ...parts, values: names } : parts);
    return shown(host, rootOf(host, target, operation.basePath) + path + searchOf(query));
  };
  const excuse = excuseOf(check, host.environments, host.now());
  const unsent = excuse
    ? check.excused === excuse
      ? 'excused by the config'
      : 'waived'
    : !form && (needsOwnRecord ? 'no record of its own' : 'no harmless form');
  const hasToken = spec.token && (needsToken(operation) || spec.target === 'backend');
  const preview = {
    method: operation.method,
    url: urlOf(form ?? 'valid'),
    identity: hasToken ? (spec.token?.identity ?? VALID) : 'none',
    note: unsent ? `not sent: ${unsent}` : NOTES[form as Form],
    alsoWrites: [],
  };
  if (unsent || settings.writes === 'none') return preview;

  const resources = [
    ...(operation.parameters ?? []).map(({ resource }) => resource),
    operation.write?.creates,
    operation.lists,
  ];
  const controlForms = [form, fallback, hasHarmlessForm(operation) && 'harmless'].filter(
    (one): one is Form => !!one && one !== 'read',
  );
  const targets: Target[] = host.variable('backend_url') ? ['gateway', 'backend'] : ['gateway'];
  const alsoWrites = [
    ...(fallback === 'valid'
      ? [`${operation.method} ${urlOf(fallback)} (real write, if no own resource can be created)`]
      : []),
    ...controlForms.flatMap((one) => targets.map((target) => `${operation.method} ${urlOf(one, target)} (a control)`)),
    ...(form === 'own' || form === 'read' ? dataWrites(host, resources, names, operation) : []),
  ];
  return { ...preview, alsoWrites };
}

function dataWrites(
  host: PreviewHost,
  resources: (Resource | undefined)[],
  names: string[],
  { own }: Endpoint,
): string[] {
  const line = ({ method, basePath, path }: Endpoint): string =>
    `${method} ${shown(host, rootOf(host, 'gateway', basePath) + fillPath(path, [...names, '{id}']))} (test data)`;
  const referred = (own?.references ?? []).flatMap(({ resource }) =>
    resource.create ? dataWrites(host, [resource], [], resource.create) : [],
  );
  const direct = resources.flatMap((resource) => {
    const { create, update, remove, trial } = resource ?? {};
    const tried = remove && trial && { ...remove, path: trial.remove };
    const calls = [create, update, remove, tried].flatMap((endpoint) => (endpoint ? line(endpoint) : []));
    return create ? [...calls, ...dataWrites(host, [], [], create)] : calls;
  });
  return [...direct, ...referred];
}

function rootOf(host: PreviewHost, target: ScenarioSpec['target'], basePath: string): string {
  const address = (name: string): string => host.variable(name)?.replace(/\/+$/, '') ?? `{{${name}}}`;
  if (target === 'backend') return address('backend_url');
  return gatewayRoot(address('base_url'), host.defines('base_path') ? (host.variable('base_path') ?? '') : basePath);
}

function shown({ variable }: PreviewHost, url: string): string {
  return url.replace(/\{\{([^{}\s]+)\}\}/g, (whole, name: string) => {
    const value = variable(name);
    return value === undefined ? whole : encodeURIComponent(value);
  });
}
