// Tests the main features in Firefox. It uses Puppeteer, because Playwright can drive only its own build of Firefox.

import { pathToFileURL } from 'node:url';
import { launch, type Page } from 'puppeteer-core';
import { firefoxPath } from '../../tools/browsers.mjs';
import { DIST, expect, test } from './harness';
import { figure, GRAPH, TRIANGLE } from './samples';

async function expectText(page: Page, selector: string, text: string): Promise<void> {
  const read = (selector: string) =>
    document.querySelector('loop-scope')?.shadowRoot?.querySelector(selector)?.textContent ?? '';
  await expect.poll(() => page.evaluate(read, selector)).toContain(text);
}

async function typeOver(page: Page, selector: string, text: string): Promise<void> {
  await (await page.waitForSelector(`loop-scope >>> ${selector}`))!.click();
  await page.keyboard.down('Control');
  await page.keyboard.press('a');
  await page.keyboard.up('Control');
  await page.keyboard.type(text);
}

async function walkMainPath(page: Page, url: string): Promise<void> {
  await page.goto(url);
  await expectText(page, '.picture-description', 'instances');
  await typeOver(page, '.cm-content', GRAPH);
  await expectText(page, '[data-panel=cfg] .picture-description', '3 blocks');
  await typeOver(page, '.cm-content', TRIANGLE.replaceAll('\n', ''));
  await expectText(page, '[data-panel=schedule]', 'parallel');
  await typeOver(page, '.parameters [type=number]', '4');
  await expectText(page, '.picture-description', '10 instances');
  const colours = await page.$eval('loop-scope >>> canvas', (canvas) => {
    const { data } = canvas.getContext('2d')!.getImageData(0, 0, canvas.width, canvas.height);
    return new Set(new Uint32Array(data.buffer)).size;
  });
  expect(colours).toBeGreaterThan(20);
}

test('the page, a link and the element work in Firefox, over HTTP and from a file', async ({ app }) => {
  test.skip(!firefoxPath && !process.env.CI, 'needs Firefox');
  test.slow();
  const extraPrefsFirefox = { 'security.fileuri.strict_origin_policy': true };
  const defaultViewport = { width: 1440, height: 900 };
  const browser = await launch({ browser: 'firefox', executablePath: firefoxPath, extraPrefsFirefox, defaultViewport });
  try {
    const page = await browser.newPage();
    await walkMainPath(page, pathToFileURL(`${DIST}/index.html`).href);
    await walkMainPath(page, app.url);

    await page.click('loop-scope >>> header .gap + .menu > button');
    const link = () => page.$eval('loop-scope >>> .share textarea', (field) => field.value).catch(() => '');
    await expect.poll(link).toContain('#v1=');
    const reader = await (await browser.createBrowserContext()).newPage();
    await reader.goto(await link());
    await expectText(reader, '.picture-description', '10 instances');

    await reader.goto(
      app.hostFile('notes.html', `<script src="${app.url}loopscope.js"></script>${figure('parameters="N=3"')}`),
    );
    await expectText(reader, '.picture-description', '6 instances');
  } finally {
    await browser.close();
  }
});
