// Tests the iteration domain's picture: its marks and arrows, the pointer and the keys, and repainting.

import { canvas, colourAt, onScreen, recordRepaints, scene, texts, type Pixel, type Scene, type Shape } from './drawn';
import { expect, Scope, test, type App } from './harness';

const TRIANGLE = 'for (i = 0; i < N; i++)\n  for (j = 0; j <= i; j++)\n    S: A[i][j] = A[i-1][j] + 1;';
const SWEEP = 'for (i = 1; i < N; i++)\n  for (j = 1; j < N; j++)\n    S: A[i][j] = A[i-1][j] + A[i][j-1];';
const PRODUCT =
  'for (i = 0; i < N; i++)\n  for (j = 0; j < N; j++)\n    for (k = 0; k < N; k++)\n      S: C[i][j] += A[i][k] * B[k][j];';
const PET = `context: '[n] -> { : n >= 0 }'
schedule: '{ domain: "[n] -> { S_0[i] : 0 <= i < n }", child: { schedule: "[n] -> [{ S_0[i] -> [(i)] }]" } }'
arrays:
- context: '{ : }'
  extent: '[n] -> { x[i] : 0 <= i < n }'
  element_type: int
  element_size: 4
statements:
- line: 3
  domain: '[n] -> { S_0[i] : 0 <= i < n }'
  body:
    type: expression
    expr:
      type: op
      operation: =
      arguments:
      - type: access
        index: '[n] -> { S_0[i] -> x[(i)] }'
        reference: __pet_ref_0
        read: 0
        write: 1
      - type: int
        value: 7
`;

/** Returns the shapes without the legend, which is drawn last and starts with the marker before the statement's name. */
function plotted({ shapes }: Scene, statement = 'S'): Shape[] {
  const name = shapes.findLastIndex(({ shape, text }) => shape === 'text' && text === statement);
  return shapes.slice(0, name - 1);
}

function marks(drawn: Scene, statement?: string): Pixel[] {
  const isMark = ({ shape, paint }: Shape) => shape === 'marker' && JSON.stringify(paint.role) === '{"Series":0}';
  return plotted(drawn, statement)
    .filter(isMark)
    .map(({ centre }) => centre);
}

function arrows(drawn: Scene, role = 'Text'): Shape[] {
  return plotted(drawn).filter(({ shape, stroke }) => shape === 'arrow' && stroke?.paint.role === role);
}

async function shown(app: Scope): Promise<Scene> {
  await app.settled();
  return scene(canvas(app, 'domain'));
}

async function start(app: App, text: string, size: number): Promise<Scene> {
  await app.open(text);
  await app.setParameter('N', size);
  return shown(app);
}

async function setSteps(app: App, steps: string): Promise<void> {
  await app.element.evaluate((element, value) => element.setAttribute('steps', value), steps);
}

for (const transport of ['http', 'file'] as const) {
  test(`a pasted scop is drawn and follows its slider, over ${transport}`, async ({ app }) => {
    await app.open(PET, transport);
    await app.setParameter('n', 5);
    expect(marks(await shown(app), 'S_0')).toHaveLength(5);
    await app.element.getByRole('slider', { name: 'n', exact: true }).press('ArrowRight');
    const drawn = await shown(app);
    expect(marks(drawn, 'S_0')).toHaveLength(6);
    expect(texts(drawn)).toEqual(expect.arrayContaining(['i ≥ 0', 'i < n', 'x[i] = 7;']));
    expect(await colourAt(canvas(app, 'domain'), marks(drawn, 'S_0')[5]!)).toBe('#0072b2');
  });
}

test('hovering names an instance, and a click shows what it needs', async ({ app }) => {
  const points = marks(await start(app, SWEEP, 5));
  const [x, y] = await onScreen(canvas(app, 'domain'), points[6]!);
  await app.page.mouse.move(x, y);
  await expect(app.element.getByRole('tooltip')).toContainText(/S\(2, 3\).*tick 7 of 16/s);
  await app.page.mouse.click(x, y);
  expect(texts(await shown(app))).toEqual(expect.arrayContaining(['needs 5', 'needed by 5']));
  expect((await app.document()).selection).toEqual({ instance: { statement: 'S', point: [2, 3] } });
});

