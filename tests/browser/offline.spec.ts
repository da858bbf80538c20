// Tests the hosted page as an installed web app, and under its Content-Security-Policy.

import { cpSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { Page } from '@playwright/test';
import { unzipSync } from 'fflate';
import { listen, mediaType, serve } from '../../tools/static-server.mjs';
import { DIST, expect, Scope, test } from './harness';
import { figure, fragment, TRIANGLE } from './samples';

async function installed(page: Page): Promise<void> {
  await expect.poll(() => page.evaluate(() => navigator.serviceWorker.controller?.state)).toBe('activated');
}

test('after one visit the page loads with its server gone', async ({ app, page }) => {
  const server = await serve({ '/course/': DIST });
  await page.goto(`${server.origin}/course/`);
  await installed(page);
  const { errors, data } = await (await page.context().newCDPSession(page)).send('Page.getAppManifest');
  expect(errors).toEqual([]);
  expect(JSON.parse(data ?? '')).toMatchObject({ display: 'standalone' });

  server.close();
  await page.goto('about:blank');
  await page.goto(`${server.origin}/course/${fragment({ text: TRIANGLE, parameters: { N: 4 } })}`);
  await expect(app.description()).toContainText('10 instances');
});

test('the second visit works on a host that redirects index.html to its folder', async ({ app, page }) => {
  const server = await listen(
    createServer(({ url = '' }, response) => {
      const name = url.slice(1) || 'index.html';
      if (url === '/index.html') response.writeHead(308, { location: '/' }).end();
      else response.writeHead(200, { 'content-type': mediaType(name) }).end(readFileSync(`${DIST}/${name}`));
    }),
    0,
  );
  await page.goto(server.origin);
  await installed(page);
  server.close();
  await page.reload();
  await expect(app.description()).toContainText('instances');
});

test('the full view draws under the policy that the manual gives, and shares no blob: address', async ({
  app,
  page,
}) => {
  const [policy] = /script-src 'self'.*/.exec(readFileSync('docs/sharing.md', 'utf8'))!;
  const head = `<meta http-equiv="Content-Security-Policy" content="${policy}"><script src="${app.url}loopscope.js"></script>`;
  await page.goto(app.hostFile('strict.html', head + figure('parameters="N=3"')));
  const [tab] = await Promise.all([page.context().waitForEvent('page'), app.button('Open full view').click()]);
  const full = new Scope(tab.locator('loop-scope').first());
  await expect(full.description()).toContainText('6 instances');
  await full.button('Share').click();
  await expect(tab.locator('.share')).toContainText('no address to link to');
  await full.button('Embed').click();
  await expect(tab.getByRole('textbox', { name: 'Text to share' })).toHaveValue(/^<script src="loopscope.js">/);
});

test('a new release replaces the old one whole', async ({ app, page }) => {
  cpSync(DIST, app.folder, { recursive: true });
  const edit = (name: string, change: (text: string) => string) =>
    app.hostFile(name, change(readFileSync(`${DIST}/${name}`, 'utf8')));
  await page.goto(edit('index.html', (same) => same));
  await installed(page);
  const cacheNames = () => page.evaluate(() => caches.keys());
  const [old = ''] = await cacheNames();

  edit('index.html', (html) => html.replace('<title>', '<title>New '));
  edit('service-worker.js', (script) => script.replace(old.slice(-16), 'next'));
  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await expect.poll(cacheNames).toEqual([`${old.slice(0, -16)}next`]);
  await page.reload();
  await expect(page).toHaveTitle('New loopscope');
  await expect(app.description()).toContainText('instances');
});

test('the zip holds a page that works', async ({ app, page }) => {
  for (const [name, content] of Object.entries(unzipSync(readFileSync(`${DIST}/loopscope.zip`)))) {
    app.hostFile(name, Buffer.from(content));
  }
  await page.goto(`file://${app.folder}/loopscope/index.html`);
  await expect(app.description()).toContainText('instances');
});

test('the page’s policy allows no inline script and no eval', async ({ app, page }) => {
  await app.open();
  const policy = await page.locator('meta[http-equiv="Content-Security-Policy"]').getAttribute('content');
  expect(policy).toContain("script-src 'self' 'wasm-unsafe-eval';");
  await expect(app.description()).toContainText('instances');
});

test('a host whose policy forbids the worker is told what to allow', async ({ browser, app }) => {
  // A page of its own, since the harness takes a report of the policy for a fault.
  const page = await browser.newPage();
  const policy = `<meta http-equiv="Content-Security-Policy" content="worker-src 'none'">`;
  await page.goto(
    app.hostFile('strict.html', `${policy}<script src="${app.url}loopscope.js"></script><loop-scope></loop-scope>`),
  );
  await expect(page.locator('.placeholder')).toContainText('worker-src blob:');
  await page.close();
});
