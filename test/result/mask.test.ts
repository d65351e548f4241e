import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Masker } from '../../src/result/mask.ts';

function maskerOf(secrets) {
  const masker = new Masker();
  for (const [name, value] of Object.entries(secrets)) masker.add(name, value);
  return masker;
}

const escaped = (write) => (text) => text.replace(/[^a-z\d]/gi, (character) => write(character.charCodeAt(0)));
const ESCAPINGS = [
  String,
  encodeURIComponent,
  JSON.stringify,
  (text) => new URLSearchParams({ text }).toString(),
  escaped((code) => `&#${code};`),
  escaped((code) => `&#x${code.toString(16).toUpperCase()};`),
  escaped((code) => `\\u${code.toString(16).padStart(4, '0')}`),
];

test('a secret is masked in any text around it, under two layers of escapes or inside base64', () => {
  const secrets = fc.string({ minLength: 16, maxLength: 60 });
  const escaping = fc.constantFrom(...ESCAPINGS);
  const property = fc.property(secrets, fc.string(), fc.string(), escaping, escaping, (key, before, after, a, b) => {
    const masker = maskerOf({ key });
    expect(masker.mask(a(b(before + key + after)))).toContain('[key]');
    expect(masker.mask(a(btoa(before + key + after)))).toContain('[key]');
  });
  fc.assert(property, { seed: 5, numRuns: 500 });
});

test.each([
  'Zm9v&#x2B;YmFy/é==',
  'Zm9v&#0043;YmFy&#47;&#233;&#61&#61',
  'Zm9v&plus;YmFy&sol;&eacute;&equals;&equals;',
  'Zm9v&amp;#x2b;YmFy/é==',
  'Zm9v YmFy/é==',
  'Zm9v%20YmFy%2f%C3%A9%3D%3D',
  'Zm9v\\u0026#43;YmFy\\/\\xe9%3D=',
  'ZM9V+YMFY/É==',
])('%s is masked, and the text around it stays as it was', (echo) => {
  expect(maskerOf({ key: 'Zm9v+YmFy/é==' }).mask(`İ &lt;%20 ${echo}&gt; \\n`)).toBe('İ &lt;%20 [key]&gt; \\n');
});

test('secrets that overlap are both masked', () => {
  expect(maskerOf({ a: 'first-shared', b: 'shared-second' }).mask('(first-shared-second)')).toBe('([a])');
});

test.each([
  [2, 'a … (cut)'],
  [5, 'a [key]… (cut)'],
  [18, 'a [key] b'],
])('a cut after %i characters leaves no part of a secret', (limit, shown) => {
  expect(maskerOf({ key: 'long+secret' }).mask('a long%2Bsecret b', limit)).toBe(shown);
});

test('any JWT is masked, and other text is left alone', () => {
  expect(maskerOf({ key: 'abc' }).mask('abc eyJhbGciOiJub25lIn0.eyJzdWIiOiJhIn0.c2ln.')).toBe('abc [token].');
});
