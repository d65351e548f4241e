import type { Result } from '../result/result.ts';
import { printable } from '../text/printable.ts';

/** The commands that repeat a result: its own request, which shows what went wrong, and then its controls. */
export function commandsOf(result: Result | undefined, indent = ''): string[] {
  return result?.curl ? [pasteable(result.curl, indent), ...controlCommands(result, indent)] : [];
}

export function readsVariables(command: string): boolean {
  return /\$\{?GATEFIVE_/.test(command);
}

/** The commands that repeat a result's controls, each after a comment that says what it is for. */
export function controlCommands({ controls = [] }: Result, indent = ''): string[] {
  return controls.flatMap(({ purpose, response, curl }) => {
    // Not every shell reads # as a comment when it is pasted, so the comment holds nothing that could act.
    const words = `${purpose.replace(/\.$/, '')}. It got ${response?.status ?? 'no answer'}.`.replace(
      /[^\w .,:-]/g,
      '',
    );
    return curl ? [`${indent}# Control: ${words}\n${pasteable(curl, indent)}`] : [];
  });
}

/**
 * A curl command that sends the same bytes after it was shown and copied. Control characters, such as
 * the carriage returns of a multipart body, are left to printf, and quoted lines are not indented.
 */
export function pasteable(curl: string, indent = ''): string {
  const shown = curl.replace(/'[^']*'|\\'|"[^"]*"|\n/g, (part) => {
    if (part === '\n') return `\n${indent}`;
    if (!part.startsWith("'")) return part;
    return part.replace(/[^\n -~]/gu, (character) =>
      printable(character) === character ? character : printf(character),
    );
  });
  return indent + printable(shown);
}

function printf(character: string): string {
  const octal = [...new TextEncoder().encode(character)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`);
  return `'"$(printf '${octal.join('')}')"'`;
}
