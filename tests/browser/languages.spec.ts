import { readFileSync } from 'node:fs';
import { expect, test } from './harness';

const example = (name: string) => readFileSync(`www/examples/${name}`, 'utf8');

for (const [file, language, keyword, statement, code] of [
  ['smoothing.py', 'Python', 'def', 'u[1:-1]', 'for e in range(1, n - 1):'],
  ['product.f90', 'Fortran', 'subroutine', 'c(i, j) =', '!$omp parallel do'],
  ['blur.mlir', 'MLIR', 'func.func', 'affine.store', 'shown as C'],
] as const) {
  test(`${language} is coloured, linked with its statements, and has code and a graph`, async ({ app }) => {
    await app.open(example(file));
    await expect(app.panel('source')).toContainText(`${language} ·`);
    await expect(app.element.locator('.token-keyword').getByText(keyword, { exact: true }).first()).toBeVisible();
    await app.putCursorIn(statement);
    await expect.poll(async () => JSON.stringify(await app.document())).toMatch(/"S_\d/);
    await expect(await app.show('code')).toContainText(code);
    await app.show('cfg');
    await expect(app.description('cfg')).toContainText('loops');
  });
}

test('another language replaces the first, and undo brings that back', async ({ app }) => {
  await app.open(example('edit-distance.py'));
  await app.paste(example('substitution.f'));
  await expect(app.panel('schedule')).toContainText('X(J) = X(J) / T(J, J)');
  await app.button(/^Undo/).first().click();
  await expect(app.panel('schedule')).toContainText('cost[i][j] = min(');
});