test('the keys walk, zoom and fit', async ({ app }) => {
  const before = marks(await start(app, TRIANGLE, 6));
  const picture = canvas(app, 'domain');
  await picture.press('+');
  expect(marks(await shown(app))).not.toEqual(before);
  await picture.press('0');
  expect(marks(await shown(app))).toEqual(before);
  for (const key of ['ArrowUp', 'ArrowUp', 'ArrowRight']) await picture.press(key);
  await expect(app.panel('domain').locator('.picture-spoken')).toContainText('S(1, 1)');
  await expect(app.panel('domain').locator('.picture-description')).toContainText('21 instances');
});

test('a sweep lists its two distances, and each filters the arrows', async ({ app }) => {
  expect(arrows(await start(app, SWEEP, 4))).toHaveLength(12);
  await app.button('Dependences').click();
  const rows = app.element.locator('.dependence');
  await expect(rows).toHaveText([/\(0, 1\)/, /\(1, 0\)/]);
  await rows.last().click();
  const upwards = arrows(await shown(app));
  expect(upwards).toHaveLength(6);
  expect(upwards.every(({ points }) => points[0]![0] === points.at(-1)![0])).toBe(true);
});

test('of too many arrows, those of a typical and of the hovered instance are drawn', async ({ app }) => {
  const drawn = await start(app, SWEEP, 40);
  expect(arrows(drawn)).toHaveLength(2);
  expect(texts(drawn).join(' ')).toContain('typical points');
  await app.page.mouse.move(...(await onScreen(canvas(app, 'domain'), marks(drawn)[200]!)));
  await expect.poll(async () => arrows(await shown(app)).length).toBe(2 + 4);
});

test('a hidden loop is projected, sliced, or turned in three dimensions', async ({ app }) => {
  await app.page.emulateMedia({ reducedMotion: 'reduce' });
  await start(app, PRODUCT, 3);
  await app.button('3-D').click();
  const flat = await shown(app);
  expect(texts(flat).join(' ')).toContain('stands for 3 instances');
  await app.page.mouse.click(...(await onScreen(canvas(app, 'domain'), marks(flat)[1]!)));
  await expect
    .poll(async () => (await app.document()).selection)
    .toEqual({ instance: { statement: 'S', point: [0, 1, 0] } });
  await canvas(app, 'domain').press('Escape');

  await app.element.getByRole('combobox', { name: 'k', exact: true }).selectOption('one');
  await app.element.getByRole('slider', { name: 'Value of k' }).press('End');
  expect(texts(await shown(app)).join(' ')).toContain('Only the slice k = 2.');

  await app.button('3-D').click();
  const solid = await shown(app);
  expect([marks(solid).length, arrows(solid).length]).toEqual([27, 18]);
  const [x, y] = await onScreen(canvas(app, 'domain'), [60, 60]);
  await app.page.mouse.move(x, y);
  await app.page.mouse.down();
  await app.page.mouse.move(x - 50, y + 25, { steps: 3 });
  await app.page.mouse.up();
  expect(marks(await shown(app))).not.toEqual(marks(solid));
  expect((await app.document()).view.domain).toMatchObject({ turn: { yaw: 44, pitch: 27 } });
});

test('zooming into a binned domain ends at single points', async ({ app }) => {
  expect(texts(await start(app, SWEEP, 2000)).join(' ')).toContain('Binned');
  for (let step = 0; step < 12; step++) await canvas(app, 'domain').press('+');
  const near = await shown(app);
  expect(texts(near).join(' ')).not.toContain('Binned');
  expect(marks(near).length).toBeGreaterThan(100);
});

for (const reducedMotion of ['no-preference', 'reduce'] as const) {
  test(`marks ${reducedMotion === 'reduce' ? 'jump' : 'glide'} to their new loops`, async ({ app }) => {
    await app.page.emulateMedia({ reducedMotion });
    await start(app, SWEEP, 5);
    // With the clock stopped, the animation stays at its first frame.
    await app.page.clock.setFixedTime(1_000_000);
    await setSteps(app, 'skew j i');
    const columns = async () => new Set(marks(await shown(app)).map(([x]) => Math.round(x))).size;
    expect(await columns()).toBe(reducedMotion === 'reduce' ? 7 : 4);
    await app.page.clock.setFixedTime(1_005_000);
    await expect.poll(columns).toBe(7);
  });
}

