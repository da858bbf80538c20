// Tests the live reloading of `./dev watch`. The files of dist/ stand in for its builds.

import { readFileSync } from 'node:fs';
import { serveLive, type LiveServer } from '../../tools/live-server.mjs';
import { DIST, expect, test } from './harness';
import { TRIANGLE } from './samples';

const built = (name: string) => readFileSync(`${DIST}/${name}`, 'utf8');
let server: LiveServer;

function publish(title: string): void {
  const html = built('index.html').replace(/<title>.*<\/title>/, `<title>${title}</title>`);
  server.publish({ 'index.html': html, 'loopscope.js': built('loopscope.js') });
}

test.beforeEach(async () => {
  server = await serveLive(0);
});

test.afterEach(() => server.close());

test('a new build reloads the page with its document, and no service worker is asked for', async ({ app, page }) => {
  publish('first');
  await page.goto(server.url);
  await app.settled();
  await expect(page.locator('link[rel=manifest]')).toHaveCount(0);
  await app.paste(TRIANGLE);
  await app.setParameter('N', 4);
  publish('second');
  await expect(page).toHaveTitle('second');
  await expect(app.description()).toContainText('10 instances');
  expect(await app.document()).toMatchObject({ text: TRIANGLE, parameters: { N: 4 } });
});

test('a build error is shown until it is mended, even before the first build', async ({ app, page }) => {
  const errorBox = page.locator('#build-error');
  server.showError('expected `;`\nat <line> 3');
  await page.goto(server.url);
  await expect(errorBox).toHaveText('expected `;` at <line> 3');
  server.showError('');
  publish('mended');
  await app.settled();
  await expect(errorBox).toBeHidden();

  server.showError('mismatched types');
  await expect(errorBox).toBeVisible();
  await expect(app.description()).toContainText('instances');
});

test('dist/ has no live reloading in it', () => {
  expect(built('index.html') + built('loopscope.js')).not.toMatch(/live-reload|new EventSource/);
});
