// Tests the `<loop-scope>` element, including the things that host pages do which commonly break widgets.

import { canvas, onScreen, scene } from './drawn';
import { expect, Scope, test, type App } from './harness';
import { figure, fragment, GRAPH, TRIANGLE } from './samples';

async function setAttribute(scope: Scope, name: string, value: string): Promise<void> {
  await scope.element.evaluate((element, [name, value]) => element.setAttribute(name, value), [name, value] as const);
  await scope.settled();
}

async function clickFirstMark(app: App): Promise<void> {
  const picture = canvas(app, 'domain');
  const mark = (await scene(picture)).shapes.find(({ shape }) => shape === 'marker')!;
  await app.page.mouse.click(...(await onScreen(picture, mark.centre)));
}

test('the program comes from src, from a child or from a fence', async ({ app, page }) => {
  app.hostFile('graph.dot', GRAPH);
  await app.openHost(`<loop-scope src="graph.dot" height="200"></loop-scope>${figure('parameters="N=3" height="300"')}
    <pre><code class="language-loopscope">{ [i] : 0 &lt;= i &lt; 7 }</code></pre>`);
  const nth = (index: number) => new Scope(page.locator('loop-scope').nth(index));
  await expect(nth(0).description('cfg')).toContainText('3 blocks');
  await expect(nth(1).description()).toContainText('6 instances');
  await expect(nth(2).description()).toContainText('7 ');
});

test('changing an attribute updates the figure', async ({ app }) => {
  await app.openHost(figure('views="domain" parameters="N=3"'));
  await expect(app.description()).toContainText('6 instances');
  await expect(app.element.locator('[data-panel]')).toHaveCount(1);
  await setAttribute(app, 'parameters', 'N = 4');
  await expect(app.description()).toContainText('10 instances');
  await setAttribute(app, 'axes', 'i,j');
  await expect(app.description()).toContainText('i across');
  await setAttribute(app, 'views', 'source schedule');
  await setAttribute(app, 'steps', 'tile i 2; reverse j');
  await expect(app.panel('schedule')).toContainText('i_tile');
  await setAttribute(app, 'height', '333');
  expect((await app.element.boundingBox())?.height).toBe(333);
  await setAttribute(app, 'theme', 'dark');
  await expect(app.element.locator('.loopscope')).toHaveAttribute('data-theme', 'dark');
  await setAttribute(app, 'editable', 'false');
  await app.editor.press('x');
  expect((await app.document()).text).toBe(TRIANGLE);
});

test('the procedure attribute picks a graph', async ({ app }) => {
  await app.openHost(
    `<loop-scope procedure="g"><script type="text/plain">digraph f { a -> b } ${GRAPH}</script></loop-scope>`,
  );
  await expect(app.description('cfg')).toContainText('3 blocks');
});

test('a wrong attribute or a missing file gets a message', async ({ app, page }) => {
  await app.openHost(`${figure('parameters="N=big" height="200"')}${figure('views="domian" height="200"')}
    <loop-scope src="nowhere.c" height="200"></loop-scope>`);
  await expect(page.getByRole('alert')).toContainText(['N=big', 'no view “domian”', 'nowhere.c: status 404']);
});

for (const [attribute, message] of [
  ['region="x"', 'not a number'],
  ['region="7"', 'there is no region 7'],
  ['state="{"', '“state” is ignored'],
  ['axes="q"', 'there is no dimension q'],
  ['procedure="q"', 'there is no procedure'],
  ['theme="pink"', '“pink” is not light or dark'],
  ['steps="tile q 4"', 'there is no loop'],
  ['schedule="{ oops"', 'In the schedule'],
] as const) {
  test(`${attribute} gets its own message, and the figure stands`, async ({ app }) => {
    await app.openHost(figure(`views="domain" parameters="N=3" ${attribute}`));
    await expect(app.element.locator('.loopscope')).toContainText(message);
    await expect(app.description()).toContainText('6 instances');
  });
}

test('it emits events, resets, and opens the full view with its state', async ({ app, page }) => {
  await app.openHost(`${figure('views="domain" parameters="N=3"')}<script>
    heard = {};
    addEventListener('loopscope-change', ({ detail }) => (heard.parameters = detail.document.parameters));
    addEventListener('loopscope-select', ({ detail }) => (heard.selection = detail.selection));</script>`);
  await app.setParameter('N', 4);
  await clickFirstMark(app);
  await expect
    .poll(() => page.evaluate('heard'))
    .toMatchObject({ parameters: { N: 4 }, selection: { instance: { statement: 'S' } } });

  const [tab] = await Promise.all([page.context().waitForEvent('page'), app.button('Open full view').click()]);
  const full = new Scope(tab.locator('loop-scope'));
  await expect(full.button('Examples')).toBeVisible();
  expect(await full.document()).toEqual(await app.document());

  await app.button('Reset').click();
  await expect(app.description()).toContainText('6 instances');
});

