import { createHash } from 'node:crypto';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isWebAddress } from '../text/http.ts';
import { printable } from '../text/printable.ts';
import { jsonWithList } from './pieces.ts';

type Level = 'error' | 'warning' | 'note';

export interface SarifRule {
  id: string;
  title: string;
  description: string;
  /** How to fix it. */
  help: string;
  level: Level;
  tags?: string[];
  /** From 0 to 10. GitHub ranks security alerts by it. */
  severity?: number;
}

export interface SarifResult {
  rule: string;
  level: Level;
  message: string;
  /** A path or a URL. */
  file: string;
  line?: number;
  column?: number;
  /** What makes this the same result in the next run, with its rule. No line number belongs in it. */
  identity: string;
}

export interface SarifNotification {
  level: Level;
  message: string;
}

interface SarifRun {
  toolVersion: string;
  /** Keeps the uploads of one commit apart, such as `gatefive/lint`. */
  category: string;
  rules: SarifRule[];
  results: SarifResult[];
  /** What is known of the run as a whole. */
  notifications?: SarifNotification[];
  /** False if part of the work was not done. */
  complete?: boolean;
  properties?: object;
}

/** GitHub keeps no more than this of a run. */
const MOST_RESULTS = 5000;
const LEVELS: Level[] = ['error', 'warning', 'note'];

/** A SARIF 2.1.0 log of one run, in pieces. */
export function sarifLog(run: SarifRun): Iterable<string> {
  const { toolVersion, category, rules, complete = true, properties } = run;
  const notifications = [...(run.notifications ?? [])];
  let { results } = run;
  if (results.length > MOST_RESULTS) {
    const message = `Only ${MOST_RESULTS} of ${results.length} results are listed, errors first.`;
    notifications.push({ level: 'warning', message });
    results = results.toSorted((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level));
  }
  const invocation = {
    executionSuccessful: complete,
    toolExecutionNotifications: notifications.map(({ level, message }) => ({ level, message: messageOf(message) })),
  };
  return jsonWithList(
    (list) => ({
      $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
      version: '2.1.0',
      runs: [
        {
          tool: { driver: { name: 'gatefive', semanticVersion: toolVersion, rules: rules.map(descriptorOf) } },
          automationDetails: { id: `${category}/` },
          invocations: [invocation],
          properties,
          results: list,
        },
      ],
    }),
    entriesOf(results.slice(0, MOST_RESULTS), rules),
  );
}

function descriptorOf({ id, title, description, help, level, tags, severity }: SarifRule): object {
  return {
    id,
    shortDescription: { text: printable(title) },
    fullDescription: { text: printable(description) },
    help: { text: printable(help) },
    defaultConfiguration: { level },
    properties: { tags, 'security-severity': severity?.toFixed(1) },
  };
}

function* entriesOf(results: SarifResult[], rules: SarifRule[]): Iterable<object> {
  const indexes = new Map(rules.map(({ id }, index) => [id, index]));
  for (const { rule, level, message, file, line = 1, column, identity } of results) {
    const fingerprint = createHash('sha256').update(`${rule}\n${identity}`).digest('hex').slice(0, 32);
    const region = { startLine: line, startColumn: column };
    yield {
      ruleId: rule,
      ruleIndex: indexes.get(rule),
      level,
      message: messageOf(message),
      locations: [{ physicalLocation: { artifactLocation: { uri: uriOf(file) }, region } }],
      // GitHub works out `primaryLocationLineHash` itself, and warns of any other value under that key.
      partialFingerprints: { 'gatefive/v1': fingerprint },
    };
  }
}

/** In a SARIF message, `[text](target)` is a link and `{0}` is a placeholder. */
function messageOf(text: string): { text: string } {
  return {
    text: printable(text)
      .replaceAll('](', '] (')
      .replace(/\{\d+\}/g, '{$&}'),
  };
}

/** Relative to the working directory where the file is inside it, since that is how a repository knows it. */
function uriOf(file: string): string {
  // GitHub refuses a whole upload for one address that is not a file's.
  if (isWebAddress(file) && URL.canParse(file)) {
    const { hostname, pathname } = new URL(file);
    return encodePath(`${hostname}${pathname}`.split('/'));
  }
  const path = relative('.', file);
  const outside = isAbsolute(path) || path.split(sep)[0] === '..';
  return outside && isAbsolute(file) ? pathToFileURL(resolve(file)).href : encodePath(path.split(sep));
}

function encodePath(segments: string[]): string {
  return segments.map((segment) => encodeURIComponent(Buffer.from(segment).toString())).join('/');
}
