// Tests that the thing in question is in view, that nothing is hidden without a sign, and that the focus stays.

import { canvas, onScreen, scene, texts, type Pixel, type Shape } from './drawn';
import { expect, test, type App } from './harness';
import { figure, fragment, loopsGraph, TRIANGLE, TWO_NESTS } from './samples';

/** Returns the text of the graph, if it is within the picture and large enough to read. */
async function readable(app: App, text: string): Promise<Shape | undefined> {
  await app.settled();
  const { shapes, width, height } = await scene(canvas(app, 'cfg'));
  const isInside = ([x, y]: Pixel) => x > 0 && y > 0 && x < width && y < height;
  return shapes.find((shape) => shape.text === text && shape.size >= 8 && isInside(shape.at));
}

async function find(app: App, text: string): Promise<void> {
  await app.element.getByLabel('Find in blocks').fill(text);
  await app.settled();
  await app.element.getByLabel('Find in blocks').press('Enter');
}

async function marked(app: App): Promise<string[]> {
  await app.settled();
  const lines = await app.editor.locator('.cm-line:has(.selected-source)').all();
  return Promise.all(lines.map(async (line) => (await line.locator('.selected-source').allTextContents()).join('')));
}

const hasFocus = (app: App) => app.element.evaluate((element) => element.matches(':focus-within'));

test('a loop that is folded far down stays in view, and a hit in it unfolds it', async ({ app }) => {
  await app.open(loopsGraph('long', 3, 200));
  await find(app, 'body0_190');
  await app.element.getByRole('button', { name: 'Close' }).click();
  await app.button('Loops and dominator tree').click();
  await app.button('Fold').first().click();
  expect(await readable(app, '▸ loop head0')).toBeDefined();
  await expect(app.button('Clear: 1 loop folded')).toBeVisible();
  await find(app, 'body0_150');
  expect(await readable(app, 'body0_150')).toBeDefined();
});

test('a hit after Fit is readable, even if it is selected already', async ({ app }) => {
  await app.open(loopsGraph('long', 3, 200));
  for (let times = 0; times < 2; times++) {
    await canvas(app, 'cfg').press('0');
    await find(app, 'body1_177');
    expect(await readable(app, 'body1_177')).toBeDefined();
  }
});

test('zooming keeps the selection in view', async ({ app }) => {
  await app.open(loopsGraph('short', 1, 8));
  await canvas(app, 'cfg').press('ArrowDown');
  for (let times = 0; times < 3; times++) await canvas(app, 'cfg').press('+');
  expect(await readable(app, 'entry')).toBeDefined();
});

test('a long edge has a way back', async ({ app, page }) => {
  await app.open(loopsGraph('long', 1, 200));
  const { shapes } = await scene(canvas(app, 'cfg'));
  const [x] = shapes
    .find((shape) => shape.stroke?.paint.role === 'BackEdge')!
    .points.toSorted((a, b) => a[0] - b[0])[0]!;
  await page.mouse.click(...(await onScreen(canvas(app, 'cfg'), [x, 300])));
  expect(await readable(app, 'body0_199')).toBeDefined();
  await app.button('Back to head0').click();
  expect(await readable(app, 'head0')).toBeDefined();
});

for (const [width, height] of [
  [1440, 900],
  [420, 800],
] as const) {
  test(`opening a card does not move its block, at a width of ${width}`, async ({ app, page }) => {
    await page.setViewportSize({ width, height });
    const fan = Array.from({ length: 8 }, (_, at) => `b3 -> leaf_of_the_fan_${at}`).join(';');
    await app.open(`digraph { b0 -> b1 -> b2 -> b3; ${width > 500 ? fan : 'b3 -> b4 -> b5 -> b6 -> b7 -> b8 -> b9'} }`);
    for (const name of ['b1', width > 500 ? 'leaf_of_the_fan_7' : 'b9']) {
      const place = async () => (await onScreen(canvas(app, 'cfg'), (await readable(app, name))!.at)).map(Math.round);
      const [x = 0, y = 0] = await place();
      await page.mouse.click(x + 3, y);
      await expect(app.element.getByRole('region', { name: 'Selected block' })).toContainText(name);
      const [newX = 0, newY = 0] = await place();
      expect(Math.hypot(newX - x, newY - y)).toBeLessThan(2);
      await page.keyboard.press('Escape');
    }
  });
}

test('the outline and a zoomed picture follow playback', async ({ app }) => {
  await app.open(Array.from({ length: 60 }, (_, at) => `for (i = 0; i < 2; i++) A${at}[i] = 0;`).join('\n'));
  await app.element.getByRole('slider', { name: 'Tick', exact: true }).fill('101');
  await expect(app.panel('schedule').locator('.running')).toBeInViewport();
  await app.paste(TRIANGLE);
  for (let times = 0; times < 4; times++) await canvas(app, 'domain').press('+');
  await app.element.getByRole('slider', { name: 'Tick', exact: true }).fill('35');
  await app.settled();
  // Both axes have the tick of the running instance, S(7, 7).
  expect(texts(await scene(canvas(app, 'domain'))).filter((text) => text === '7')).toHaveLength(2);
});

