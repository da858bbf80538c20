// Tests captions, terms, Help, exercises in links and frames, and the second editor.

import { serve } from '../../tools/static-server.mjs';
import { DIST, expect, Scope, test } from './harness';

const SWEEP = 'for (int i = 1; i < N; i++)\n  for (int j = 1; j < N; j++)\n    S: A[i][j] = A[i-1][j] + A[i][j-1];\n';

test('each picture has a sentence about this program, whose terms explain themselves', async ({ app }) => {
  await app.open(SWEEP);
  const caption = app.panel('domain').locator('.caption');
  await expect(caption).toContainText('Each dot is one run, or instance, of S, placed by its i and j; an arrow');
  await caption.getByRole('button', { name: 'dependence' }).click();
  await expect(caption.locator('.definition')).toContainText('A[i] = A[i-1] + 1');
  await app.page.keyboard.press('Escape');
  for (const [view, words] of [
    ['cfg', 'basic block'],
    ['dependences', 'instances of S'],
    ['memory', 'element of A'],
    ['cache', 'misses of A'],
  ] as const) {
    await expect((await app.show(view)).locator('.caption')).toContainText(words);
  }
  await app.panel('schedule').locator('.row .badge', { hasText: 'tileable' }).click();
  await app.panel('schedule').locator('.why').getByRole('button', { name: 'tileable' }).click();
  await expect(app.panel('schedule').locator('.definition')).toContainText('cut into blocks');
});

test('Help leads to the keys, the steps and, with the server gone, the course and the manual', async ({
  app,
  page,
}) => {
  const server = await serve({ '/': DIST });
  await page.goto(server.origin);
  await expect.poll(() => page.evaluate(() => navigator.serviceWorker.controller?.state)).toBe('activated');
  server.close();
  await app.button('Help').click();
  await expect(page.locator('.help')).toContainText('undo, redo');
  await app.button('Step syntax').click();
  await expect(page.locator('.help')).toContainText('skew j i 2');
  const [tab] = await Promise.all([
    page.context().waitForEvent('page'),
    page.getByRole('link', { name: /^Manual/ }).click(),
  ]);
  await tab.getByRole('link', { name: 'Steps', exact: true }).click();
  await expect(tab.getByRole('heading', { level: 1 })).toHaveText('Transforming loops');
  await tab.goto(`${server.origin}/course/`);
  await tab.getByRole('link', { name: 'Dependences' }).click();
  await expect(new Scope(tab.locator('loop-scope').first()).description()).toContainText('25 instances');
});

