// Tests the page around the views: editing, opening files, the draft, the panels and the workers.

import { canvas } from './drawn';
import { expect, test } from './harness';
import { GRAPH, TRIANGLE } from './samples';

for (const transport of ['http', 'file'] as const) {
  test(`a program and a graph each get their own views, over ${transport}`, async ({ app }) => {
    await app.open(TRIANGLE, transport);
    await app.element.getByRole('slider', { name: 'N', exact: true }).fill('5');
    await expect(app.description()).toContainText('15 instances');
    await expect(app.panel('source')).toContainText('C · 1 statement');
    await expect(app.panel('schedule')).toContainText('for j');

    await app.paste(GRAPH);
    await expect(app.element.locator('[data-panel]')).toHaveCount(2);
    await expect(app.description('cfg')).toContainText('3 blocks');
    expect((await app.document()).parameters).toEqual({});
  });
}

test('broken text is marked in place, and the last good picture stays, dimmed', async ({ app }) => {
  await app.open(`// ≤ 𝑥\n${TRIANGLE}`);
  await app.setParameter('N', 4);
  await app.editor.press('ControlOrMeta+End');
  await app.editor.pressSequentially('B[0] = ;');
  await expect(app.element.locator('.diagnostics')).toContainText('error 5:8');
  await expect(app.element.locator('.cm-lintRange-error')).toHaveText(';');
  await expect(app.panel('domain').locator('.stale .picture-description')).toContainText('10 instances');

  await app.editor.press('ArrowLeft');
  await app.editor.pressSequentially('1');
  await expect(app.panel('source')).toContainText('2 statements');
  await expect(app.element.locator('.stale')).toHaveCount(0);
});

test('the draft survives a reload', async ({ app, page }) => {
  await app.open(TRIANGLE);
  await app.setParameter('N', 3);
  await page.reload();
  await expect(app.description()).toContainText('6 instances');
  expect((await app.document()).text).toBe(TRIANGLE);
});

test('a draft of version 1 opens, and a damaged one gives way to the example', async ({ app, page }) => {
  const openOn = async (draft: string) => {
    await page.goto(app.hostFile('blank.html', ''));
    await page.evaluate((stored) => (localStorage.clear(), localStorage.setItem('loopscope.draft', stored)), draft);
    await app.open();
  };
  await openOn(JSON.stringify({ version: 1, text: TRIANGLE, parameters: { N: 2 } }));
  await expect(app.description()).toContainText('3 instances');
  await app.paste(GRAPH);
  await app.button('Recent').click();
  await app.button(/^S: A/).click();
  await expect(app.description()).toContainText('3 instances');
  await openOn('{"version":1,"te');
  await expect(app.panel('source')).toContainText('C · 1 statement');
});

test('an example replaces the text, and undo brings it back', async ({ app }) => {
  await app.open(GRAPH);
  await app.button('Examples').click();
  await app.button(/^Matrix multiplication/).click();
  await expect(app.panel('schedule')).toContainText('for k');
  await app.editor.press('ControlOrMeta+z');
  await expect(app.editor).toHaveText(GRAPH);
});

test('Open reads UTF-16 with Windows line ends', async ({ app, page }) => {
  await app.open(GRAPH);
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), app.button('Open…').click()]);
  const buffer = Buffer.from(`\ufeff${TRIANGLE.replaceAll('\n', '\r\n')}`, 'utf16le');
  await chooser.setFiles({ name: 'triangle', mimeType: 'text/plain', buffer });
  await expect(app.panel('source')).toContainText('C · 1 statement');
  expect((await app.document()).text.replace('\ufeff', '')).toBe(TRIANGLE);
});

test('several dropped files are several procedures', async ({ app }) => {
  await app.open();
  await app.drop({ 'f.dot': 'digraph f { a -> b }', 'g.dot': 'digraph g { a -> b }' });
  await expect(app.panel('source')).toContainText('2 procedures');
});

