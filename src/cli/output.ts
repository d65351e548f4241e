import { printable } from '../text/printable.ts';

export function say(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

export function complain(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export function warn(warning: string): void {
  complain(`warning: ${warning}`);
}

export function warnAll(warnings: string[]): void {
  for (const warning of warnings) warn(warning);
}

export function hasColour(): boolean {
  return process.stdout.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
}