test('whatever hides something is a chip that clears it, and the cursor hides nothing', async ({ app }) => {
  await app.open(TWO_NESTS);
  await app.button('All').click();
  const whole = await app.description().textContent();
  await app.putCursorIn('for (k');
  await expect(app.panel('schedule').getByRole('treeitem', { selected: true })).toContainText('for k');
  await expect(app.description()).toContainText('S');
  await expect(app.element.locator('.chip')).toHaveCount(0);

  await app.panel('schedule').getByText('for k').click();
  await app.button('Dependences').click();
  await app.element.getByLabel('Array').selectOption('C');
  await app.button('Dependences').click();
  for (const chip of ['Only loop k', 'Only arrows on C']) await app.button(`Clear: ${chip}`).click();
  await expect(app.description()).toHaveText(whole!);
});

test('Esc clears the selection from anywhere', async ({ app, page }) => {
  await app.open(TRIANGLE);
  await app.show('code');
  const slider = app.element.getByRole('slider', { name: 'N', exact: true });
  for (const place of [app.editor, slider, app.button('Export'), app.button('Copy'), undefined]) {
    await canvas(app, 'domain').press('ArrowRight');
    await expect.poll(async () => (await app.document()).selection).not.toBeNull();
    await (place ? place.focus() : canvas(app, 'domain').blur());
    await page.keyboard.press('Escape');
    expect((await app.document()).selection).toBeNull();
  }
});

test('a control that vanishes or is disabled hands the focus on', async ({ app }) => {
  await app.open(TRIANGLE);
  await app.show('cfg');
  await canvas(app, 'cfg').press('ArrowDown');
  await app.button('Close').press('Enter');
  await expect(canvas(app, 'cfg')).toBeFocused();
  await app.button('Next tick').click();
  await app.button('Leave playback').press('Enter');
  await expect(app.button('First tick')).toBeFocused();
  await app.panel('source').getByRole('button', { name: 'Undo' }).press('Enter');
  await expect(app.button('Redo')).toBeFocused();
  expect(await hasFocus(app)).toBe(true);
});

test('source and graph link on keywords, on the parts of a for, and across functions', async ({ app }) => {
  await app.open(`void f(int *A) {
  for (int i = 0; i < 9; i++) {
    if (A[i] > 1)
      A[i] = 1;
    A[0] = 2;
  }
}
int g(int n) {
  while (n % 7) n *= 3;
  return n;
}`);
  await app.show('cfg');
  const card = app.element.getByRole('region', { name: 'Selected block' }).locator('pre');
  for (const part of ['int i = 0', 'i < 9', 'i++']) {
    await app.putCursorIn(part);
    await expect(card).toContainText(part);
  }
  await app.panel('cfg').getByRole('button', { name: 'Expand this view' }).click();
  await app.page.mouse.click(...(await onScreen(canvas(app, 'cfg'), (await readable(app, 'i++'))!.at)));
  await app.button('Show all views').click();
  expect(await marked(app)).toEqual(['i++', 'A[0] = 2;']);

  await app.putCursorIn('while');
  await expect(app.description('cfg')).toContainText('Control flow of g');
  await expect(card).toContainText('n % 7');
});

test('dropped files keep their names, and a broken one costs only itself', async ({ app }) => {
  await app.open();
  await app.drop({ 'a.dot': 'digraph f { a -> b }', 'bad.dot': 'digraph { -> }', 'c.c': 'int f(void) { return 7; }' });
  await expect(app.element.getByLabel('Procedure').locator('option')).toHaveText(['f · a.dot', 'f (2) · c.c']);
  await expect(app.element.locator('.diagnostics')).toContainText('bad.dot is left out');
  await app.putCursorIn('return');
  await expect(app.description('cfg')).toContainText('Control flow of f (2)');
  await app.drop({ 'sweep.c': TRIANGLE });
  await expect(app.panel('source')).toContainText('sweep.c · C');
});

test('the pair behind a badge is one that the picture has', async ({ app, page }) => {
  const cube = 'for (i = 0; i < 6; i++) for (j = 0; j < 6; j++) for (k = 1; k < 6; k++) A[i][j][k] = A[i][j][k-1];';
  const sliced = { domain: { axes: ['k', 'j'], slices: { i: 4 } } };
  const loop = { node: { path: [0, 0, 0], member: 0 } };
  const far = 'for (i = 0; i < N; i++) { A[i + 100] = A[i]; B[i + 1] = B[i]; }';
  for (const [document, pair] of [
    [{ text: cube, view: sliced, selection: loop }, 'S_0(4, 0, 1) writes'],
    [{ text: cube, view: sliced, steps: 'reverse k' }, 'S_0(4, 0, 1) writes'],
    [{ text: far, selection: { node: { path: [0], member: 0 } } }, 'S_1(0) writes B[1]'],
  ] as const) {
    await page.goto('about:blank');
    await page.goto(app.url + fragment(document));
    await expect(app.description()).toContainText(pair);
  }
  await expect(app.panel('schedule').locator('.why')).toContainText('S_1(0) writes B[1]');
});

