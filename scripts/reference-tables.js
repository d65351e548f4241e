// The tables of docs/reference/, made from the definitions in src/. A page asks for one with a pair of comments:
// <!-- generated: NAME --> and <!-- end -->. The text round them is written by hand.
import { COMMANDS } from '../src/cli/program.ts';
import { configJsonSchema } from '../src/config/json-schema.ts';
import { VENDORS } from '../src/engine/answers/vendors/vendors.ts';
import { IDENTITY_VARIABLES } from '../src/engine/identity/grants.ts';
import { expectedText, usualExpectation } from '../src/engine/scenarios/scenario.ts';
import { RULES } from '../src/lint/rules.ts';
import { FAULTS } from '../src/mock/faults.ts';
import { catalogue } from '../src/plan/catalogue.ts';
import { COMMON_VARIABLES, OPTIONAL_VARIABLES } from '../src/postman/variables.ts';
import { RUN_VARIABLES } from '../src/run/variables.ts';

const code = (name) => `\`${name.replaceAll('|', '\\|')}\``;
const prose = (text = '') => text.replace(/[|*<]/g, '\\$&');
const sentence = (text) => `${prose(text[0].toUpperCase() + text.slice(1))}.`;

function table(headings, rows) {
  return [headings, headings.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function commandSection({ name, summary, operands, flags }) {
  const rows = Object.entries(flags).map(([flag, { describe, type, choices, default: usual }]) => [
    code(`--${flag}${type === 'boolean' ? '' : ` ${choices?.join('|') ?? 'VALUE'}`}`),
    sentence(usual === undefined ? describe : `${describe} (default: ${usual})`),
  ]);
  const operand = operands ? ` ${code(operands.usage)}: ${prose(operands.meaning)}.` : '';
  return `### ${name}\n\n${sentence(summary)}${operand}\n\n${table(['Flag', 'Meaning'], rows)}`;
}

/** A row for each key of a JSON Schema, at any depth. A map's own keys are written `<name>`, and a list's entries `[]`. */
function keyRows(schema, path = '') {
  const { properties = {}, additionalProperties: entry, items } = schema;
  return [
    ...Object.entries(properties).flatMap(([name, inner]) => {
      const key = path ? `${path}.${name}` : name;
      return [[code(key), typeOf(inner), prose(inner.description)], ...keyRows(inner, key)];
    }),
    ...(entry ? keyRows(entry, `${path}.<name>`) : []),
    ...(items ? keyRows(items, `${path}[]`) : []),
  ];
}

function typeOf({ type = 'any', enum: choices, anyOf }) {
  const words = { string: 'text', integer: 'number', array: 'list', object: 'map' };
  return choices?.map(code).join(', ') ?? anyOf?.map(typeOf).join(' or ') ?? words[type] ?? type;
}

/** The engine has only the names, since all of its text goes into every collection. */
const IDENTITY_MEANINGS = {
  token: 'A ready token. It beats the rest.',
  client_id: 'Its client at the issuer.',
  client_secret: "That client's secret.",
  client_assertion: 'In place of a secret: a federated assertion or, in `run` only, `github` or `azure-devops`.',
  client_certificate: "In place of a secret, in `run` only: a certificate, as PEM text or a PEM file's path.",
  client_certificate_key: 'Its private key, unless that stands in the same text.',
  client_certificate_passphrase: 'The passphrase of an encrypted key.',
  service_connection: 'Its own `service_connection`.',
  token_url: 'Its own `token_url`, as for a user of another tenant.',
  scope: 'Its own scope, in place of `token_scope`.',
  token_parameters: 'Form-encoded fields that add to `token_parameters`, or replace those of the same name.',
  username: "Its user. With a client it uses the password grant, and without one the config's `login`.",
  password: "That user's password.",
  refresh_token: 'A refresh token of its client.',
};

function identityRow(name) {
  if (!IDENTITY_MEANINGS[name]) throw new Error(`IDENTITY_MEANINGS lacks "${name}".`);
  return [code(`<identity>_${name}`), IDENTITY_MEANINGS[name]];
}

const variableTable = (variables) =>
  table(
    ['Variable', 'Meaning'],
    variables.map(({ name, meaning }) => [code(name), prose(meaning)]),
  );

/** One role stands for all. These two operations show both answers of a scenario whose answer varies. */
const ROLE = 'Users.Read.All';
const OPERATIONS = [{ roles: [['another']] }, { roles: [[ROLE]], documents422: true }];
const scenarios = () => catalogue({ roles: { matrix: [ROLE] } });

function scenarioRow(scenario) {
  const { id, proves, needs, caller } = scenario;
  const answers = OPERATIONS.map((one) => expectedText(scenario, usualExpectation(scenario, one), one, false));
  return [code(id), prose(proves), caller.target, [...new Set(answers)].join('; for some operations '), prose(needs)];
}

const scenarioTable = (list) =>
  table(['Scenario', 'Proves', 'Sent to', 'Expects', 'Also needs'], list.map(scenarioRow));

function vendorRow([name, { title, keyHeaders, statuses }]) {
  const answers = Object.entries(statuses).map(([id, list]) => [list.join(' or '), code(id)]);
  const others = [...new Set(answers.map(([text]) => text))].map((text) => {
    const ids = answers.filter(([other]) => other === text).map(([, id]) => id);
    return `${text} for ${ids.join(', ')}.`;
  });
  return [code(name), title, keyHeaders.map(code).join(', ') || 'None', others.join(' ') || 'None'];
}

export const TABLES = {
  commands: () => COMMANDS.map(commandSection).join('\n\n'),
  config: () => table(['Key', 'Value', 'Meaning'], keyRows(configJsonSchema())),
  variables: () => variableTable([...COMMON_VARIABLES, ...OPTIONAL_VARIABLES]),
  'run-variables': () => variableTable(RUN_VARIABLES),
  'identity-variables': () => table(['Variable', 'Meaning'], IDENTITY_VARIABLES.map(identityRow)),
  'five-scenarios': () => scenarioTable(scenarios().filter(({ mandated }) => mandated)),
  'extended-scenarios': () => scenarioTable(scenarios().filter(({ mandated }) => !mandated)),
  consequences: () =>
    table(
      ['Scenario', 'Name in the collection', 'A failure means', 'OWASP API Top 10', 'CWE'],
      scenarios().map(({ id, title, consequence, owasp, cwe }) => [code(id), title, prose(consequence), owasp, cwe]),
    ),
  vendors: () => table(['`vendor`', 'Product', 'Key header', 'Other statuses'], Object.entries(VENDORS).map(vendorRow)),
  faults: () =>
    table(
      ['Fault', 'Effect'],
      Object.entries(FAULTS).map(([name, effect]) => [code(name), prose(effect)]),
    ),
  'lint-rules': () =>
    table(
      ['Rule', 'Severity', 'What it asks'],
      RULES.map(({ id, severity, summary }) => [`[${id}](#${id})`, severity, prose(summary)]),
    ),
};

export function withCurrentTables(page) {
  return page.replace(/(<!-- generated: (\S+) -->).*?(<!-- end -->)/gs, (_, start, name, end) =>
    [start, TABLES[name](), end].join('\n\n'),
  );
}
