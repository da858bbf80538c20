// Tests that zoom, selection, folds and open lists belong to their program, and travel with it.

import { canvas, scene, texts } from './drawn';
import { expect, test, type App, type View } from './harness';
import { loopsGraph, TRIANGLE, TWO_NESTS } from './samples';

async function shown(app: App, view: View): Promise<string[]> {
  await app.settled();
  return texts(await scene(canvas(app, view)));
}

test('another graph of the same name opens at its entry', async ({ app }) => {
  await app.open(loopsGraph('main', 40, 3));
  const { width, height } = await scene(canvas(app, 'cfg'));
  await canvas(app, 'cfg').click({ position: { x: width - 24, y: height - 11 } });
  expect(await shown(app, 'cfg')).not.toContain('entry');
  await app.paste(loopsGraph('main', 2, 1));
  expect(await shown(app, 'cfg')).toContain('entry');
});

test('a zoomed Memory view does not carry over to another program', async ({ app }) => {
  await app.open(TWO_NESTS);
  await app.show('memory');
  const whole = await shown(app, 'memory');
  for (let times = 0; times < 5; times++) await canvas(app, 'memory').press('+');
  await app.paste(`${TWO_NESTS}// another`);
  expect(await shown(app, 'memory')).toEqual(whole);
});

test('a selection does not filter a program that is typed over the old one', async ({ app }) => {
  await app.open(TWO_NESTS);
  await app.panel('schedule').getByRole('treeitem').first().click();
  await app.editor.press('ControlOrMeta+a');
  await app.page.keyboard.insertText(TWO_NESTS.replaceAll('C[', 'D['));
  await app.settled();
  expect((await app.document()).selection).toBeNull();
  await expect(app.button('T')).toBeVisible();
});

test('a folded loop of the graph stays folded when a loop is typed above it', async ({ app }) => {
  await app.open(TWO_NESTS);
  await app.show('cfg');
  await app.button('Loops and dominator tree').click();
  await app.button('Fold').last().click();
  await app.editor.press('ControlOrMeta+Home');
  await app.page.keyboard.insertText('for (p = 0; p < N; p++) D[p] = 0;\n');
  const loops = app.element.getByRole('region', { name: 'Outlines' }).getByRole('button', { name: /fold$/i });
  await expect(loops).toHaveText(['Fold', 'Fold', 'Fold', 'Unfold']);
});

test('a reload, a link and a saved page keep the zoom, the open lists and the sizes of the panels', async ({
  app,
  page,
}) => {
  await app.open(TRIANGLE);
  await app.show('cfg');
  for (const list of ['Dependences', 'Steps', 'Loops and dominator tree']) await app.button(list).click();
  await app.element.getByRole('separator', { name: 'Width of the source' }).press('ArrowRight');
  await app.settled();
  for (const key of ['+', '+', 'Shift+ArrowLeft']) await canvas(app, 'domain').press(key);
  await canvas(app, 'cfg').press('Shift+ArrowDown');
  const looks = async () => {
    await app.settled();
    const places = async (view: View) =>
      (await scene(canvas(app, view))).shapes.flatMap(({ at, centre }) => at ?? centre ?? []);
    return {
      pictures: [await places('domain'), await places('cfg')],
      lists: await app.element.locator('.dependences, .script, .cfg-outlines').count(),
      width: (await app.panel('source').boundingBox())!.width,
    };
  };
  const first = await looks();
  expect(first.lists).toBe(3);
  // Grid lines snap to pixels, so the rounding of a stored camera can move one by a whole pixel.
  const withinAPixel = (value: number) => expect.closeTo(value, -Math.log10(2.1));
  const before = { ...first, pictures: first.pictures.map((all) => all.map(withinAPixel)) };
  await page.reload();
  await expect.poll(looks).toEqual(before);

  const saved = app.hostFile('saved.html', await app.exported(/^Save as one HTML file/));
  await app.button('Share').click();
  const field = app.element.getByRole('textbox', { name: 'Text to share' });
  for (const address of [await field.inputValue(), saved]) {
    await page.goto('about:blank');
    await page.goto(address);
    // Without the bar about its origin, the page has the same size as before.
    await app.button('Keep').click();
    await expect.poll(looks).toEqual(before);
  }
});
