import { besideConfig, descriptionSource, loadConfig } from '../config/load.ts';
import type { Config } from '../config/schema.ts';
import type { Document } from '../description/api.ts';
import { loadDescription } from '../description/load.ts';
import { locator } from '../description/locate.ts';
import { GatefiveError } from '../errors.ts';
import type { LintOptions } from '../options.ts';
import { didYouMean } from '../text/nearest.ts';
import { designOf } from './design.ts';
import type { LintFinding } from './finding.ts';
import { fingerprintOf } from './fingerprint.ts';
import type { Rule } from './rule.ts';
import { RULES } from './rules.ts';

interface Review {
  /** All of them, whatever the baseline accepts. */
  findings: LintFinding[];
  /** The files that have findings. */
  documents: Document[];
  /** What the loader passed over. */
  warnings: string[];
  /** The baseline's path. */
  baseline?: string;
}

/** `loaded` stands in for the file that `options.config` names. */
export async function review(options: LintOptions, loaded?: Config): Promise<Review> {
  const config = loaded ?? (await loadConfig(options.config));
  const rules = gradedRules(config);
  const api = await loadDescription(options.description ?? descriptionSource(undefined, config), options);
  const design = designOf(api, config);
  const locators = new Map<Document, ReturnType<typeof locator>>();
  // What is written once is reported once, however many operations or YAML aliases lead to it.
  const findings = new Map<string, LintFinding>();
  for (const { id, severity, check } of rules) {
    for (const breach of await check(design)) {
      const { message, at } = breach;
      const locate = locators.get(at.document) ?? locator(at.document);
      locators.set(at.document, locate);
      const place = { file: at.document.file, ...locate(at.pointer) };
      const key = [id, place.file, place.line, place.column, breach.name].join(' ');
      if (findings.has(key)) continue;
      const fingerprint = fingerprintOf(breach, api.root);
      findings.set(key, { rule: id, severity, message, pointer: at.pointer, ...place, fingerprint });
    }
  }
  const fileOrder = (a: string, b: string): number => (a === api.root.file || (b !== api.root.file && a < b) ? -1 : 1);
  return {
    findings: [...findings.values()].sort((a, b) =>
      a.file === b.file ? a.line - b.line || a.column - b.column : fileOrder(a.file, b.file),
    ),
    documents: [...locators.keys()],
    warnings: api.warnings,
    baseline: options.baseline ?? (config.lint?.baseline && besideConfig(config, config.lint.baseline)),
  };
}

/** The rules that the config leaves on, with the severities that it gives them. */
function gradedRules(config: Config): Rule[] {
  const grades = config.lint?.rules ?? {};
  const ids = RULES.map(({ id }) => id);
  const unknown = Object.keys(grades).find((id) => !ids.includes(id));
  if (unknown !== undefined) {
    throw new GatefiveError('config', `unknown rule "${unknown}"`, {
      file: config.file,
      place: 'lint.rules',
      remedy: `${didYouMean(unknown, ids)}The rules are ${ids.join(', ')}.`,
    });
  }
  return RULES.flatMap((rule) => {
    const severity = grades[rule.id] ?? rule.severity;
    return severity === 'off' ? [] : [{ ...rule, severity }];
  });
}
