import { expect, test } from './harness';

const STENCIL = `for (int t = 0; t < T; t++) {
  for (int i = 1; i < N - 1; i++) B[i] = A[i - 1] + A[i + 1];
  for (int i = 1; i < N - 1; i++) A[i] = B[i - 1] + B[i + 1];
}`;
const SUM = 'for (int i = 0; i < N; i++) s += A[i];';

test('Optimise writes legal steps, draws small tiles, and is undone in one go', async ({ app }) => {
  await app.open(STENCIL);
  await app.button('Optimise').click();
  await expect(app.panel('schedule')).toContainText('Optimised: 1 nest tiled');
  await expect(app.element.getByRole('region', { name: 'Steps' })).toContainText('Every dependence is kept in order');
  await expect(app.description()).toContainText('Tiles are drawn 4 wide');
  await expect(await app.show('code')).toContainText('#pragma omp simd');
  await app.button(/^Undo/).first().click();
  expect((await app.document()).steps).toBe('');
});

test('the reasoning steps through the hyperplanes, follows the options, and survives a reload', async ({ app }) => {
  await app.open(STENCIL);
  await app.button('Optimise').click();
  await app.button('Why?').click();
  const card = app.element.getByRole('region', { name: 'Reasoning' });
  await expect(card).toContainText('Hyperplane t for');
  await app.button('Next decision').click();
  await expect(card).toContainText('Hyperplane 2t + i');
  await expect(card.locator('.level').first()).toBeAttached();
  await app.button('Next decision').click();
  await expect(card.getByRole('table').first()).toContainText('A[i - 1]');
  await app.button('How to optimise').click();
  await app.element.getByLabel('Diamond tiles').check();
  await expect(card).toContainText('Hyperplane 2t − i');
  await expect.poll(() => app.page.evaluate(() => JSON.stringify(localStorage))).toMatch(/diamonds\W+true/);
  await app.page.reload();
  await expect(card).toContainText('Hyperplane 2t − i');
  await app.paste(SUM);
  await expect(app.panel('schedule')).not.toContainText('2t − i');
});

test('reductions are reordered only after the switch is set', async ({ app }) => {
  await app.open(SUM);
  await app.button('Optimise').click();
  await expect(app.panel('schedule')).toContainText('No better schedule was found.');
  await app.button('How to optimise').click();
  await app.element.getByLabel('Reorder reductions').check();
  await app.page.keyboard.press('Escape');
  await app.button('Optimise').click();
  await expect(await app.show('code')).toContainText('simd reduction(+: s)');
});
