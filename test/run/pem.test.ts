import { createPrivateKey, generateKeyPairSync } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { pemOf } from '../../src/run/pem.ts';

const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
const passphrase = 'the-passphrase';

describe.each([
  { type: 'pkcs8' },
  { type: 'sec1', cipher: 'aes-256-cbc', passphrase },
  { type: 'sec1', cipher: 'des-ede3-cbc', passphrase },
])('a key as %j', (form) => {
  test.each(['\n', '\r\n', ' ', '', '\\n', '\\r\\n'])('is read with %j for its line breaks', (end) => {
    const text = `Bag Attributes\n${privateKey.export({ format: 'pem', ...form })}`.replaceAll('\n', end);
    expect(createPrivateKey({ key: pemOf('key', () => text), passphrase }).equals(privateKey)).toBe(true);
  });
});