test('an illegal step gets a red arrow, and tiles are tinted', async ({ app }) => {
  await app.page.emulateMedia({ reducedMotion: 'reduce' });
  await start(app, SWEEP, 8);
  await setSteps(app, 'reverse i');
  expect(arrows(await shown(app), 'Error')).toHaveLength(1);
  await setSteps(app, 'tile i 4 j 4');
  const tiled = await shown(app);
  expect([arrows(tiled, 'Error').length, tiled.shapes.filter(({ shape }) => shape === 'polygon').length]).toEqual([
    0, 4,
  ]);
});

test('in a scaled host, clicks land on their marks and the plain wheel scrolls the page', async ({ app }) => {
  await app.openHost(`<div style="transform: scale(0.6); transform-origin: 0 0; height: 4000px">
    <loop-scope views="domain"><script type="text/plain">{ S[i, j] : 0 <= i, j < 4 }</script></loop-scope></div>`);
  const figure = new Scope(app.page.locator('loop-scope'));
  const points = marks(await shown(figure));
  await app.page.mouse.click(...(await onScreen(canvas(figure, 'domain'), points[14]!)));
  expect((await figure.document()).selection).toEqual({ instance: { statement: 'S', point: [2, 3] } });
  await app.page.mouse.wheel(0, 100);
  await expect.poll(() => app.page.evaluate(() => scrollY)).toBeGreaterThan(0);
  expect(marks(await shown(figure))).toEqual(points);
});

test('playback tells done, running and waiting instances apart', async ({ app }) => {
  const state = JSON.stringify({ text: TRIANGLE, parameters: { N: 4 }, view: { playback: { step: 3 } } });
  await app.openHost(`<loop-scope views="domain" state='${state}'></loop-scope>`);
  const drawn = await shown(app);
  const ofStatement = plotted(drawn).filter(({ paint }) => JSON.stringify(paint?.role) === '{"Series":0}');
  const markers = ofStatement.filter(({ shape }) => shape === 'marker');
  expect(markers.map(({ filled }) => filled)).toEqual([true, true, true, ...Array<boolean>(7).fill(false)]);
  expect(await colourAt(canvas(app, 'domain'), markers[3]!.centre)).toBe('#7a2fe0');
});

test('repainting only what a step changed gives the pixels of a whole repaint', async ({ app }) => {
  await app.open('for (i = 1; i < N; i++) for (j = 1; j <= i; j++) A[i][j] = A[i-1][j] + A[i][j-1];');
  const pixels = () =>
    canvas(app, 'domain').evaluate((element: HTMLCanvasElement) => {
      const { data } = element.getContext('2d')!.getImageData(0, 0, element.width, element.height);
      return Array.from(
        data.filter((_, at) => at % 4 === 0),
        (red) => String.fromCharCode(red),
      ).join('');
    });
  const step = async () => {
    await app.button('Next tick').click();
    await app.settled();
  };
  // The first step changes every mark, so it repaints the whole picture.
  await step();
  const first = await pixels();
  const repaints = await recordRepaints(canvas(app, 'domain'));
  for (let count = 0; count < 8; count++) await step();
  const patched = await pixels();
  expect(new Set(await repaints())).toEqual(new Set(['areas']));
  expect(patched === first, 'the steps change no pixel').toBe(false);

  // Switching the theme there and back paints the same scene from scratch.
  for (let turn = 0; turn < 2; turn++) await app.button('Switch between light and dark').click();
  await app.settled();
  expect((await repaints()).at(-1)).toBe('whole');
  const whole = await pixels();
  const width = await canvas(app, 'domain').evaluate((element: HTMLCanvasElement) => element.width);
  const difference = (at: number) => Math.abs(whole.charCodeAt(at) - patched.charCodeAt(at));
  // Anti-aliasing depends a little on which shapes are drawn together. So a faint difference is tolerated along a thin
  // line, but not over a square of two by two pixels.
  const isPatch = (at: number) => [0, 1, width, width + 1].every((offset) => difference(at + offset) > 8);
  expect([...whole].flatMap((_, at) => (difference(at) > 64 || isPatch(at) ? [at] : []))).toEqual([]);
});
