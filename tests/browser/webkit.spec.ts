// Tests the main path in WebKit, the engine of Safari, and the two things for which it wants a fresh click: the clipboard
// and a new window.

import { expect, skipIfMissing, test } from './harness';
import { figure, fragment, TRIANGLE } from './samples';
import { CONTROL, WebKit } from './webdriver';

let browser: WebKit | undefined;

async function launch(): Promise<WebKit> {
  skipIfMissing('WebKitWebDriver');
  test.slow();
  return (browser = await WebKit.launch());
}

test.afterEach(async () => {
  await browser?.close();
  browser = undefined;
});

test('in WebKit a link is drawn, edited, shared and pasted', async ({ app }) => {
  const webkit = await launch();
  await webkit.goto(app.url + fragment({ text: TRIANGLE }));
  await webkit.expectText('[data-panel=schedule]', 'parallel');
  await webkit.click('.parameters [type=number]');
  await webkit.press(CONTROL, 'a');
  await webkit.press('4');
  await webkit.expectText('.picture-description', '10 instances');
  const colours = await webkit.evaluate('canvas', (canvas) => {
    const { data } = canvas.getContext('2d')!.getImageData(0, 0, canvas.width, canvas.height);
    return new Set(new Uint32Array(data.buffer)).size;
  });
  expect(colours).toBeGreaterThan(20);

  await webkit.click('header .gap + .menu > button');
  await webkit.click('.share-actions > button');
  await webkit.expectText('.share [role=status]', 'Copied');
  const link = (await webkit.evaluate('.share textarea', (field) => field.value))!;
  await webkit.click('.cm-line');
  await webkit.press(CONTROL, 'a');
  await webkit.press(CONTROL, 'v');
  await webkit.expectText('.cm-content', link);
  await webkit.press(CONTROL, 'z');
  await webkit.expectText('.picture-description', '10 instances');
});

for (const [where, attribute] of [
  ['a page of its own', () => ''],
  ['the hosted page', (url: string) => `full-view="${url}"`],
] as const) {
  test(`in WebKit a figure opens its full view in ${where}`, async ({ app }) => {
    const webkit = await launch();
    const html = `<meta charset="utf-8"><script src="${app.url}loopscope.js"></script>`;
    await webkit.goto(app.hostFile('notes.html', html + figure(`parameters="N=3" ${attribute(app.url)}`)));
    await webkit.expectText('.picture-description', '6 instances');
    await webkit.click('.embed-bar > button:last-child');
    await webkit.switchToOtherWindow();
    await webkit.expectText('header', 'Examples');
    await webkit.expectText('.picture-description', '6 instances');
  });
}
