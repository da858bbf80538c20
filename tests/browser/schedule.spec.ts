import type { Locator } from '@playwright/test';
import { expect, test, type App } from './harness';

const SWEEP = 'for (i = 1; i < N; i++)\n  for (j = 1; j < N; j++)\n    S: A[i][j] = A[i-1][j] + A[i][j-1];';
const PRODUCT =
  'for (i = 0; i < N; i++)\n  for (j = 0; j < N; j++)\n    for (k = 0; k < N; k++)\n      S: C[i][j] += A[i][k] * B[k][j];';

async function opened(app: App, text: string): Promise<Locator> {
  await app.open(text);
  return app.show('schedule');
}

function verdicts(panel: Locator): Locator {
  return panel.getByRole('treeitem').locator('.badge:last-child');
}

async function choose(app: App, loop: string, entry: string): Promise<void> {
  await app.button(`Transform ${loop}`).click();
  await app.button(entry).click();
  await app.settled();
}

test('in a matrix product i and j are parallel and k is a reduction', async ({ app }) => {
  const panel = await opened(app, PRODUCT);
  await expect(verdicts(panel)).toHaveText(['parallel', 'parallel', 'reduction on C']);
  await app.setParameter('N', 1000);
  await expect(panel.getByRole('treeitem').last()).toContainText('1,000,000,000×');
});

test('each count stays with its statement through folds, sliders and edits', async ({ app }) => {
  const [square, line] = [
    'for (i = 0; i < N; i++) for (j = 0; j < N; j++) A[i][j] = 0;',
    'for (k = 0; k < N; k++) B[k] = 0;',
  ];
  const panel = await opened(app, `${square}\n${line}`);
  await app.setParameter('N', 5);
  await expect(panel.locator('.count')).toHaveText(['25×', '5×']);
  await panel.locator('.folds').first().click();
  await app.setParameter('N', 40);
  await expect(panel.locator('.count')).toHaveText(['40×']);
  await panel.locator('.folds').first().click();
  await expect(panel.locator('.count')).toHaveText(['1,600×', '40×']);
  await app.paste(`${line}\nx = 0;\n${square}`);
  await app.setParameter('N', 3);
  await expect(panel.locator('.count')).toHaveText(['3×', '1×', '9×']);
});

test('a sweep has no parallel loop, and a click tells the distance and a pair', async ({ app }) => {
  const panel = await opened(app, SWEEP);
  await expect(verdicts(panel)).toHaveText(['sequential', 'sequential']);
  await verdicts(panel).first().click();
  await expect(panel).toContainText('at distance (1, 0): S(1, 1) writes A[1][1], which S(2, 1) then reads.');
  await verdicts(panel).last().click();
  await expect(panel).toContainText('at distance (0, 1)');
});

test('skew, interchange and tile take a sweep to a parallel wavefront', async ({ app }) => {
  const panel = await opened(app, SWEEP);
  await choose(app, 'j', 'Skew by i');
  await choose(app, 'i', 'Interchange with j');
  await expect(verdicts(panel)).toHaveText(['sequential', 'parallel']);
  await choose(app, 'j', 'Tile j and i');
  await expect(verdicts(panel)).toHaveText(['sequential', 'sequential', 'sequential', 'parallel']);
  await choose(app, 'j_tile', 'Expose parallelism');
  await expect(panel).toContainText('Now parallel: j_tile.');
  await expect(verdicts(panel)).toHaveText(['sequential', 'parallel', 'sequential', 'parallel']);
  await expect(panel.getByRole('textbox', { name: 'Script' })).toHaveValue(
    'skew j i\ninterchange i j\ntile j 4 i 4\nskew i_tile j_tile\ninterchange j_tile i_tile',
  );
  await expect(panel.locator('.lines .badge')).toHaveText(Array<string>(5).fill('legal'));
});

