// Tests exports that are large or take long.

import { canvas, scene } from './drawn';
import { expect, test } from './harness';
import { loopsGraph, TRIANGLE } from './samples';

test('a graph is exported whole and readable, under its name, and never with the minimap', async ({ app, page }) => {
  await app.open(loopsGraph('_ZN4maze4walkEi', 2, 60));
  const onScreen = await scene(canvas(app, 'cfg'));
  await app.button('Export').click();
  const whole = await app.saved('Control flow as SVG');
  expect(whole.name).toBe('maze-walk.svg');
  const part = String(await app.exported('The part in view as SVG'));
  expect(part).not.toContain('body1_59');
  expect(part.match(/<rect/g)!.length).toBeLessThan(
    onScreen.shapes.filter(({ shape }) => shape === 'box').length - 100,
  );
  await page.goto(app.hostFile(whole.name, whole.content));
  for (const name of ['entry', 'body1_59']) {
    expect((await page.getByText(name, { exact: true }).boundingBox())!.height).toBeGreaterThan(11);
  }
});

test('dashed lines do not swell the SVG of a tangled graph', async ({ app }) => {
  const edges = Array.from({ length: 100 }, (_, at) => `n${at} -> n${at + 1} -> n${at}; entry -> n${at};`);
  await app.open(`digraph { ${edges.join('\n')} }`);
  const svg = await app.exported('Control flow as SVG');
  expect(String(svg)).toContain('n99');
  expect(svg.length).toBeLessThan(500_000);
});

test('exported code keeps its indentation', async ({ app, page }) => {
  await app.open(TRIANGLE);
  await page.goto(app.hostFile('code.svg', await app.exported('Code as SVG')));
  const start = (words: string) =>
    page.getByText(words).evaluate((text: SVGTextElement) => text.getStartPositionOfChar(0).x);
  expect(await start('for (int j')).toBeGreaterThan(await start('for (int i'));
});

test('a PNG that is too large for the browser is scaled or refused', async ({ app, page }) => {
  await app.open(loopsGraph('tall', 1, 300));
  const height = (await app.exported('Control flow as PNG')).readUInt32BE(20);
  expect(height).toBeGreaterThan(10_000);
  expect(height).toBeLessThanOrEqual(16_384);
  await app.paste(loopsGraph('taller', 1, 3000));
  await app.button('Export').click();
  await app.button('Control flow as PNG').click();
  await expect(page.getByRole('alert')).toContainText('too large for a readable PNG');
});

test('exporting a long cache run shows progress and can be cancelled', async ({ app, page }) => {
  await app.open(TRIANGLE);
  await app.setParameter('N', 200_000);
  await app.button('Export').click();
  await app.button('Cache as SVG').click();
  await expect(page.getByRole('progressbar', { name: 'Progress of the export' })).toHaveAttribute('value', /^0/);
  await app.button('Cancel').click();
  await app.setParameter('N', 4);
  expect(String(await app.exported('Cache as SVG'))).toContain('miss');
});
