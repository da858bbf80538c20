// The dependence graph, the answers to "why", and what a program opens on.

import { expect, test } from './harness';

const CHAIN = `for (i = 8; i < n; i++) {
  S: a[i] = a[i - 8] + b[2 * i + 1];
  T: b[2 * i] = a[i];
}`;
const TWO_NESTS = `for (k = 0; k < n; k++) Z: v[k] = 0;
for (t = 0; t < T; t++) for (i = 1; i < n; i++) for (j = 1; j < n; j++) S: A[i][j] = A[i - 1][j] + A[i][j - 1];`;

test('the graph takes the middle in one click, and is filtered, linked and exported', async ({ app, page }) => {
  await app.open(CHAIN);
  await app.button('Dependence graph in the middle').click();
  await expect(app.panel('dependences')).toHaveClass(/main/);
  await expect(app.description('dependences')).toContainText('S to S: true a (8) level 1.');
  await app.panel('dependences').getByLabel('Level').selectOption('loop-independent');
  await expect(app.description('dependences')).not.toContainText('A cycle');
  await app.panel('dependences').locator('canvas').press('ArrowDown');
  await expect(app.panel('schedule').getByRole('treeitem', { selected: true })).toContainText('a[i - 8]');
  await page.waitForTimeout(600);
  await page.reload();
  await expect(app.panel('dependences').getByLabel('Level').locator('option:checked')).toHaveText('loop-independent');
  expect(String(await app.exported('Dependence graph as SVG'))).toContain('true a (0)');
});

test('two references get their system, and a solution or the test that rules it out', async ({ app }) => {
  await app.open(CHAIN);
  await app.button('Dependences').click();
  await expect(app.panel('domain').locator('.dependence').first()).toContainText('a[i] → a[i - 8]');
  await app.button('Why?').click();
  const why = app.element.getByRole('region', { name: 'Why' });
  await expect(why).toContainText('i = 8, i′ = 16 is a solution');
  await expect(app.editor.locator('.selected-source')).toHaveCount(2);
  await why.getByLabel('First reference').selectOption('T writes b[2 * i]');
  await why.getByLabel('Second reference').selectOption('S reads b[2 * i + 1]');
  await expect(why).toContainText('The GCD test: in 2i = 2i′ + 1');
  await expect(app.panel('schedule')).toContainText('vectorisable up to 8');
});

test('after a step, the matrix and the new distance vectors are shown', async ({ app }) => {
  await app.open('for (i = 1; i < n; i++) for (j = 1; j < n; j++) A[i][j] = A[i - 1][j + 1];');
  await expect(app.button('New loops')).toHaveCount(0);
  await app.button('Steps').click();
  await app.element.getByRole('textbox', { name: 'Script' }).fill('interchange i j');
  await app.button('Matrices').click();
  await expect(app.element.locator('.matrix .entry')).toHaveText(['0', '1', '1', '0']);
  await expect(app.element.locator('.vectors tbody td')).toHaveText([/true A/, '(1, -1)', '(-1, 1) reversed']);
});

test('a large bound gets a slider for the pictures, and the counts stay as written', async ({ app }) => {
  await app.open('#define N 1000\nfor (i = 0; i < N; i++) A[i + 4] = A[i];');
  await expect(app.description()).toContainText('N = 20 in place of 1000');
  await app.setParameter('N', 3);
  await expect(app.description()).toContainText('3 instances');
  await expect(app.panel('schedule')).toContainText('1,000×');
  await expect(app.element.locator('.caveat')).toBeVisible();
});

test('one nest opens in a slice, which can be moved, and the others are a click away', async ({ app }) => {
  await app.open(TWO_NESTS);
  await expect(app.description()).toContainText(/Only the slice t = \d/);
  await app.element.getByRole('spinbutton', { name: 'Value of t' }).fill('3');
  await expect(app.description()).toContainText(/One of 2 nests.*t = 3/);
  await app.button('Z').click();
  await expect(app.description()).toContainText('k across');
  await app.button('All').click();
  await expect(app.description()).toContainText(/v\[k\].*A\[i\]/);
});

test('a long program opens on its graph, and the source folds away', async ({ app }) => {
  await app.open(
    `for (i = 1; i < n; i++) {${[...'abcdefghjklmo'].map((it) => `${it}[i] = ${it}[i - 1];`).join('\n')}}`,
  );
  await expect(app.panel('dependences')).toHaveClass(/main/);
  await app.button('Fold the source away').click();
  await expect(app.editor).toBeHidden();
  await app.button('Show the source').click();
  await expect(app.editor).toBeVisible();
});

test('selecting a point opens no card on the control-flow graph', async ({ app }) => {
  await app.open(CHAIN);
  await app.panel('domain').locator('canvas').press('ArrowRight');
  await expect.poll(async () => (await app.document()).selection).toHaveProperty('instance');
  await app.settled();
  await expect(app.element.getByRole('region', { name: 'Selected block' })).toHaveCount(0);
});

test('a few small graphs stand side by side until one is picked', async ({ app }) => {
  await app.open([...'fgh'].map((name) => `digraph ${name} { a -> b }`).join('\n'));
  await expect(app.panel('cfg').locator('canvas')).toHaveCount(3);
  await app.button('g').click();
  await expect(app.panel('cfg').locator('canvas')).toHaveCount(1);
  await app.button('Clear: Only this procedure').click();
  await expect(app.panel('cfg').locator('canvas')).toHaveCount(3);
});

test('a figure has only its picture and sliders, and the height that it needs', async ({ app }) => {
  const figure = (attributes: string, text: string) =>
    `<loop-scope figure ${attributes}><pre>${text}</pre></loop-scope>`;
  await app.openHost(figure('arrows="anti"', 'for (i = 0; i &lt; n; i++) A[i] = A[i + 1] + A[i - 1];'));
  await expect(app.description()).toContainText('arrows: write after read.');
  await expect(app.element.getByRole('slider')).toHaveCount(1);
  await expect(app.element.getByRole('button')).toHaveCount(0);
  const line = (await app.element.boundingBox())!.height;
  const nest = 'for (i = 0; i &lt; n; i++) for (j = 0; j &lt; n; j++) A[i][j] = 0;';
  await app.openHost(figure('steps="skew j i" coordinates="both"', nest));
  await expect(app.description()).toContainText(/original iterators.*new loops/);
  expect((await app.element.boundingBox())!.height).toBeGreaterThan(line + 100);
});