test('a number box takes 25 when its least value is 10', async ({ app, page }) => {
  const text = 'for (i = 10; i < 40; i++) for (j = 0; j < 3; j++) for (k = 0; k < 3; k++) A[i][j][k] = 0;';
  await page.goto(app.url + fragment({ text, view: { domain: { axes: ['k', 'j'], slices: { i: 12 } } } }));
  const box = app.element.getByRole('spinbutton', { name: 'Value of i' });
  await box.selectText();
  await box.pressSequentially('25', { delay: 50 });
  await expect(box).toHaveValue('25');
  await expect(app.description()).toContainText('i = 25');
});

test('the running instance and the memory caption are whole, and the write comes first', async ({ app, page }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  const reads = [-1, 0, 1].flatMap((i) => [-1, 0, 1].map((j) => `image[i + ${i}][j + ${j}]`)).join(' + ');
  const name = 'A_statement_with_a_name_that_goes_on_and_on';
  await app.open(`for (i = 1; i < 4; i++) for (j = 1; j < 4; j++) ${name}: out[i][j] = ${reads};`);
  await app.show('memory');
  await app.button('Next tick').click();
  await app.settled();
  const caption = texts(await scene(canvas(app, 'memory'))).join(' ');
  expect(caption).toMatch(/writes out\[1\]\[1\]; reads image\[0\]\[0\], .*image\[2\]\[2\]/);
  const status = app.element.locator('.playback-status > *');
  await expect(status).toContainText(`${name}(1, 1)`);
  expect(await status.evaluate((text) => text.scrollWidth - text.clientWidth)).toBe(0);
});

const BUSY = `for (t = 0; t < T; t++) {
  for (i = 1; i < N; i++) for (j = 1; j < M; j++) B[i][j] = A[i-1][j] + A[i][j+1];
  for (i = 1; i < N; i++) for (j = 1; j < M; j++) A[i][j] = B[i][j];
}`;

async function expectRoomForMarks(app: App): Promise<void> {
  await app.settled();
  const { shapes } = await scene(canvas(app, 'domain'));
  const heights = shapes
    .filter(({ shape, radius }) => shape === 'marker' && radius >= 1.5)
    .map(({ centre }) => centre[1]);
  expect(heights.length).toBeGreaterThan(30);
  expect(Math.max(...heights) - Math.min(...heights)).toBeGreaterThan(70);
  await expect(canvas(app, 'domain')).toBeInViewport({ ratio: 1 });
}

for (const [width, height] of [
  [360, 600],
  [844, 390],
] as const) {
  test(`the picture gets its room first at ${width} × ${height}`, async ({ app, page }) => {
    await page.setViewportSize({ width, height });
    await page.goto(app.url + fragment({ text: BUSY, steps: 'reverse t' }));
    await expectRoomForMarks(app);
    await expect(app.button('Switch between light and dark')).toBeInViewport({ ratio: 1 });
    for (const view of ['schedule', 'cfg', 'dependences', 'memory', 'code', 'cache', 'source'] as const) {
      expect((await (await app.show(view)).locator('.fill').first().boundingBox())!.height, view).toBeGreaterThan(100);
    }
  });
}

test('in a low figure the controls fold away, and come back on request', async ({ app, page }) => {
  await page.setViewportSize({ width: 700, height: 600 });
  await app.openHost(figure('height="300"'));
  await expectRoomForMarks(app);
  await expect(app.button('Play')).toBeHidden();
  await app.button('Controls').click();
  await expect(app.button('Play')).toBeVisible();
});

test('the editor opens on the loops of a long file, and follows the choice of a region', async ({ app }) => {
  const comments = '// The history of this file.\n'.repeat(80);
  const kernel = (name: string) =>
    `void ${name}(int n, int *a) {\n  for (int i = 0; i < n; i++) a[i] = ${name}_of(i);\n}\n`;
  await app.open(comments + kernel('first') + comments + kernel('second') + comments);
  await expect(app.editor.getByText('first_of')).toBeInViewport();
  await app.panel('source').getByLabel('Region').selectOption({ index: 1 });
  await expect(app.editor.getByText('second_of')).toBeInViewport();
});

test('many slices share one menu and one chip', async ({ app }) => {
  const loops = [...'abcde'].map((it) => `for (int ${it} = 0; ${it} < 4; ${it}++)`).join('\n');
  await app.open(`${loops} A[a][b][c][d + 1][e + 1] = A[a][b][c][d][e];`);
  const chip = app.element.locator('.chip');
  await expect(chip).toHaveText(/Only a = \d, b = \d, c = \d/);
  await app.button('Slices').click();
  await app.element.getByRole('slider', { name: 'Value of b' }).press('End');
  await expect(app.description()).toContainText('b = 3');
  await app.page.keyboard.press('Escape');
  await app.element.getByRole('button', { name: /^Clear: Only a/ }).click();
  await expect(chip).toHaveCount(0);
});
