import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseData } from '../../src/files/parse.ts';
import { commented, entryText } from '../../src/init/commented-yaml.ts';

const read = (text) => parseData(text, 'config.yaml', 'config');

const PIECES = [
  'no',
  '1e3',
  '0o7',
  '1_000',
  '2027-03-31',
  '<<',
  '~',
  ': ',
  ' #',
  '- ',
  '*',
  '&',
  '[',
  ',',
  '"',
  "'",
  ' ',
];
const ODD = ['\\', '\n', '\r', '\t', '\u001b', '\u007f', '\u0085', '\u2028', '\u202e', '\ufeff', '\uffff', '😀', '---'];
const text = fc.array(fc.constantFrom(...PIECES, ...ODD), { maxLength: 4 }).map((pieces) => pieces.join(''));

test('any text is read back as it was, as a setting and as a proposal that is switched on', () => {
  fc.assert(
    fc.property(text, text, (key, value) => {
      const values = { [key]: value, list: [value, key] };
      for (const own of [undefined, { set: value }]) {
        const written = entryText('section', own, { values, reasons: { [key]: 'a reason' } });
        expect(written).not.toMatch(/(?!\n)[\p{Cc}\u2028\u202e]/u);
        expect(read(`${commented([value])}name: a\n${written}`)).toEqual({ name: 'a', section: own });
        expect(read(written.replace(/^( *)# /gm, '$1'))).toEqual({ section: { ...own, ...values } });
      }
    }),
    { seed: 5, numRuns: 400 },
  );
});

test('a key that is set is not proposed', () => {
  expect(entryText('a', { b: 1 }, { values: { b: 2, c: 3 } })).toBe('a:\n  b: 1\n  # c: 3\n');
});
