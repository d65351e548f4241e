import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { HOSTILE, manyRows, sample, sampleOf, written } from '../report/sample.ts';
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

test('a reload and a copied address give the same view, and Back undoes each step', async () => {
  const { folder } = written(sample(MIXED));
  const first = await open(folder);
  const { page } = first;
  const views = [];
  for (const step of [
    () => page.locator('[data-verdict=fail]').click(),
    () => page.getByLabel('Filter by tag').selectOption('even'),
    () => page.getByLabel('Filter by text').pressSequentially('get /b'),
    () => page.locator('tr:not([hidden]) .fail').click(),
  ]) {
    views.push(await viewOf(first));
    await step();
  }
  const last = { rows: ['GET /b'], counts: '2 1 1 0 0', text: 'get /b', open: ['GET /b'] };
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

test('an address that names nothing of this report shows all of it', async () => {
  const opened = await open(written(sample(MIXED)).folder);
  const start = await viewOf(opened);
  await opened.page.goto(`${opened.page.url()}#verdicts=none&tag=%&check=gone`);
  await opened.page.reload();
  expect([await viewOf(opened), opened.troubles]).toEqual([start, []]);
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
  expect(await copied(page.locator('#config button'))).toContain('"GET /a": { access: public }');
  await page.locator('td .fail').first().click();
  expect(await copied(page.locator('dialog .copy').first())).toBe("curl 'https://gateway.example.com/a'");
  expect(await copied(page.locator('dialog .copy').last())).toBe("curl 'control'");
});

test.each([5, 8, 19])('with %i scenarios, nothing is cut off at 390 px', async (count) => {
  const letters = 'FUISP'.repeat(4).slice(0, count);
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