test('an illegal step stays applied, and can be undone and redone', async ({ app }) => {
  const panel = await opened(app, SWEEP);
  await choose(app, 'j', 'Reverse');
  await expect(panel).toContainText('S(1, 1) writes A[1][1], which S(1, 2) then reads; but now S(1, 2) runs first.');
  await expect(panel.getByRole('treeitem').nth(1)).toContainText('downwards');
  await panel.getByRole('button', { name: 'Undo' }).click();
  await expect(panel.getByRole('treeitem').nth(1)).not.toContainText('downwards');
  await panel.getByRole('button', { name: 'Redo' }).click();
  await expect(panel.locator('.lines .badge')).toHaveText(['illegal']);
});

test('a typed script and a pasted schedule are judged, and a fault keeps the text', async ({ app }) => {
  const panel = await opened(app, SWEEP);
  await app.button('Steps').click();
  const script = panel.getByRole('textbox', { name: 'Script' });
  await script.pressSequentially('skew j i');
  await expect(panel.locator('.lines .badge')).toHaveText(['legal']);
  // The cursor stays in the field while verdicts come and go.
  await app.page.keyboard.type('\ntil');
  await expect(panel.locator('.fault')).toContainText('til is not a step');
  await app.page.keyboard.type('e k 4');
  await expect(panel.locator('.fault')).toContainText('Line 2, column 6: there is no loop k');
  await expect(script).toHaveValue('skew j i\ntile k 4');
  await script.clear();
  await app.button('Paste a whole schedule').click();
  await panel.getByRole('textbox', { name: 'Pasted schedule' }).fill('{ S[i, j] -> [i + j, j] }');
  await expect(panel).toContainText('Every dependence is kept in order');
  await expect(verdicts(panel)).toHaveText(['sequential', 'parallel']);
});

test('a semicolon separates typed steps', async ({ app }) => {
  const panel = await opened(app, SWEEP);
  await app.button('Steps').click();
  await panel.getByRole('textbox', { name: 'Script' }).fill('skew j i; interchange i j # a; b');
  await expect(verdicts(panel)).toHaveText(['sequential', 'parallel']);
  await expect(panel.locator('.lines .badge')).toHaveText(['legal']);
});

test("the keys walk, select and fold the tree, and isl's words are an option", async ({ app }) => {
  const panel = await opened(app, PRODUCT);
  const rows = panel.getByRole('treeitem');
  await rows.first().press('End');
  await app.page.keyboard.press('Enter');
  expect((await app.document()).selection).toEqual({ statement: { name: 'S' } });
  await app.page.keyboard.press('ArrowLeft');
  await expect(rows.nth(2)).toBeFocused();
  await app.page.keyboard.press('ArrowLeft');
  await expect(rows).toHaveCount(3);
  await app.page.keyboard.press('ArrowRight');
  await expect(rows).toHaveCount(4);
  await app.button('Schedule options').click();
  await panel.getByLabel("isl's words").check();
  await expect(rows.first()).toContainText('domain');
});

test('the selection and a fold stay with their loops through steps, undo and edits', async ({ app }) => {
  const panel = await opened(app, PRODUCT);
  const rows = panel.getByRole('treeitem');
  const selected = panel.getByRole('treeitem', { selected: true });
  await rows.nth(1).press('Enter');
  await expect(selected).toContainText('for j');
  await app.button('Steps').click();
  await panel.getByRole('textbox', { name: 'Script' }).fill('interchange i j');
  await expect(rows.first()).toContainText('for j');
  await expect(selected).toContainText('for j');
  await panel.getByRole('button', { name: 'Undo' }).click();
  await expect(rows.first()).toContainText('for i');
  await expect(selected).toContainText('for j');

  // A new nest in front takes over the path that the folded loop had.
  await rows.nth(2).locator('.folds').click();
  await expect(rows).toHaveCount(3);
  await app.editor.press('ControlOrMeta+Home');
  await app.page.keyboard.insertText('for (p = 0; p < N; p++) for (q = 0; q < N; q++) for (r = 0; r < N; r++) x++;\n');
  await expect(rows).toContainText(['for p', 'for q', 'for r', 'x++', 'for i', 'for j', 'for k']);
  await expect(rows).toHaveCount(7);
});
