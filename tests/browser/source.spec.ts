// Tests C in the page: the examples, the positions of messages, and the link between the editor and the pictures.

import { readdirSync } from 'node:fs';
import { expect, test, type App } from './harness';

const LOOPS = '// 0 ≤ i\nfor (i = 0; i < 4; i++) {\n  A[i] = 0;\n  B[i] = A[i];\n}\nreturn B[0];\n';

async function clickInText(app: App, line: string): Promise<void> {
  await app.editor.locator('.cm-line', { hasText: line }).click({ position: { x: 40, y: 8 } });
  await app.settled();
}

async function marked(app: App): Promise<string> {
  return (await app.editor.locator('.selected-source').allTextContents()).join('');
}

test('every example is read without a warning and draws a picture', async ({ app }) => {
  await app.open();
  const texts = new Set<string>();
  const entries = app.element.locator(':popover-open').getByRole('button');
  await app.button('Examples').click();
  await entries.first().waitFor();
  const count = await entries.count();
  await app.page.keyboard.press('Escape');
  for (let position = 0; position < count; position++) {
    await app.button('Examples').click();
    await entries.nth(position).click();
    await app.settled();
    texts.add((await app.document()).text);
    await expect(app.element.locator('.diagnostics :is(.error, .warning)')).toHaveCount(0);
    await expect(app.element.locator('.remark, .fault')).toHaveCount(0);
    await expect(app.element.locator('canvas').first()).toBeVisible();
  }
  expect(texts.size).toBe(readdirSync('www/examples').length);
});

test('the cursor selects a statement, a loop or a block', async ({ app }) => {
  await app.open(LOOPS);
  const selection = async () => (await app.document()).selection;
  await clickInText(app, 'B[i] = A[i]');
  await expect.poll(selection).toEqual({ statement: { name: 'S_1' } });
  await clickInText(app, 'for (i');
  await expect.poll(selection).toEqual({ node: { path: [0], member: 0 } });
  await clickInText(app, 'return');
  await expect.poll(selection).toMatchObject({ block: { procedure: 'program' } });
});

test('a selection in a picture is marked in the text', async ({ app }) => {
  await app.open(LOOPS);
  await (await app.show('schedule')).getByText('B[i] = A[i]').first().click();
  await expect.poll(() => marked(app)).toBe('B[i] = A[i];');

  await app.paste('digraph {\n  first -> second\n  first [label="x = 1"]\n}');
  await app.panel('cfg').locator('canvas').press('ArrowDown');
  await expect.poll(() => marked(app)).toContain('first');
});

test('the warning of an access outside its array follows the parameter', async ({ app }) => {
  await app.open('double A[20];\nfor (i = 0; i < n; i++)\n  A[i] = 0;');
  const messages = app.element.locator('.diagnostics');
  await expect(messages).toHaveCount(0);
  await app.setParameter('n', 21);
  await expect(messages).toContainText(/3:3.*A\[20\].* at i = 20, n = 21/);
});

test('a function that cannot be modelled keeps its graph, and says why', async ({ app }) => {
  await app.open('void f(int n, int *p) {\n  for (int i = 0; i < n; i++)\n    if (p[i]) goto out;\nout:;\n}');
  await expect(app.element.locator('.diagnostics')).toContainText(/warning 3:15.*goto/);
  await expect(app.panel('cfg').locator('canvas')).toBeVisible();
});

test('two pragmas with nothing between say “no statements”', async ({ app }) => {
  await app.open('#pragma scop\n#pragma endscop\n');
  await expect(app.panel('source')).toContainText('no statements');
});
