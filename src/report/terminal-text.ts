import { styleText } from 'node:util';
import wrapAnsi from 'wrap-ansi';
import type { Conclusion } from '../result/summary.ts';
import type { Mark } from './mark.ts';
import { oneLine } from './wording.ts';

export const WIDTH = 80;

type Style = Mark | 'faint' | 'heading';

const STYLES: Record<Style, Parameters<typeof styleText>[0]> = {
  pass: 'green',
  unconfirmed: 'cyan',
  fail: ['bold', 'red'],
  inconclusive: ['bold', 'yellow'],
  skipped: 'dim',
  faint: 'dim',
  heading: 'bold',
};

export const COLOURS: Record<Conclusion, Style> = {
  held: 'pass',
  failed: 'fail',
  unproven: 'inconclusive',
  interrupted: 'inconclusive',
};

export type Paint = (style: Style, text: string) => string;

/** The caller decides on colour, since it knows where the text goes. */
export function painter(colour: boolean): Paint {
  return (style, text) => (colour ? styleText(STYLES[style], text, { validateStream: false }) : text);
}

/** Untrusted text as lines of at most `room` columns, broken between words where it can be. */
export function wrapped(text: string, room: number): string[] {
  return wrapAnsi(oneLine(text), room, { hard: true }).split('\n');
}

/** Wrapped text after a lead that takes `indent` columns. */
export function hanging(lead: string, indent: number, text: string): string[] {
  return wrapped(text, WIDTH - indent).map((line, index) => (index === 0 ? lead : ' '.repeat(indent)) + line);
}
