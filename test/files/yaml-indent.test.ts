import fc from 'fast-check';
import { dump, load } from 'js-yaml';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { indentContinuations } from '../../src/files/yaml-indent.ts';

const PIECES = [...' :#-\n\t\'"\\[]{},|>?é', ': ', ' #', '- ', '\n\n', '  ', '007', '1.5', 'true', 'null', '~', '---'];
const piece = fc.oneof(fc.constantFrom(...PIECES), fc.constantFrom('word', 'two words ', '/a/{b}'));
const text = fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join(''));
const key = fc.oneof(
  fc.constantFrom('a', 'b', '200', '$ref', '/a/{b}:c'),
  text.map((name) => name.replaceAll('\n', '')),
);
const { map } = fc.letrec((tie) => ({
  map: fc.dictionary(key, tie('value'), { minKeys: 1, maxKeys: 4, noNullPrototype: true }),
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(text, text, fc.integer(), fc.constantFrom(null, true)),
    fc.array(tie('value'), { maxLength: 3 }),
    tie('map'),
  ),
}));
const written = fc
  .tuple(map, fc.boolean(), fc.boolean(), fc.constantFrom(20, 80))
  .map(([data, other, flush, lineWidth]) =>
    other
      ? stringify(data, { indentSeq: !flush, lineWidth, minContentWidth: 5 })
      : dump(data, { seqNoIndent: flush, lineWidth }),
  );
const RUNS = { seed: 1, numRuns: 1000 };

test('indenting continuation lines changes no value', () => {
  fc.assert(
    fc.property(written, (yaml) => {
      expect(load(indentContinuations(yaml).text)).toEqual(load(yaml));
    }),
    RUNS,
  );
});
