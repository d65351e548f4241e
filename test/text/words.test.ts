import { expect, test } from 'vitest';
import { wordsOf } from '../../src/text/words.ts';

test.each([
  ['user_id', 'user id'],
  ['page[size]', 'page size'],
  ['HTTPServer', 'http server'],
  ['userIDs', 'user ids'],
  ['listURLsByOwner', 'list urls by owner'],
  ['oauth2Client', 'oauth2 client'],
  ['größeÄndern', 'größe ändern'],
  ['--', ''],
])('the words of %s are "%s"', (name, words) => {
  expect(wordsOf(name).join(' ')).toBe(words);
});
