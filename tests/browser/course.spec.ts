// Goes through every lesson from the static files, with the network off, and follows the manual's links.

import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { DIST, expect, Scope, test } from './harness';

const TILED = `for (int a = 0; a < N; a += 4) for (int b = 0; b < N; b += 4)
  for (int i = a; i < min(a + 4, N); i++) for (int j = b; j < min(b + 4, N); j++) B[j][i] = A[i][j];`;
const SWAPPED = 'for (int i = 0; i < N; i++) for (int k = 0; k < N; k++) y[i] += A[i][k] * x[k];';

/** For each exercise: a wrong answer, what the page then says, and a right answer. */
const ANSWERS: Record<string, [string, string, string]> = {
  'count-triangle': ['21', 'ends with S(4, 5)', '15'],
  'count-stride': ['9', 'S(6, 0) has yet to run', '16'],
  'flow-vectors': ['(1, 1) (2, 0)', 'lie (1, 1) apart', '(1, -1) (2, 0)'],
  'anti-vectors': ['none', 'S(1, 0) reads A[1][2]', '(0, 2)'],
  'outer-verdict': ['sequential', 'there is none', 'parallel'],
  'inner-verdict': ['parallel', 'only accumulate', 'reduction'],
  distribute: ['distribute i', 'illegal', 'reorder T S; distribute i'],
  interchange: ['skew j i', 'Loop i carries', 'interchange i j'],
  skew: ['interchange t i', 'illegal', 'skew i t'],
  'tile-by-hand': [TILED.replace('min(b + 4, N)', 'b + 4'), 'Different: B[5][0] at N = 5', TILED],
  'column-sums': ['reverse j', 'misses, of which A', 'interchange j i'],
  transpose: ['interchange i j', 'There are 320 misses', 'tile i 4 j 4'],
  wavefront: ['schedule S (i + j, i)', 'Loop i carries', 'schedule S (2i + j, i)'],
  'interchange-by-hand': [SWAPPED.replace('x[k]', 'x[i]'), 'Different: y[0]', SWAPPED],
  'dominators-of-join': ['B1 B3', 'B1 → B4', 'B1'],
  'dominators-in-loop': ['B1 B2', 'passes B3', 'B1 B2 B3 B5'],
  'live-in': ['a b x', 'assigned first', 'a b'],
  'live-in-loop': ['p k n', 'x is missing', 'k, n, p, x'],
};

for (const lesson of readdirSync('www/course').filter((name) => name !== 'index.html')) {
  test(`the lesson ${lesson} draws its figures and marks its exercises`, async ({ app, page, context }) => {
    await context.setOffline(true);
    await page.goto(pathToFileURL(`${DIST}/course/index.html`).href);
    await page.locator(`main a[href="${lesson}"]`).click();
    for (const element of await page.locator('loop-scope:not([exercise])').all()) {
      await element.scrollIntoViewIfNeeded();
      await new Scope(element).settled();
      await expect(element.locator('canvas, .code').first()).toBeVisible();
      await expect(element.locator('.notice, .remark, .fault, .diagnostics .error')).toHaveCount(0);
    }
    await expect(page.locator('loop-scope[exercise]')).not.toHaveCount(0);
    for (const element of await page.locator('loop-scope[exercise]').all()) {
      const [scope, feedback] = [new Scope(element), element.locator('.feedback')];
      const [wrong, reason, right] = ANSWERS[(await element.getAttribute('id'))!]!;
      await element.scrollIntoViewIfNeeded();
      await scope.settled();
      await expect(element.locator('.badge, .pragma, .playback')).toHaveCount(0);
      await expect(element.locator('.picture-description', { hasText: /arrows|IN |dominat/ })).toHaveCount(0);
      await scope.answer(wrong);
      await expect(feedback).toContainText('Not yet');
      await expect(feedback).toContainText(reason);
      await expect(element.locator('canvas').first()).toBeVisible();
      await expect(element).not.toContainText('not in this picture');
      await scope.answer(right);
      await expect(feedback.locator('.badge')).toHaveText('Right');
    }
    expect(app.page.url()).toContain('file:');
  });
}

test('every link of the course and the manual leads to a file and a heading that exist', () => {
  for (const folder of ['course', 'manual']) {
    for (const name of readdirSync(`${DIST}/${folder}`).filter((name) => name.endsWith('.html'))) {
      const base = pathToFileURL(`${DIST}/${folder}/${name}`);
      for (const [, href = ''] of readFileSync(base, 'utf8').matchAll(
        /<(?:a|img|link) [^>]*?(?:href|src)="(?!http)(.*?)"/g,
      )) {
        const target = new URL(href, base);
        expect(existsSync(target), `${href} in ${name}`).toBe(true);
        if (target.hash)
          expect(
            readFileSync(target, 'utf8').includes(`id="${decodeURI(target.hash.slice(1))}"`),
            `${href} in ${name}`,
          ).toBe(true);
      }
    }
  }
});