test('on a phone the views are tabs, and nothing sticks out', async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await app.open(TRIANGLE);
  for (const view of ['domain', 'schedule', 'cfg', 'memory', 'source'] as const) {
    await expect(await app.show(view)).toBeVisible();
    await expect(app.element.locator('.fill:visible:not(.fill *)')).toHaveCount(1);
  }
  await expect(app.button('Switch between light and dark')).toBeInViewport({ ratio: 1 });
});

test('on a phone the memory view has the sliders and the playback bar', async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await app.open(TRIANGLE);
  await app.show('memory');
  await app.setParameter('N', 3);
  await app.button('Next tick').click();
  await expect(app.description('memory')).toContainText('S(0, 0)');
  await expect(app.element.locator('.playback-status')).toContainText('1/6');
});

test('in two columns the lower views appear when they are asked for', async ({ app, page }) => {
  await page.setViewportSize({ width: 1024, height: 720 });
  await app.open(TRIANGLE);
  const graph = canvas(app, 'cfg');
  await expect(graph).toBeHidden();
  await app.button('Control flow').click();
  await expect(graph).toBeVisible();
  await app.button('Hide this view').click();
  await expect(graph).toBeHidden();
});

test('a slider that moves faster than the workers answer ends on the right picture', async ({ app }) => {
  await app.open(TRIANGLE);
  const slider = app.element.getByRole('slider', { name: 'N', exact: true });
  for (const [pause, sizes] of [
    [-1, [3, 9, 4]],
    [0, [5, 6, 7, 12, 11]],
    [17, [10, 9, 8, 7, 9, 10]],
  ] as const) {
    await slider.evaluate(
      async (input: HTMLInputElement, { pause, sizes }) => {
        for (const size of sizes) {
          input.value = String(size);
          input.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
          if (pause >= 0) await new Promise((done) => setTimeout(done, pause));
        }
      },
      { pause, sizes },
    );
    await app.settled();
    const size = sizes.at(-1)!;
    await expect(app.description()).toContainText(`${(size * (size + 1)) / 2} instances`);
    await expect(app.panel('schedule').locator('.count')).toHaveText(`${(size * (size + 1)) / 2}×`);
  }
});

test('a panel can be widened by its border, or given the whole page', async ({ app }) => {
  await app.open();
  const width = async () => (await app.panel('source').boundingBox())!.width;
  const before = await width();
  await app.element.getByRole('separator', { name: 'Width of the source' }).press('ArrowRight');
  expect(await width()).toBeGreaterThan(before + 10);
  await app.panel('source').getByRole('button', { name: 'Expand this view' }).click();
  await expect.poll(width).toBeGreaterThan(1400);
});

test('the chosen theme is remembered', async ({ app, page }) => {
  await app.open();
  await app.button('Switch between light and dark').click();
  await page.reload();
  await expect(app.element.locator('.loopscope')).toHaveAttribute('data-theme', 'dark');
});

test('a worker that traps is replaced', async ({ app, page }) => {
  await app.open(TRIANGLE);
  for (const worker of page.workers()) {
    await worker.evaluate(() => {
      // The bindings copy each question into the engine with this method, so the next question throws.
      Uint8Array.prototype.set = () => {
        throw new WebAssembly.RuntimeError('unreachable');
      };
    });
  }
  const [broken] = page.workers();
  await app.setParameter('N', 3);
  await expect.poll(() => page.workers()).not.toContain(broken);
  await app.setParameter('N', 4);
  await expect(app.description()).toContainText('10 instances');
});

test('a worker that hangs is replaced once the question has changed', async ({ app, page }) => {
  await app.open(TRIANGLE);
  await page.workers()[0]!.evaluate(() => (onmessage = null));
  const box = app.element.getByRole('spinbutton', { name: 'N', exact: true });
  await box.fill('3');
  await box.fill('4');
  await expect(app.description()).toContainText('10 instances');
});

test('a click on a message puts the cursor at its place', async ({ app, page }) => {
  await app.open('{ [i] : 0 <= i < n }');
  await app.button(/^error 1:18/).click();
  await page.keyboard.type('9');
  await page.keyboard.press('Delete');
  await expect(app.editor).toHaveText('{ [i] : 0 <= i < 9 }');
});