test('Share makes an exercise of the steps, which gives nothing away and survives a reload', async ({ app, page }) => {
  await app.open(SWEEP);
  await app.button('Steps').click();
  await page.getByRole('textbox', { name: 'Script' }).fill('skew j i\ninterchange i j');
  await app.button('Share').click();
  const text = page.getByRole('textbox', { name: 'Text to share' });
  await expect(text).toHaveValue(/#v1=/);
  const plain = await text.inputValue();
  await page.getByLabel('As an exercise').check();
  await expect(page.getByLabel('Question', { exact: true })).toContainText('innermost loop is parallel');
  await expect(text).not.toHaveValue(plain);
  const link = await text.inputValue();
  await app.button('Embed').click();
  await expect(text).toHaveValue(/<loop-scope exercise="parallel-inner">/);

  await page.goto('about:blank');
  await page.goto(link);
  await app.settled();
  expect((await app.document()).steps).toBe('');
  await expect(app.element).not.toContainText(/sequential|tileable|arrow|Optimise|pragma/);
  await expect(app.editor).toHaveAttribute('aria-readonly', 'true');
  await app.button('Transform j').click();
  await expect(page.locator(':popover-open')).toContainText('Reverse');
  await expect(page.locator(':popover-open')).not.toContainText('Expose');
  await page.keyboard.press('Escape');
  await app.answer('reverse j');
  await expect(app.description()).toContainText('Out of order: S(1, 1)');
  await page.getByRole('textbox', { name: 'Script' }).fill('reverse k');
  await expect(page.locator('.script .fault')).toContainText('Line 1');
  await expect(page.locator('.feedback')).toBeEmpty();
  await app.answer('skew j i; interchange i j');
  await expect(app.description()).toContainText('arrows');
  await page.reload();
  await expect(app.panel('schedule').locator('.row .badge.good').first()).toBeVisible();
  await app.button('Leave the exercise').click();
  await expect(app.editor).not.toHaveAttribute('aria-readonly', 'true');
});

test('an element and a frame report each attempt', async ({ app, page }) => {
  await app.openHost(`<loop-scope exercise="verdict j"><pre>${SWEEP.replaceAll('<', '&lt;')}</pre></loop-scope>
    <iframe src="${app.url}?embed&exercise=instances&parameters=N=4" width="900" height="520"></iframe>
    <script>
      window.heard = [];
      addEventListener('loopscope-attempt', ({ detail }) => heard.push(detail));
      addEventListener('message', ({ data }) => data.type === 'loopscope-attempt' && heard.push(data));
    </script>`);
  await app.settled();
  await app.button('Check').click();
  await expect(app.element.locator('.feedback')).toContainText('Choose one');
  await app.answer('parallel');
  await expect(app.description()).toContainText('The loop carries this: S(1, 1)');
  await app.button('Give up').click();
  await expect(app.element.locator('.feedback')).toContainText('The answer is sequential');
  const framed = new Scope(page.frameLocator('iframe').locator('loop-scope'));
  await framed.settled();
  await expect(framed.element.locator('canvas')).toHaveCount(0);
  await framed.answer('5');
  await expect(framed.description()).toContainText('Iteration domain');
  await expect(framed.element).not.toContainText('6 instances');
  await framed.answer('6');
  await expect
    .poll(() => page.evaluate('heard'))
    .toMatchObject([
      { exercise: 'verdict j', answer: 'parallel', correct: false, attempts: 1 },
      { correct: false, gaveUp: true },
      { type: 'loopscope-attempt', answer: '5', correct: false },
      { type: 'loopscope-attempt', correct: true, attempts: 2 },
    ]);
});

test('an author is told of a task that does not fit, and can lock the text alone', async ({ app, page }) => {
  const pre = `<pre>${SWEEP.replaceAll('<', '&lt;')}</pre>`;
  await app.openHost(`<loop-scope editable="steps" views="source schedule" height="300">${pre}</loop-scope>
    <loop-scope exercise="verdict k" height="250">${pre}</loop-scope><loop-scope exercise="<b>fast" height="250">${pre}</loop-scope>`);
  await expect(page.getByRole('alert').first()).toContainText('does not fit the program');
  await expect(page.getByRole('alert').last()).toContainText('“<b>fast” is not an exercise');
  await expect(app.editor).toHaveAttribute('aria-readonly', 'true');
  await expect(app.button('Transform j')).toBeAttached();
});

test('the second editor compares a rewrite, and is stored and undone with the rest', async ({ app, page }) => {
  await app.open('for (int i = 0; i < N; i++) s += A[i];');
  await app.setParameter('N', 1);
  await app.button('Check a rewrite of this program').click();
  const [editor, verdict] = [page.getByRole('textbox', { name: 'Rewritten text' }), page.locator('.rewrite .why')];
  await expect(verdict).toContainText('still a copy');
  for (const [text, expected] of [
    ['for (int i = N - 1; i >= 0; i--) s += A[i];', 'The same but for the order of a sum'],
    ['for (int i = 0; i < N; i++) s += A[i]', 'Line 1, column'],
    ['for (int k = 0; k < N; k++) s = A[k] + s;', 'no proof for all sizes'],
    ['for (int i = 0; i + 1 < N; i += 2) { s += A[i]; s += A[i+1]; }', 'Different: s at N = 5'],
  ] as const) {
    // Moving the cursor starts another step of undo.
    await editor.press('Home');
    await editor.fill(text);
    await expect(verdict).toContainText(expected);
  }
  await editor.press('ControlOrMeta+z');
  await expect(verdict).toContainText('no proof');
  await page.reload();
  await expect(editor).toContainText('A[k]');
  await app.paste(SWEEP);
  await expect(editor).toHaveCount(0);
});
