import { readFileSync } from 'node:fs';
import { expect, test } from './harness';

test('the generated loops follow the steps and share the selection', async ({ app }) => {
  await app.openHost(`<loop-scope views="code" steps="interchange i j"><script type="text/plain">
    for (i = 0; i < N; i++) for (j = 0; j <= i; j++) Fill: A[i][j] = i<b>j;
  </script></loop-scope>`);
  await app.settled();
  const lines = (await app.show('code')).locator('.line');
  await expect(lines).toHaveText([
    '#pragma omp parallel for',
    'for (int j = 0; j < N; j++)',
    'for (int i = j; i < N; i++)',
    'A[i][j] = i < b > j;',
  ]);
  await lines.last().click();
  await expect(lines.last()).toHaveAttribute('aria-pressed', 'true');
  expect((await app.document()).selection).toEqual({ statement: { name: 'Fill' } });
});

test('Copy and Save give the whole file, with the new loops in place of the old', async ({ app, page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  const [before, after] = ['// Scales a matrix.\nvoid scale(int n, int m, int ld, double *A) {\n', '}\nint calls;\n'];
  const loops = '  for (int i = 0; i < n; i++)\n    for (int j = 0; j < m; j++)\n      A[i * ld + j] *= 2;\n';
  await app.open(before + loops + after);
  await app.element.evaluate((element) => element.setAttribute('steps', 'interchange i j'));
  const panel = await app.show('code');
  await expect(panel.locator('.line').filter({ hasText: 'for (' }).first()).toContainText('int j');
  await expect(panel).toContainText('m ≤ ld; the file tests that');

  await app.button('Copy').click();
  await expect(panel.getByRole('status')).toContainText('Copied');
  const file = await page.evaluate(() => navigator.clipboard.readText());
  expect(file.slice(0, before.length)).toBe(before);
  expect(file.slice(-after.length)).toBe(after);
  expect(file).toMatch(/if \(.*ld.*for \(int j.*for \(int i.*else.*for \(int i.*for \(int j/s);

  const [download] = await Promise.all([page.waitForEvent('download'), app.button('Save as C').click()]);
  expect(download.suggestedFilename()).toBe('loops.c');
  expect(readFileSync(await download.path(), 'utf8')).toBe(file);
});

test('a variable stride is drawn at the value of its slider', async ({ app }) => {
  await app.open('void f(int n, int s, double *A) { for (int i = 0; i < n; i += s) A[i] = 0; }');
  await app.setParameter('n', 12);
  await app.setParameter('s', 3);
  await expect(app.description()).toContainText('4 instances');
  await app.setParameter('s', 2);
  await expect(app.description()).toContainText('6 instances');
  await expect(await app.show('schedule')).toContainText('s = 2');
});
