// Installs the tarball of `npm pack` outside the checkout, and uses it from Node, from tsc and through a bundler.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { buildSync } from 'esbuild';
import { canvas, scene, texts } from './drawn';
import { expect, test } from './harness';

const CLI = process.env.LOOPSCOPE ?? resolve('target/debug/loopscope');
const TEXT = 'for (i = 1; i < N; i++)\n  for (j = 0; j < i; j++)\n    A[i][j] = A[i-1][j+1];\n';
let project: string;

function run(program: string, parameters: string[], input?: string): string {
  const env = { ...process.env, FORCE_COLOR: '0' };
  return execFileSync(program, parameters, { cwd: project, env, input, encoding: 'utf8', stdio: 'pipe' });
}

/** Evaluates `expression` in a Node module that imports the package. */
function inNode(expression: string): unknown {
  const module = `import { analyse, mount, renderSvg } from 'loopscope';
    const text = ${JSON.stringify(TEXT)};
    const failure = (promise) => promise.then(() => null, (error) => ({ ...error, message: error.message }));
    console.log(JSON.stringify(await (${expression})));`;
  return JSON.parse(run('node', ['--input-type=module'], module));
}

test.beforeAll(() => {
  project = mkdtempSync(join(tmpdir(), 'loopscope-'));
  // The package's `prepack` script is skipped, because dist/ has been built already.
  const tarball = run('npm', ['pack', '--silent', '--ignore-scripts', resolve('.')]).trim();
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  run('npm', ['install', '--offline', '--no-audit', '--no-fund', `./${tarball}`]);
});

test.afterAll(() => rmSync(project, { recursive: true }));

test('analyse and renderSvg give in Node what the command line prints', () => {
  const swapped = '{ S_0[i, j] -> [j, i] }';
  writeFileSync(join(project, 'swapped.isl'), swapped);
  const cases: [object, string[]][] = [
    [{}, ['info']],
    [{ command: 'points', axes: ['j', 0] }, ['points', '--axes', 'j,0']],
    [{ command: 'order', steps: 'reverse j' }, ['order', '--script', 'reverse j']],
    [{ command: 'deps' }, ['deps']],
    [{ command: 'check', schedule: swapped }, ['check', '--schedule', 'swapped.isl']],
    [{ command: 'transform', steps: 'skew j i' }, ['transform', '--script', 'skew j i']],
    [{ command: 'cfg' }, ['cfg']],
  ];
  const asked = cases.map(([options]) => `analyse(text, ${JSON.stringify({ parameters: { N: 5 }, ...options })})`);
  const printed = cases.map(
    ([, flags]) => JSON.parse(run(CLI, [...flags, '-', '-p', 'N=5', '--json'], TEXT)) as unknown,
  );
  expect(inNode(`Promise.all([${asked.join()}])`)).toEqual(printed);
  expect(printed[0]).toMatchObject({ statements: [{ instances: 10 }] });

  const svg = run(CLI, ['draw', '-', '--view', 'cfg', '--dark', '--width', '300'], TEXT);
  expect(inNode(`renderSvg(text, { view: 'cfg', theme: 'dark', width: 300 })`)).toBe(svg);
});

test('renderSvg takes the cache that the command line takes', () => {
  const svg = run(
    CLI,
    ['draw', '-', '--view', 'cache', '--cache-capacity=128', '--cache-line=16', '--cache-ways=2'],
    TEXT,
  );
  const options = `{ view: 'cache', cache: { capacity: 128, line: 16, ways: 2 }, patience: 2 }`;
  expect(inNode(`renderSvg(text, ${options})`)).toBe(svg);
});

test('bad input is rejected with its place, and the next call works', () => {
  const calls = [
    `analyse('x = 1;\\nfor (i = 0; i < ; i++) ;')`,
    `analyse(text, { command: 'order', steps: '\\nreverse q' })`,
    `analyse(text, { command: 'draw' })`,
    `analyse(null)`,
    `renderSvg(text, { width: -1 })`,
    `(async () => mount({}))()`,
    `renderSvg(text)`,
  ];
  expect(inNode(`Promise.all([${calls.join()}].map(failure))`)).toMatchObject([
    { origin: 'text', line: 2, column: 17, message: 'expected a value, found `;`' },
    { origin: 'steps', line: 2 },
    { message: 'there is no command “draw”' },
    { message: 'The text must be a string.' },
    { message: expect.stringContaining('100') },
    { message: expect.stringContaining('needs a browser') },
    null,
  ]);
});

test('the deepest C that is allowed fits the stack of WebAssembly', () => {
  const nest = (open: string, inner: string, close: string) => open.repeat(190) + inner + close.repeat(190);
  const bodies = [`A[${nest('(1+-', 'i', ')')}] = 0;`, `x = ${nest('B[', 'i', ']')};`, nest('if (i) {', 'x = 0;', '}')];
  const texts = JSON.stringify(bodies.map((body) => `for (i = 0; i < 2; i++) ${body}`));
  const counts = `Promise.all(${texts}.map(async (deep) => (await analyse(deep)).statements[0].instances))`;
  expect(inNode(counts)).toEqual([2, 2, 1]);
});

test('the manual’s example has the right types, and runs', () => {
  const [, example = ''] = /## JavaScript API.*?```js\n(.*?)```/s.exec(readFileSync('docs/embedding.md', 'utf8')) ?? [];
  expect(run('node', ['--input-type=module'], example)).toBe('15\n[ [ true ], [ false ] ]\n<svg\n');
  writeFileSync(
    join(project, 'use.ts'),
    `${example}
    document.querySelector('loop-scope')?.addEventListener('loopscope-select', (event) => event.detail.selection);
    // @ts-expect-error Only the answer of \`deps\` has this.
    (await analyse(text)).raw;`,
  );
  run(resolve('node_modules/.bin/tsc'), ['--strict', '--noEmit', '--module', 'nodenext', 'use.ts']);
});

test('mount makes a live figure in a bundled, minified page', async ({ app, page }) => {
  const contents = `import { analyse, mount } from 'loopscope';
    const text = ${JSON.stringify(TEXT)};
    mount(document.querySelector('main'), { text, parameters: { N: 4 }, views: ['domain'], editable: false });
    analyse(text).then((info) => (document.title = info.format));`;
  const bundle = buildSync({ stdin: { contents, resolveDir: project }, bundle: true, minify: true, write: false });
  app.hostFile('bundle.js', bundle.outputFiles[0]?.text ?? '');
  await page.goto(app.hostFile('index.html', '<meta charset="utf-8"><main>…</main><script src="bundle.js"></script>'));
  await app.settled();
  expect(texts(await scene(canvas(app, 'domain'))).join()).toContain('6 instances');
  await expect(app.editor).toHaveCount(0);
  await expect(page).toHaveTitle('c');
});
