import type { Operation } from '../../description/api.ts';
import { listed } from '../../text/counting.ts';

export const AN_EXPRESSION = 'an expression';

/** The marks of what Terraform, a shell, ARM or a pipeline's token replacer fills in, or a person is meant to. */
const PLACEHOLDER = /[$%#]\{|\$\(|\{[#%]|__\w+__|\$(env:|[A-Z_]{2})|%[A-Z_]{3,}%|@@\w+@@|<[\w .-]+>|^\s*\[.*\]\s*$/;

/** Why a value is known only to the gateway, or undefined if it is plain text. */
export function dependencyOf(value: string): string | undefined {
  if (/^\s*@[({]/.test(value)) return AN_EXPRESSION;
  if (PLACEHOLDER.test(value)) return 'a placeholder';
  if (!value.includes('{{')) return undefined;
  const name = /\{\{([\w.-]+)\}\}/.exec(value)?.[1];
  return name ? `the named value "${name}"` : 'a named value';
}

/** Remarks, each made once however many operations it is about. */
class Remarks {
  readonly #operations = new Map<string, Set<string>>();

  add(place: string, text: string, operation?: Operation): void {
    const remark = `${place}: ${text}`;
    const names = this.#operations.get(remark) ?? new Set();
    this.#operations.set(remark, operation ? names.add(operation.name) : names);
  }

  list(): string[] {
    return [...this.#operations].map(([remark, names]) => {
      return names.size > 0 ? `${remark} (${listed([...names], 3)})` : remark;
    });
  }
}

/** What the user must hear about the policies. */
export class Notes {
  /** Where a policy breaks the rules, or will keep a scenario from passing. */
  readonly warnings = new Remarks();
  /** What the files do not settle. */
  readonly unsettled = new Remarks();

  /** The value if it is plain text. Otherwise it is listed, with the remedy. */
  plain(value: string | undefined, place: string, subject: string, remedy: string): string | undefined {
    const dependency = dependencyOf(value ?? '');
    if (!dependency) return value?.trim() || undefined;
    this.unsettled.add(place, `${subject} depends on ${dependency}. ${remedy}`);
    return undefined;
  }
}
