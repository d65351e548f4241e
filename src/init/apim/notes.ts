import type { Operation } from '../../description/api.ts';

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

/** One thing that the user must hear about the policies. */
export interface Notice {
  /** Notices of one kind are shown together. */
  kind: string;
  /** True where a policy breaks the rules, or will keep a scenario from passing. False for what the files leave open. */
  isWarning: boolean;
  place: string;
  text: string;
  /** The operations that it is about, unless that goes without saying. */
  operations: string[];
}

/** A setting that the files may leave to the gateway, and what the user must then do. */
export interface Topic {
  kind: string;
  subject: string;
  remedy: string;
}

/** Collects notices. Each is kept once, however many operations it is about. */
export class Notes {
  readonly #notices = new Map<string, Notice>();

  warn(kind: string, place: string, text: string, operation?: Operation): void {
    this.#add({ kind, isWarning: true, place, text, operations: [] }, operation);
  }

  leaveOpen(kind: string, place: string, text: string, operation?: Operation): void {
    this.#add({ kind, isWarning: false, place, text, operations: [] }, operation);
  }

  /** The value if it is plain text. Otherwise it is left open. */
  plain(value: string | undefined, place: string, { kind, subject, remedy }: Topic): string | undefined {
    const dependency = dependencyOf(value ?? '');
    if (!dependency) return value?.trim() || undefined;
    this.leaveOpen(kind, place, `${subject} depends on ${dependency}. ${remedy}`);
    return undefined;
  }

  list(): Notice[] {
    return [...this.#notices.values()];
  }

  #add(fresh: Notice, operation: Operation | undefined): void {
    const key = `${fresh.place}: ${fresh.text}`;
    const notice = this.#notices.get(key) ?? fresh;
    if (operation && !notice.operations.includes(operation.name)) notice.operations.push(operation.name);
    this.#notices.set(key, notice);
  }
}
