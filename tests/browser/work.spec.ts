// Tests that no work is lost: to another tab, a link, undo or a stale export.

import type { Locator } from '@playwright/test';
import { App, expect, test } from './harness';
import { fragment, GRAPH, TRIANGLE, TWO_NESTS } from './samples';

async function typeAtEnd(app: App, text: string): Promise<void> {
  await app.editor.press('ControlOrMeta+End');
  await app.editor.pressSequentially(text);
  await app.settled();
}

/** Leaves the page, which stores its document, and opens it again without an address of a document. */
async function comeBack(app: App): Promise<string> {
  await app.page.goto('about:blank');
  await app.open();
  return (await app.document()).text;
}

async function recent(app: App): Promise<Locator> {
  await app.button('Recent').click();
  return app.element.locator('.recent > .closes');
}

test('a click in an older tab does not overwrite what was typed in a newer one', async ({ app, context }) => {
  await app.open(TRIANGLE);
  await app.page.reload();
  const newer = new App(await context.newPage(), app.url, app.folder);
  await newer.open();
  await typeAtEnd(newer, '// mine');
  await newer.page.goto('about:blank');
  await app.panel('schedule').getByRole('treeitem').first().click();
  expect(await comeBack(app)).toBe(`${TRIANGLE}// mine`);
});

test('each piece of work is in Recent with its last keystrokes, and can be removed', async ({ app }) => {
  await app.open(TRIANGLE);
  await app.setParameter('N', 3);
  await typeAtEnd(app, '// mine');
  await app.paste(GRAPH);
  await app.editor.press('ControlOrMeta+a');
  await app.editor.pressSequentially('x = 1;');
  const entries = await recent(app);
  await expect(entries).toContainText(['x = 1;', 'digraph g', 'S: A[i][j]']);
  await app.button(/^Remove digraph/).click();
  await expect(entries).toHaveCount(2);
  await entries.last().click();
  await expect(app.description()).toContainText('6 instances');
  expect(await comeBack(app)).toBe(`${TRIANGLE}// mine`);
});

test('after a cut-off link the reader’s own document is named as such, and edits to it are kept', async ({
  app,
  page,
}) => {
  await app.open(TRIANGLE);
  await page.goto('about:blank');
  await page.goto(app.url + fragment({ text: GRAPH }).slice(0, -6));
  await app.settled();
  await typeAtEnd(app, '// mine');
  await expect(page.getByRole('alert')).toContainText('your own latest work');
  expect(await comeBack(app)).toBe(`${TRIANGLE}// mine`);
});

test('a linked document is marked, has a way back, and can be kept', async ({ app, page }) => {
  await app.open(GRAPH);
  const link = app.url + fragment({ text: TRIANGLE });
  await page.goto(link);
  await expect(app.element.locator('.visit')).toContainText('from a link');
  await typeAtEnd(app, '// mine');
  await app.button('Back to my work').click();
  await expect(app.editor).toHaveText(GRAPH);
  await expect(page).toHaveURL(app.url);
  await expect((await recent(app)).filter({ hasText: 'from a link' })).toHaveCount(1);
  expect(await comeBack(app)).toBe(GRAPH);

  await page.goto(link);
  await app.button('Keep').click();
  await expect(app.element.locator('.visit')).toHaveCount(0);
  expect(await comeBack(app)).toBe(TRIANGLE);
});

test('undo takes back one action', async ({ app }) => {
  await app.open(TRIANGLE);
  await app.button('Steps').click();
  await typeAtEnd(app, '// a');
  await app.element.getByRole('textbox', { name: 'Script' }).pressSequentially('reverse j\ntile i 4');
  for (const [text, steps] of [
    [`${TRIANGLE}// a`, 'reverse j'],
    [`${TRIANGLE}// a`, ''],
  ]) {
    await app.panel('schedule').getByRole('button', { name: 'Undo' }).click();
    expect(await app.document()).toMatchObject({ text, steps });
  }
});

test('undoing a paste brings back the sliders and the axes, and redo the paste', async ({ app }) => {
  await app.open(TRIANGLE);
  await app.setParameter('N', 3);
  await app.panel('domain').getByLabel('x', { exact: true }).selectOption('i');
  const before = await app.document();
  await app.paste(TWO_NESTS);
  await app.editor.press('ControlOrMeta+z');
  expect(await app.document()).toEqual(before);
  await expect(app.description()).toContainText('i across');
  await app.editor.press('ControlOrMeta+Shift+z');
  await expect(app.editor).toContainText('C[k-1]');
});

test('with an error in the text or the script, nothing old is exported or saved', async ({ app, page }) => {
  const downloads: string[] = [];
  page.on('download', (download) => downloads.push(download.suggestedFilename()));
  const expectRefusal = async (place: string) => {
    await app.settled();
    await app.button('Export').click();
    await app.button('Iteration domain as SVG').click();
    await expect(page.getByRole('alert')).toContainText(`Nothing was exported. The ${place}`);
    await expect(app.button('Save as C')).toBeDisabled();
  };
  await app.open(TRIANGLE);
  await app.show('code');
  await app.button('Steps').click();
  await app.element.getByRole('textbox', { name: 'Script' }).fill('tile q 4');
  await expectRefusal('script has an error at line 1, column 6');
  await app.element.getByRole('textbox', { name: 'Script' }).clear();
  await typeAtEnd(app, 'B[0] = ;');
  await expectRefusal('source has an error at line 4, column 8');
  expect(downloads).toEqual([]);
});
