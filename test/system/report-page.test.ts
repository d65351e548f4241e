import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { HOSTILE, manyRows, sample, sampleOf, withOwnChecks, written } from '../report/sample.ts';
import { command } from '../support/command.ts';
import { folderWith, USERS_CONFIG } from '../support/files.ts';
import { gatefive } from '../support/processes.ts';

let browser;
beforeAll(async () => {
  const candidates = process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium'));
  browser = await chromium.launch({ executablePath: candidates.find(existsSync) ?? 'chromium' });
});
afterAll(() => browser?.close());

/** The report in a folder, offline. `troubles` gathers errors, alerts and requests for anything else. */
async function open(folder, options = {}) {
  const page = await browser.newPage({ offline: true, ...options });
  onTestFinished(() => page.close());
  const url = pathToFileURL(join(folder, 'report.html')).href;
  const troubles = [];
  for (const event of ['pageerror', 'console', 'dialog'])
    page.on(event, (what) => troubles.push(`${event}: ${what.text?.() ?? what}`));
  page.on('request', (request) => request.url() !== url && troubles.push(request.url()));
  await page.goto(url);
  const rows = () => page.locator('table').first().locator('tbody tr:not([hidden]) th').allTextContents();
  return { page, troubles, rows };
}

test("a demo's report filters, and a cell opens its evidence", async () => {
  const { cwd } = await gatefive(['demo', '--extended', '--fault', 'backend-no-role-check:deleteUser']);
  const { page, troubles, rows } = await open(join(cwd, 'out/reports/users/demo'));
  expect(await rows()).toHaveLength(5);
  expect(await page.getByRole('table', { name: 'Operations by roles' }).locator('button').count()).toBe(15);

  await page.getByRole('button', { name: '3 failed' }).click();
  expect(await rows()).toEqual(['DELETE /users/v2/{id}']);
  await page.getByRole('button', { name: 'fail, 204' }).first().click();
  const detail = await page.getByRole('dialog').innerText();
  for (const phrase of ['pentest-only', 'Bearer [pentest_token]', '204 No Content', '$GATEFIVE_PENTEST_TOKEN'])
    expect(detail).toContain(phrase);
  await page.getByRole('button', { name: 'Close' }).click();

  await page.getByRole('button', { name: '3 failed' }).click();
  await page.getByLabel('Filter by text').fill('{ID} get');
  expect(await rows()).toEqual(['GET /users/v2/{id}']);
  await page.getByRole('button', { name: 'pass, 403' }).first().click();
  expect(await page.getByRole('dialog').innerText()).toContain('Control: ');
  expect(troubles).toEqual([]);
});

