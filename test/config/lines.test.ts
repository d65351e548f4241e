import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withLine } from '../../src/config/lines.ts';
import { GatefiveError, generate } from '../../src/index.ts';
import { folderWith, USERS_DESCRIPTION } from '../support/files.ts';

const CONFIG = `name: a
checks:
  v1:
    as: valid
  v1.2 / no credit:
    operations:
      - GET /a
      - "!GET /b.json"
    as: reader
`;

test.each([
  ['checks.v1.as', 'wrong', 4],
  ['checks.v1.2 / no credit.as', 'wrong', 9],
  ['checks.v1.2 / no credit.operations', '"GET /b.json" matches nothing', 8],
  ['checks.v1.expect', 'missing', 3],
  ['token', 'missing', undefined],
])('an error at %s that says %s is on line %s', (place, problem, line) => {
  const file = join(folderWith({ 'a.yaml': CONFIG }), 'a.yaml');
  const error = withLine(new GatefiveError('config', problem, { file, place, remedy: 'Correct it.' }));
  expect(error).toMatchObject({ line, place, message: expect.stringContaining(line ? `a.yaml:${line}` : 'a.yaml') });
});

test("in an estate, a default's error is in the estate's file", () => {
  const folder = folderWith({ 'own.yaml': 'checks: { other: {} }', 'all.yaml': CONFIG });
  const error = new GatefiveError('config', 'wrong', { file: join(folder, 'own.yaml'), place: 'checks.v1.as' });
  expect(withLine(error, join(folder, 'all.yaml'))).toMatchObject({ file: join(folder, 'all.yaml'), line: 4 });
});

test.each([
  ['name: a\ngatway: {}', 2],
  ['gateway:\n  vendor: apim\n  keyHedaer: a', 3],
  ['{\r\n  "name": "a",\r\n  "extended": 1\r\n}', 3],
  ['operations:\n  getUser: {}\n  getUsr: {}', 3],
  ['operations:\n  getUser:\n    parameters:\n      id: a\n      idd: a', 5],
  ['waivers:\n  - reason: a\n  - reason: b\n    scenarios:\n      - success\n      - sucess', 6],
])("the library's error for %j is on line %i", async (text, line) => {
  const config = join(folderWith({ 'a.yaml': text }), 'a.yaml');
  await expect(generate({ description: USERS_DESCRIPTION, config })).rejects.toMatchObject({ code: 'config', line });
});
