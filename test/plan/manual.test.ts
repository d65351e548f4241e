import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FAULTS } from '../../src/mock/faults.ts';
import { catalogue } from '../../src/plan/catalogue.ts';
import { ROOT } from '../support/files.ts';

const page = (name) => readFileSync(join(ROOT, 'docs', name), 'utf8');

test('the scenarios page lists the catalogue, in its order', () => {
  const rows = page('scenarios.md')
    .split('\n')
    .filter((line) => line.includes('| CWE-'))
    .map((line) =>
      line
        .split('|')
        .slice(1, -1)
        .map((cell) => cell.trim()),
    );
  expect(rows).toEqual(
    catalogue({ roles: { matrix: ['<Role>'] } }).map(({ id, caller, expect: statuses, consequence, owasp, cwe }) => [
      `\`${id}\``,
      expect.stringMatching(new RegExp(`^${caller.target}: `, 'i')),
      expect.stringMatching(`^${Array.isArray(statuses) ? statuses.join(' or ') : '2xx'}($|[,;])`),
      consequence,
      owasp,
      cwe,
    ]),
  );
});

test('the manual names every fault of the mock', () => {
  const text = page('scenarios.md') + page('verdicts.md');
  expect(Object.keys(FAULTS).filter((fault) => !text.includes(`\`${fault}\``))).toEqual([]);
});