test('a figure in closed details draws when they open, and again on resize', async ({ app, page }) => {
  await app.openHost(`<details><summary>More</summary>${figure('views="domain"')}</details>`);
  await page.getByText('More').click();
  const width = async () => (await scene(canvas(app, 'domain'))).width;
  await expect.poll(width).toBeGreaterThan(1300);
  await page.setViewportSize({ width: 700, height: 900 });
  await expect.poll(width).toBeLessThan(700);
});

test('in a scaled slide, clicks hit their marks and handled keys stay inside', async ({ app, page }) => {
  await app.openHost(`<div style="transform: scale(0.6) translate(90px, 50px)">${figure('views="source domain"')}</div>
    <script>keys = []; addEventListener('keydown', ({ key }) => keys.push(key));</script>`);
  await app.settled();
  await clickFirstMark(app);
  await expect.poll(async () => (await app.document()).selection).toMatchObject({ instance: { statement: 'S' } });
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('PageDown');
  await app.editor.press('n');
  await app.button('Reset').press(' ');
  expect(await page.evaluate('keys')).toEqual(['PageDown']);
});

test('it follows a book’s theme, and starts in pages that arrive without a reload', async ({ app, page }) => {
  await app.openHost('<style>.night { color: #ddd; background: #111 }</style><main></main>');
  const chapter = '<pre><code class="language-loopscope">{ [i] : 0 &lt;= i &lt; 7 }</code></pre>';
  for (const html of [figure(), chapter]) {
    await page.locator('main').evaluate((main, html) => (main.innerHTML = html), html);
    await expect(app.description()).toContainText('Iteration domain');
  }
  await expect(app.element.locator('.loopscope')).toHaveAttribute('data-theme', 'light');
  await page.evaluate(() => document.documentElement.classList.add('night'));
  await expect(app.element.locator('.loopscope')).toHaveAttribute('data-theme', 'dark');
});

test('a notebook may load the script twice, repeat ids and move the element', async ({ app, page }) => {
  const cell = `<script src="${app.url}loopscope.js"></script>${figure('id="same" views="domain" parameters="N=3" height="300"')}`;
  await app.openHost(cell + cell);
  await app.setParameter('N', 4);
  await expect(page.locator('.picture-description')).toContainText(['10 instances', '6 instances']);
  expect(await page.evaluate(() => document.querySelectorAll('[id]:not(#same), style').length)).toBe(0);

  await app.element.evaluate(async (element) => {
    element.remove();
    await new Promise((later) => setTimeout(later));
    document.body.append(element);
  });
  await expect(page.locator('.picture-description')).toContainText(['6 instances', '10 instances']);
});

test('a sandboxed iframe draws its link and reports its height', async ({ app, page }) => {
  const source = `${app.url}?embed&views=domain&height=321${fragment({ text: TRIANGLE, parameters: { N: 3 } })}`;
  await app.openHost(`<script>heard = []; onmessage = ({ data }) => heard.push(data);</script>
    <iframe sandbox="allow-scripts" src="${source}" width="700"></iframe>`);
  await expect(page.frameLocator('iframe').locator('.picture-description')).toContainText('6 instances');
  expect(await page.evaluate('heard')).toContainEqual({ subject: 'lti.frameResize', height: 321 });
});

test('a reader scrolls past: it takes no focus, no wheel, no address and no storage', async ({ app, page }) => {
  await app.openHost(`${figure('views="source domain"')}<div style="height: 3000px"></div>`);
  await app.settled();
  expect(await page.evaluate(() => document.activeElement?.tagName)).toBe('BODY');
  const address = page.url();
  await app.setParameter('N', 4);
  await canvas(app, 'domain').hover();
  await page.mouse.wheel(0, 200);
  await expect.poll(() => page.evaluate(() => scrollY)).toBe(200);
  expect(page.url()).toBe(address);
  await page.reload();
  expect(await page.evaluate(() => localStorage.length)).toBe(0);
});

test('twenty figures share one module and two workers, and start when they are seen', async ({ app, page }) => {
  await page.addInitScript(`compilations = 0;
    WebAssembly.compile = new Proxy(WebAssembly.compile, { apply: (...call) => (compilations++, Reflect.apply(...call)) });`);
  const sizes = Array.from({ length: 20 }, (_, index) => index + 2);
  await app.openHost(sizes.map((size) => figure(`views="domain schedule" parameters="N=${size}"`)).join(''));
  await app.settled();
  await expect(page.locator('loop-scope').last().locator('.panels')).toHaveCount(0);
  for (const [index, size] of sizes.entries()) {
    const scope = new Scope(page.locator('loop-scope').nth(index));
    await scope.element.scrollIntoViewIfNeeded();
    await expect(scope.description()).toContainText(`${(size * (size + 1)) / 2} instances`);
  }
  expect(page.workers().length).toBe(2);
  expect(await page.evaluate('compilations')).toBe(1);
});
