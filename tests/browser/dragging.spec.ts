// Tests transforming by hand: dragging a domain, an edge and a row of the outline, and the keys that do the same.

import { canvas, scene } from './drawn';
import type { App } from './harness';
import { expect, test } from './harness';

const SWEEP = 'for (int i = 1; i < N; i++)\n  for (int j = 1; j < N; j++)\n    S: A[i][j] = A[i-1][j] + A[i][j-1];\n';
const PAIR = 'for (int i = 1; i < N; i++) {\n  S: A[i] = B[i];\n  T: C[i] = A[i];\n}\n';

const steps = async (app: App) => (await app.document()).steps;

/** Returns where the marks of a statement lie in the window, and how far apart they are. */
async function marks(app: App, series = 0) {
  const { x, y } = (await canvas(app, 'domain').boundingBox())!;
  const { shapes } = await scene(canvas(app, 'domain'));
  // The last marker of a series is the one in the legend.
  const own = shapes.filter((it) => it.shape === 'marker' && it.series === series && it.filled);
  const all = own.map((it) => it.centre).slice(0, -1);
  const [xs, ys] = [all.map((it) => x + it[0]), all.map((it) => y + it[1])];
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  return { left, right, top, bottom, pitch: (right - left) / (new Set(xs).size - 1) };
}

async function hold(app: App, from: [number, number], to: [number, number]) {
  await app.page.mouse.move(...from);
  await app.page.mouse.down();
  await app.page.mouse.move(...to, { steps: 6 });
  await app.settled();
}

test('dragging an edge skews, the verdict follows, and only letting go adds a step', async ({ app, page }) => {
  await app.open(SWEEP);
  const { left, right, top, bottom } = await marks(app);
  const [middle, half] = [(left + right) / 2, (right - left) / 2];
  await hold(app, [middle, top], [middle + half, top]);
  const draft = app.panel('domain').locator('.draft');
  await expect(draft).toHaveText('skew j ilegal');
  await expect(app.description()).toContainText('runs over i + j');
  expect(await steps(app)).toBe('');
  await page.keyboard.press('Escape');
  await page.mouse.up();
  await expect(draft).toHaveCount(0);
  await app.settled();
  expect(await steps(app)).toBe('');

  await hold(app, [right, (top + bottom) / 2], [right, (top + bottom) / 2 + half]);
  await expect(draft).toHaveText('skew i j -1illegal');
  await expect(app.description()).toContainText('Out of order');
  await page.mouse.up();
  expect(await steps(app)).toBe('skew i j -1');
  await page.keyboard.press('ControlOrMeta+z');
  expect(await steps(app)).toBe('');
});

test('dragging a statement shifts it, and a click still selects', async ({ app, page }) => {
  await app.open(PAIR);
  const { left, top, pitch } = await marks(app, 1);
  await page.mouse.click(left, top);
  await expect.poll(async () => (await app.document()).selection).toMatchObject({ instance: { statement: 'T' } });
  const again = await marks(app, 1);
  await hold(app, [again.right, again.top], [again.right + 2 * pitch, again.top]);
  await page.mouse.up();
  expect(await steps(app)).toBe('shift T.i 2');
  await app.settled();
  await page.keyboard.press('Alt+ArrowLeft');
  expect(await steps(app)).toBe('shift T.i 2\nshift T.i -1');
});

test('dragging a row interchanges or reorders, and so do the keys', async ({ app, page }) => {
  await app.open(SWEEP);
  const rows = app.panel('schedule').getByRole('treeitem');
  const drag = async (from: number, to: number) => {
    const [start, end] = [(await rows.nth(from).boundingBox())!, (await rows.nth(to).boundingBox())!];
    await hold(app, [start.x + 90, start.y + 10], [end.x + 90, end.y + 10]);
  };
  await drag(1, 0);
  await expect(app.panel('schedule').locator('.draft')).toHaveText('interchange i jlegal');
  await expect(rows.first()).toContainText('for j');
  await page.mouse.up();
  await app.settled();
  expect(await app.document()).toMatchObject({ steps: 'interchange i j', selection: null });
  await rows.first().press('Alt+ArrowDown');
  await expect(rows.nth(1)).toContainText('for j');
  await expect(rows.nth(1)).toBeFocused();
  await app.panel('domain').locator('canvas').press('Alt+Shift+ArrowRight');
  expect(await steps(app)).toBe('interchange i j\ninterchange j i\nskew j i');

  await app.paste(PAIR);
  await drag(1, 2);
  await expect(app.panel('schedule').locator('.draft')).toHaveText('reorder T Sillegal');
  await page.mouse.up();
  await app.settled();
  await rows.nth(2).press('Alt+ArrowUp');
  await expect.poll(() => steps(app)).toBe('reorder T S\nreorder S T');
});
