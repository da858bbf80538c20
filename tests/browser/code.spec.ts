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
