import { canvas, onScreen, scene, texts, type Pixel, type Shape } from './drawn';
import { expect, test, type App } from './harness';

const TABLE = `table = [${'7, '.repeat(60)}LAST]`;
const SUM = `digraph sum {
  entry -> setup -> test;
  test -> body [label=T];
  test -> done [label=F];
  body -> test;
  setup [label="setup:\\ltotal = 0\\l${TABLE}"];
  test [label="test:\\lif i < n"];
  body [label="body:\\ltotal = total + i\\lsubtotal = i"];
}
digraph _ZN4maze4walkEi { step -> stop }`;

const LONG = `digraph long { ${Array.from({ length: 3000 }, (_, block) => `b${block}`).join(' -> ')} }`;

async function shapes(app: App): Promise<(Shape & { fill?: { role: string; opacity: number } })[]> {
  await app.settled();
  return (await scene(canvas(app, 'cfg'))).shapes;
}

async function shown(app: App): Promise<string[]> {
  await app.settled();
  return texts(await scene(canvas(app, 'cfg')));
}

async function clickAt(app: App, at: Pixel): Promise<void> {
  await app.page.mouse.click(...(await onScreen(canvas(app, 'cfg'), at)));
  await app.settled();
}

async function clickText(app: App, text: string): Promise<void> {
  const [x, y] = (await shapes(app)).find((shape) => shape.text === text)!.at;
  await clickAt(app, [x + 4, y]);
}

async function selectedBlock(app: App): Promise<string | undefined> {
  await app.settled();
  return ((await app.document()).selection as { block?: { id: string } } | null)?.block?.id;
}

for (const transport of ['http', 'file'] as const) {
  test(`a pasted graph is drawn over ${transport}, with a picker of demangled procedures`, async ({ app }) => {
    await app.open(SUM, transport);
    expect(await shown(app)).toEqual(expect.arrayContaining(['test:', 'if i < n', 'T', 'F', '▾ loop']));
    await expect(app.panel('cfg')).toContainText('5 blocks, 5 edges, 1 loop, cyclomatic complexity 2');
    await app.panel('cfg').getByLabel('Procedure').selectOption('maze::walk(int)');
    expect(await shown(app)).toEqual(['step', 'stop']);
  });
}

test('a click on a block tells its relations and its whole text, and marks its source', async ({ app }) => {
  await app.open(SUM);
  await clickText(app, 'body:');
  const card = app.element.getByRole('region', { name: 'Selected block' });
  await expect(card.locator('dt:has-text("Dominated by") + dd button')).toHaveText(['test', 'setup', 'entry']);
  await expect(card.locator('dt:has-text("Depends on") + dd')).toHaveText('test true');
  expect((await shown(app)).filter((text) => text === '▲')).toHaveLength(3);
  await expect(app.editor.locator('.selected-source').first()).toContainText('body');

  await card.getByRole('button', { name: 'setup' }).click();
  await expect(card.getByText('LAST')).toBeVisible();
  expect((await shown(app)).join()).not.toContain('LAST');
});

test('a click on a name marks its uses, and one on an edge travels along it', async ({ app }) => {
  await app.open(SUM);
  await clickText(app, 'total = 0');
  await expect(app.panel('cfg')).toContainText('total is in 2 blocks');
  const isMarkedWord = ({ fill }: { fill?: { role: string; opacity: number } }) =>
    fill?.role === 'Warning' && fill.opacity < 1;
  expect((await shapes(app)).filter(isMarkedWord)).toHaveLength(3);

  await canvas(app, 'cfg').press('Escape');
  const [x, y] = (await shapes(app)).find((shape) => shape.stroke?.paint.role === 'FalseEdge')!.points[0]!;
  await clickAt(app, [x, y + 8]);
  expect(await selectedBlock(app)).toBe('done');
});

test('loops fold and chains merge', async ({ app }) => {
  await app.open(SUM);
  await clickText(app, '▾ loop');
  expect(await shown(app)).not.toContain('body:');
  await clickText(app, '▸ loop test');
  expect(await shown(app)).toContain('body:');

  const arrows = async () => (await shapes(app)).filter(({ shape }) => shape === 'arrow').length;
  expect(await arrows()).toBe(5);
  await app.button('Graph options').click();
  await app.element.getByLabel('Merge straight chains').check();
  expect(await arrows()).toBe(4);
});

test('the keyboard walks the edges, searches cut text and uses the outlines', async ({ app }) => {
  await app.open(SUM);
  for (const key of ['Down', 'Down', 'Down', 'Down', 'Right']) await canvas(app, 'cfg').press(`Arrow${key}`);
  expect(await selectedBlock(app)).toBe('done');

  const search = app.element.getByLabel('Find in blocks');
  await search.fill('last');
  await expect(app.panel('cfg')).toContainText('found in 1 block');
  await search.press('Enter');
  expect(await selectedBlock(app)).toBe('setup');

  await app.button('Loops and dominator tree').press('Enter');
  const outlines = app.element.getByRole('region', { name: 'Outlines' });
  await outlines.getByRole('button', { name: 'Fold' }).press('Enter');
  expect(await shown(app)).toContain('▸ loop test');
  await app.button('Dominator tree').press('Enter');
  await expect(outlines.getByRole('listitem')).toHaveCount(5);
  await app.button('Below test').press('Enter');
  await expect(outlines.getByRole('listitem')).toHaveCount(3);
});

test('a large graph opens at its entry, draws only what is in view, and has a minimap', async ({ app }) => {
  await app.open(LONG);
  expect(await shown(app)).toContain('b0');
  expect((await shapes(app)).length).toBeLessThan(300);
  const { width, height } = await scene(canvas(app, 'cfg'));
  await clickAt(app, [width - 24, height - 11]);
  expect((await shown(app))[0]).toMatch(/^b29\d\d$/);
  await app.panel('cfg').getByRole('button', { name: 'Fit' }).click();
  expect(await shown(app)).toEqual([]);
});

test('a statement of a C function and its block are one selection', async ({ app }) => {
  await app.open('void clear(int n, int A[n]) {\n  for (int i = 0; i < n; i++)\n    A[i] = 0;\n}');
  await app.show('cfg');
  await clickText(
    app,
    (await shown(app)).find((text) => text.startsWith('A[i]'))!,
  );
  expect((await app.document()).selection).toHaveProperty('statement');
  await expect(app.element.getByRole('region', { name: 'Selected block' })).toContainText('Depends on');
});
