// Tests each example of www/hosts in its real host. `.ci/run` installs the site generators. Elsewhere, a test is
// skipped if its generator is not on the PATH.

import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { canvas, scene, texts } from './drawn';
import { DIST, Scope, expect, skipIfMissing, test, type App } from './harness';

/** Copies an example to the test's site, with the script in the folder where its recipe wants it. */
function copyExample(app: App, example: string, scriptFolder = '.'): void {
  cpSync(join('www/hosts', example), example.includes('.') ? join(app.folder, example) : app.folder, {
    recursive: true,
  });
  cpSync(join(DIST, 'loopscope.js'), join(app.folder, scriptFolder, 'loopscope.js'));
}

function generate(app: App, program: string, ...parameters: string[]): void {
  execFileSync(program, parameters, { cwd: app.folder, stdio: 'pipe' });
}

async function visit(app: App, path: string): Promise<void> {
  await app.page.goto(new URL(`../host/${path}`, app.url).href);
}

/** Checks that the figure has the example's text, and that its picture follows a change of the parameter. */
async function expectLiveTriangle(figure: Scope): Promise<void> {
  await figure.element.scrollIntoViewIfNeeded();
  await figure.settled();
  expect((await figure.document()).text.trim()).toBe(
    'for (int i = 0; i < N; i++)\n  for (int j = 0; j <= i; j++)\n    y[i] += L[i][j] * x[j];',
  );
  await figure.show('domain');
  await figure.setParameter('N', 7);
  expect(texts(await scene(canvas(figure, 'domain'))).join()).toContain('28 instances');
}

test('plain HTML', async ({ app }) => {
  copyExample(app, 'plain.html');
  await visit(app, 'plain.html');
  await expectLiveTriangle(app);
});

test('an iframe takes the height of its figure', async ({ app, page }) => {
  copyExample(app, 'iframe.html');
  cpSync(DIST, join(app.folder, 'loopscope'), { recursive: true });
  await visit(app, 'iframe.html');
  const figure = new Scope(page.frameLocator('iframe').locator('loop-scope'));
  await expectLiveTriangle(figure);
  await expect(page.locator('iframe')).toHaveAttribute('height', '400');
  await figure.element.evaluate((element) => element.setAttribute('height', '610'));
  await expect(page.locator('iframe')).toHaveAttribute('height', '610');
});

test('reveal.js: a hidden, scaled slide draws, and keeps the keys that it uses', async ({ app, page }) => {
  copyExample(app, 'reveal.html');
  cpSync('node_modules/reveal.js/dist', join(app.folder, 'node_modules/reveal.js/dist'), { recursive: true });
  await visit(app, 'reveal.html');
  await expect(page.locator('.reveal')).toHaveClass(/ready/);
  await page.keyboard.press('ArrowRight');
  await expect(page).toHaveURL(/#\/1$/);
  await expectLiveTriangle(app);
  await expect(app.element.locator('.loopscope')).toHaveAttribute('data-theme', 'dark');

  await canvas(app, 'domain').press('ArrowRight');
  await expect.poll(async () => (await app.document()).selection).not.toBeNull();
  await app.editor.press('n');
  await app.editor.press('Space');
  await expect(page.locator('section.present loop-scope')).toHaveCount(1);

  await app.editor.blur();
  await page.keyboard.press('ArrowRight');
  await expect(page).toHaveURL(/#\/2$/);
});

test('mdBook: a fence becomes a figure that follows the book’s theme', async ({ app, page }) => {
  skipIfMissing('mdbook');
  copyExample(app, 'mdbook');
  generate(app, 'mdbook', 'build');
  await visit(app, 'book/triangle.html');
  await expectLiveTriangle(app);
  await expect(app.element.locator('.loopscope')).toHaveAttribute('data-theme', 'light');
  await page.getByRole('button', { name: 'Change theme' }).click();
  await page.getByRole('menuitem', { name: 'Navy' }).click();
  await expect(app.element.locator('.loopscope')).toHaveAttribute('data-theme', 'dark');

  // mdBook opens its search on the key S, so the editor must keep that key to itself.
  await app.show('source');
  await app.editor.press('ControlOrMeta+End');
  await app.editor.press('s');
  await expect.poll(async () => (await app.document()).text).toMatch(/s$/);
});

const WITHOUT_CDN = ['--HTMLExporter.require_js_url=data:,', '--HTMLExporter.mathjax_url=data:,'];

const GENERATORS = [
  { example: 'mkdocs', script: 'docs', command: ['mkdocs', 'build'], page: 'site/' },
  { example: 'sphinx', script: '_static', command: ['sphinx-build', '.', '_build'], page: '_build/' },
  { example: 'quarto.qmd', script: '.', command: ['quarto', 'render', 'quarto.qmd'], page: 'quarto.html' },
  {
    example: 'notebook.ipynb',
    script: '.',
    command: ['jupyter-nbconvert', '--execute', '--to=html', ...WITHOUT_CDN, 'notebook.ipynb'],
    page: 'notebook.html',
  },
];

for (const { example, script, command, page } of GENERATORS) {
  const [program = '', ...parameters] = command;
  test(`${program} makes a live figure`, async ({ app }) => {
    skipIfMissing(program);
    copyExample(app, example, script);
    generate(app, program, ...parameters);
    await visit(app, page);
    await expectLiveTriangle(app);
  });
}

test('each recipe in the manual is a part of a tested example', () => {
  const squeeze = (text: string) => text.replace(/\s+/g, '');
  const files = readdirSync('www/hosts', { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const examples = files.map(({ parentPath, name }) => {
    const text = readFileSync(join(parentPath, name), 'utf8');
    if (!name.endsWith('.ipynb')) return squeeze(text);
    const { cells } = JSON.parse(text) as { cells: { source: string[] }[] };
    return squeeze(cells.flatMap((cell) => cell.source).join(''));
  });
  const [, recipes = ''] = /## Recipes(.*?)\n## /s.exec(readFileSync('docs/embedding.md', 'utf8')) ?? [];
  const blocks = [...recipes.matchAll(/^(`{3,})\w+\n(.*?)^\1$/gms)].map(([, , block = '']) => block);
  expect(blocks.length).toBeGreaterThan(8);
  expect(blocks.filter((block) => !examples.some((example) => example.includes(squeeze(block))))).toEqual([]);
});
