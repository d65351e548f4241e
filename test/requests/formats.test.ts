import { expect, test } from 'vitest';
import { formatTexts, hasFormat } from '../../src/requests/schema/formats.ts';

test.each([
  ['date', ['2024-02-29'], ['2023-02-29', '2024-2-1']],
  ['time', ['09:30:00Z', '09:30:00.5-05:00'], ['09:30:00', '09:30:00+0100', '09:30:00+01', '23:59:60Z']],
  ['date-time', ['2024-01-31T09:30:00+01:00'], ['2024-01-31 09:30:00Z', '2024-01-31T09:30:00+0100', '2024-01-31']],
  ['duration', ['PT5M'], ['P', '5 min']],
  ['email', ['a.b+c@example.com'], ['a@localhost', 'a..b@example.com']],
  ['hostname', ['example.com'], ['example.com.', 'a_b']],
  ['url', ['http://localhost:8080/a?b#c', 'urn:a:b'], ['example.com', 'https://example.com/{id}']],
  ['uri-reference', ['../a'], ['a b', '"a"']],
  ['guid', ['3FA85F64-5717-4562-B3FC-2C963F66AFA6'], ['urn:uuid:3fa85f64-5717-4562-b3fc-2c963f66afa6']],
  ['byte', ['YQ==', ''], ['YQ', 'not base64\n']],
  ['json-pointer', ['', '/a~1b'], ['a']],
  ['regex', ['^a+$'], ['(']],
])('%s takes %j and the values that are made for it, but not %j', (format, good, bad) => {
  const made = [...formatTexts(format, 40, 3)];
  expect([...good, ...made, ...bad].filter((text) => !hasFormat(format, text))).toEqual(bad);
});

test.each([
  ['byte', 'YWFh'.repeat(4e6)],
  ['uri', `data:image/png;base64,${'YWFh'.repeat(4e6)}`],
])('an example of many megabytes does not break the check of %s', (format, text) => {
  expect(hasFormat(format, text)).toBe(true);
});