test('the keyboard alone moves through the shown cells, opens one and comes back', async () => {
  const { page } = await open(written(sample({ 'GET /a': 'PPPPP', 'GET /b': 'PPPPP', 'GET /c': 'P-FPP' })).folder);
  await page.getByLabel('Filter by tag').selectOption('even');
  await page.getByLabel('Filter by text').focus();
  for (const key of ['Tab', 'ArrowDown', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
  expect(await page.getByRole('dialog', { name: 'GET /c' }).innerText()).toContain('The backend accepted it.');
  await page.keyboard.press('Escape');
  expect(await page.locator(':focus').getAttribute('aria-label')).toBe('fail, 200');
  await page.keyboard.press('Tab');
  expect(await page.locator('table :focus').count()).toBe(0);
});

test('markup in a description or a response stays text', async () => {
  const { page, troubles, rows } = await open(written(sampleOf(HOSTILE)).folder);
  await page.getByLabel('Filter by tag').selectOption({ index: 1 });
  expect(await page.locator('.finding .fields').first().innerText()).toContain('<img src=x');
  expect(await rows()).toEqual([expect.stringContaining('</script><img src=x')]);
  await page.locator('td .fail').click();
  expect(await page.locator('dialog pre').nth(1).innerText()).toMatch(/<img src=x.*\\u001b\[2J/);
  expect(await page.locator('img').count()).toBe(0);
  expect(troubles).toEqual([]);
});

test('6,000 cells filter by verdict and tag together, and all of them print', async () => {
  const report = sample(manyRows(1200, (index) => (index % 3 ? 'PPPPP' : 'PPFPU')));
  const { page, rows } = await open(written(report).folder);
  await page.locator('[data-verdict=unconfirmed]').click();
  await page.getByLabel('Filter by tag').selectOption('odd');
  expect(await rows()).toHaveLength(200);
  expect(await page.locator('output').innerText()).toBe('200 of 1200 operations');
  await page.emulateMedia({ media: 'print' });
  expect(await page.locator('.matrix').evaluate((box) => box.scrollHeight - box.clientHeight)).toBe(0);
});

test('without scripts the verdicts and findings are still there', async () => {
  const { page } = await open(written(sample({ 'GET /a': 'PPFPP' })).folder, { javaScriptEnabled: false });
  expect(await page.locator('body').innerText()).toMatch(/Failed.*GET \/a.*The backend accepted it.*gatefive 1\.2\.3/s);
});

const MIXED = { 'GET /a': 'PPFUU', 'POST /a': 'IIFSP', 'GET /b': 'PIFP-', 'GET /c': 'PPPPP' };
const viewOf = async ({ page, rows }) => ({
  rows: await rows(),
  counts: (await page.locator('.counts b').allTextContents()).join(' '),
  text: await page.locator('#text').inputValue(),
  open: await page.locator('dialog[open] h2').allTextContents(),
});

test('a reload and a copied address give the same view, and Back undoes each filter', async () => {
  const { folder } = written(sample(MIXED));
  const first = await open(folder);
  const { page } = first;
  const views = [];
  for (const step of [
    () => page.locator('[data-verdict=fail]').click(),
    () => page.getByLabel('Filter by tag').selectOption('even'),
    () => page.getByLabel('Filter by text').pressSequentially('get /b'),
  ]) {
    views.push(await viewOf(first));
    await step();
  }
  await page.locator('tr:not([hidden]) .fail').click();
  const last = { rows: ['GET /b'], counts: '2 0 1 1 0', text: 'get /b', open: ['GET /b'] };
  expect(await viewOf(first)).toEqual(last);
  await page.reload();
  expect(await viewOf(first)).toEqual(last);
  const second = await open(folder);
  await second.page.goto(page.url());
  await expect.poll(() => viewOf(second)).toEqual(last);

  for (const view of views.reverse()) {
    await page.goBack();
    await expect.poll(() => viewOf(first)).toEqual(view);
  }
  expect(first.troubles).toEqual([]);
});

test('findings follow the filters, a link keeps them, and one button clears them', async () => {
  const opened = await open(written(sample(MIXED)).folder);
  const { page } = opened;
  const start = await viewOf(opened);
  await page.locator('[data-verdict=inconclusive]').click();
  await page.getByLabel('Filter by tag').selectOption('odd');
  await page.getByLabel('Filter by text').fill('post');
  await page.getByRole('link', { name: '1 of 2 findings' }).click();
  await page.reload();
  expect(await page.locator('.finding:visible summary').allTextContents()).toEqual(['1 operation']);
  await page.getByRole('button', { name: 'Clear filters' }).click();
  expect(await viewOf(opened)).toEqual(start);
});

test('an address that names nothing of this report shows all of it, and says that the check is missing', async () => {
  const opened = await open(written(sample(MIXED)).folder);
  const start = await viewOf(opened);
  await opened.page.goto(`${opened.page.url()}#verdicts=none&tag=%&check=gone`);
  await opened.page.reload();
  expect([await viewOf(opened), opened.troubles]).toEqual([start, []]);
  expect(await opened.page.getByRole('alert').innerText()).toContain('gone');
  await opened.page.locator('td .fail').first().click();
  expect(await opened.page.locator('#notice').isVisible()).toBe(false);
});

test('a double click does what one click does', async () => {
  const opened = await open(written(sample(MIXED)).folder, { viewport: { width: 1600, height: 900 } });
  const { page } = opened;
  await page.locator('[data-verdict=fail]').dblclick();
  await page.locator('td .mark').first().dblclick();
  expect(await viewOf(opened)).toMatchObject({ rows: ['GET /a', 'POST /a', 'GET /b'], open: ['GET /a'] });
  await page.getByRole('button', { name: 'Close' }).dblclick();
  await expect.poll(() => page.url()).toMatch(/#verdicts=fail$/);
});

test('opened cells add no step to the history', async () => {
  const { page } = await open(written(sample(MIXED)).folder);
  const steps = () => page.evaluate(() => history.length);
  const before = await steps();
  for (const index of [0, 1, 2]) {
    await page.locator('td .mark').nth(index).click();
    expect(page.url()).toContain('check=');
    await page.keyboard.press('Escape');
    await expect.poll(() => page.url()).not.toContain('check=');
  }
  expect(await steps()).toBe(before);
});

test('a filtered finding offers the command and the answer of an operation that it still lists', async () => {
  const report = sample({ 'PATCH /a': 'PPFPP', 'DELETE /a': 'PPFPP' });
  const [patch, removal] = report.results.filter(({ finding }) => finding);
  Object.assign(patch, { status: 200, curl: 'curl -X PATCH' });
  Object.assign(removal, { status: 204, curl: 'curl -X DELETE' });
  const { page } = await open(written(report).folder);
  const finding = page.locator('.finding');
  await page.getByLabel('Filter by text').fill('DELETE accepted');
  expect(await finding.locator('pre').allTextContents()).toEqual([removal.curl]);
  expect((await finding.locator('.fields').innerText()).match(/\b20[04]\b/g)).toEqual(['204']);
  expect(await finding.locator('.copy').count()).toBe(1);
  await page.getByRole('button', { name: 'Clear filters' }).click();
  expect(await finding.locator('pre').allTextContents()).toEqual([patch.curl]);
});

test("the text filter finds a scenario's id, and does not take a method for part of one", async () => {
  const report = sample({ 'GET /a': 'P-PPP', 'DELETE /a': 'PPPPP' });
  report.scenarios[0].id = report.results[0].scenario = report.results[4].scenario = 'check:cannot-delete';
  const { page, rows } = await open(written(report).folder);
  await page.getByLabel('Filter by text').fill('no-role');
  expect(await rows()).toEqual(['DELETE /a']);
  expect(await page.locator('tr:not([hidden]) .mark:not(.dimmed)').count()).toBe(1);
  await page.getByLabel('Filter by text').fill('delete');
  expect(await rows()).toEqual(['DELETE /a']);
});

test("links move the keyboard's focus, and a cause leads to its finding even if a filter hid that", async () => {
  const report = sample(MIXED);
  const { page } = await open(written(report).folder);
  const follow = async (link) => {
    await link.press('Enter');
    return page.locator(':focus');
  };
  for (const link of await page.locator('header a').all())
    expect(`#${await (await follow(link)).getAttribute('id')}`).toBe(await link.getAttribute('href'));
  await follow(page.locator('nav [href="#findings"]'));
  await page.keyboard.press('Tab');
  expect(await page.locator('.finding :focus').count()).toBe(1);

  await page.locator('[data-verdict=fail]').click();
  const { title } = report.results.find(({ verdict }) => verdict === 'inconclusive').finding;
  const finding = await follow(page.locator('#causes').getByRole('link', { name: title }));
  expect(await finding.locator('h3').innerText()).toContain(title);
  expect(await finding.evaluate((box) => box.getBoundingClientRect().top < innerHeight)).toBe(true);
});

test('the tiles add up, with the unconfirmed passes inside the tile of passes', async () => {
  const report = sample(MIXED);
  const { page } = await open(written(report).folder);
  const tiles = await page.$$eval('.counts > *', (all) =>
    all.map((tile) => Array.from(tile.querySelectorAll('b'), ({ textContent }) => Number(textContent))),
  );
  expect(tiles[0]).toEqual([report.summary.pass, report.summary.unconfirmed]);
  expect(tiles.reduce((sum, [count]) => sum + count, 0)).toBe(report.results.length);
});

test('the page explains blank cells, shapes, variables, its words and each scenario', async () => {
  const report = sample(MIXED);
  report.unselectedScenarios = [{ ...report.scenarios[0], id: 'cors', proves: 'Not shown.', needs: 'An origin' }];
  for (const result of report.results) result.curl &&= `curl -H "$GATEFIVE_KEY"`;
  const { page } = await open(written(report).folder);
  const guide = await page.locator('#scenarios li').allInnerTexts();
  for (const [index, { id, proves }] of [...report.scenarios, ...report.unselectedScenarios].entries())
    for (const part of [id, proves]) expect(guide[index]).toContain(part);
  expect(await page.locator('#not-tested').innerText()).toMatch(/cors.*an origin/s);
  expect(await page.locator('#terms dt').allTextContents()).toEqual(
    expect.arrayContaining(['Held', 'Confirmed', 'Control']),
  );
  await page.locator('td .fail').first().click();
  for (const note of ['#about-cells', '.finding .about-variables', 'dialog .about-variables', 'dialog .about-bodies'])
    expect(await page.locator(note).isVisible(), note).toBe(true);
});

test("in an estate, a report goes by its API's name and links to the index", async () => {
  const description = join(dirname(USERS_CONFIG), 'openapi.yaml');
  const cwd = folderWith({
    'gatefive.config.yaml': JSON.stringify({ apis: ['apis/*.yaml'] }),
    'apis/staff.yaml': JSON.stringify({ name: 'staff', description }),
    'apis/guests.yaml': JSON.stringify({ name: 'guests', description }),
  });
  // With no address in the environment, nothing is sent.
  await command(['run', '--runner', 'direct', '--report-dir', 'reports'], { cwd });
  const { page } = await open(join(cwd, 'reports/staff'));
  expect([await page.locator('h1').innerText(), await page.title()]).toEqual([
    'staff',
    expect.stringContaining('staff'),
  ]);
  await page.getByRole('link', { name: 'All APIs' }).click();
  expect(await page.locator('.closing').innerText()).toContain('0 of 10 operations');
  await page.getByRole('link', { name: 'guests' }).click();
  expect(await page.locator('h1').innerText()).toBe('guests');

  const alone = await open(written(sample(MIXED)).folder);
  expect(await alone.page.getByRole('link', { name: 'All APIs' }).count()).toBe(0);
});

test.each([
  ['6 scenarios', sample, 6],
  ['30 scenarios', (rows) => withOwnChecks(sample(rows)), 30],
  ['45 scenarios', (rows) => withOwnChecks(sample(rows)), 45],
  ['dozens of roles', sample, 70],
])('with %s, every cell is in view beside its operation', async (_, reportOf, count) => {
  const letters = 'PUISF'.repeat(14).slice(-count);
  const report = reportOf({ [`DELETE /${'subscriptions/{subscriptionId}/'.repeat(2)}`]: letters, 'GET /a': letters });
  const { page } = await open(written(report).folder);
  expect(await page.locator('td .mark').count()).toBe(2 * count);
  for (const width of [800, 1024, 1280]) {
    await page.setViewportSize({ width, height: 800 });
    const scrolling = await page.$$eval(
      'html, .matrix',
      (all) => all.filter((box) => box.scrollWidth > box.clientWidth).length,
    );
    const astray = await page.$$eval(
      'td .mark',
      (all) =>
        all.filter((mark) => {
          const cell = mark.closest('td');
          const heading = cell.closest('table').rows[0].cells[cell.cellIndex];
          const [own, name, above] = [cell, cell.parentElement.cells[0], heading].map((box) =>
            box.getBoundingClientRect(),
          );
          return own.right > innerWidth || own.width < 16 || name.width < 150 || Math.abs(own.left - above.left) > 2;
        }).length,
    );
    expect({ width, scrolling, astray }).toEqual({ width, scrolling: 0, astray: 0 });
  }
});

/** A report with every part that a page can have. */
function fullReport(rows) {
  const report = sample(rows, {
    leftovers: [{ operation: 'POST /a', resource: 'x'.repeat(90), reason: 'Not removed.' }],
  });
  const [failure, known] = report.results.filter(({ verdict }) => verdict === 'fail');
  failure.fix = { kind: 'access', access: 'public' };
  failure.controls = [{ purpose: 'No token', ...failure.exchange, curl: "curl 'control'" }];
  known.known = true;
  return written(report).folder;
}

test('copying confirms itself, for config, a request and its control', async () => {
  const { page } = await open(fullReport(MIXED), { permissions: ['clipboard-read', 'clipboard-write'] });
  const copied = async (button) => {
    await button.click();
    await expect.poll(() => button.textContent()).toBe('Copied');
    return page.evaluate(() => navigator.clipboard.readText());
  };
  expect(await copied(page.locator('#config button'))).toContain('{ access: public }');
  await page.locator('td .fail').first().click();
  expect(await copied(page.locator('dialog .copy').first())).toBe("curl 'https://gateway.example.com/a'");
  expect(await copied(page.locator('dialog .copy').last())).toBe("curl 'control'");
});

test.each([5, 6, 8, 30])('with %i scenarios, nothing is cut off at 390 px', async (count) => {
  const letters = 'FUISP'.repeat(6).slice(0, count);
  const folder = fullReport({ [`DELETE /${'subscriptions/{subscriptionId}/'.repeat(4)}`]: letters, 'GET /a': letters });
  const { page } = await open(folder, { viewport: { width: 390, height: 800 } });
  const cutOff = () =>
    page.$$eval('html, body *', (all) =>
      all
        .filter(
          (box) =>
            box.getBoundingClientRect().right > 390.5 || (box.clientWidth && box.scrollWidth > box.clientWidth + 1),
        )
        .map((box) => box.cloneNode().outerHTML),
    );
  expect(await cutOff()).toEqual([]);
  await page.locator('td .fail').first().click();
  expect(await cutOff()).toEqual([]);
});

test.each(['light', 'dark'])('all text has a contrast of 4.5 in the %s theme, dimmed or not', async (colorScheme) => {
  const { page } = await open(fullReport(MIXED), { colorScheme });
  const faint = () =>
    page.$$eval('body *:not(script, option)', (all) => {
      const channels = (colour) => colour.match(/[\d.]+/g).map(Number);
      const luminance = (colour) =>
        [0.2126, 0.7152, 0.0722].reduce((sum, weight, index) => {
          const value = channels(colour)[index] / 255;
          return sum + weight * (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
        }, 0.05);
      const behind = (box) => {
        const { backgroundColor } = getComputedStyle(box);
        return channels(backgroundColor)[3] === 0 ? behind(box.parentElement) : backgroundColor;
      };
      return all.flatMap((box) => {
        const { color, opacity } = getComputedStyle(box);
        const [dark, light] = [color, behind(box)].map(luminance).sort((a, b) => a - b);
        return opacity < 1 || light / dark < 4.5 ? box.cloneNode().outerHTML : [];
      });
    });
  expect(await faint()).toEqual([]);
  await page.locator('[data-verdict=skipped]').click();
  await page.locator('tr:not([hidden]) .fail').click();
  expect(await faint()).toEqual([]);
});
