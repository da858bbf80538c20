import { readFileSync } from 'node:fs';
import { canvas, onScreen, scene, texts } from './drawn';
import { expect, test, type App } from './harness';

const COUNT = `    i = 0
    s = 0
L:  s = s + i
    i = i + 1
    if i < n goto L
    return s`;
const PASSES = readFileSync('www/examples/passes.log', 'utf8');

async function shown(app: App): Promise<string> {
  await app.settled();
  return texts(await scene(canvas(app, 'cfg'))).join('\n');
}

async function choose(app: App, label: string): Promise<void> {
  await app.element.getByRole('combobox', { name: 'Show' }).selectOption({ label });
  await app.settled();
}

/** Clicks `word` in the first line of the picture that contains `line`. */
async function clickWord(app: App, line: string, word: string): Promise<void> {
  const picture = canvas(app, 'cfg');
  const shape = (await scene(picture)).shapes.find(({ text }) => text?.includes(line))!;
  const letter = 0.602 * (shape as unknown as { size: number }).size;
  const x = shape.at[0] + (shape.text.indexOf(word, shape.text.indexOf(line)) + 0.5) * letter;
  await app.page.mouse.click(...(await onScreen(picture, [x, shape.at[1]])));
  await app.settled();
}

test('the table of an analysis steps through its rounds, and a reload keeps the round', async ({ app }) => {
  await app.open(COUNT);
  await choose(app, 'Live variables');
  await app.element.getByLabel('Table', { exact: true }).check();
  const loop = app.element.getByRole('row', { name: /^L / }).getByRole('cell');
  await expect(loop).toHaveText(['i, n, s', 'i, s', 'i, n, s', 'i, n, s']);
  for (let press = 0; press < 3; press++) await app.button('Forward (.)').click();
  await expect(app.panel('cfg')).toContainText('Round 2 of');
  await expect(loop.last().locator('ins')).toHaveText('i, n');
  await app.settled();
  await expect.poll(() => app.page.evaluate(() => JSON.stringify(localStorage))).toContain('round');
  await app.page.reload();
  await expect(app.panel('cfg')).toContainText('Round 2 of');
});

test('a click on a variable lists the uses that each assignment reaches', async ({ app }) => {
  await app.open(COUNT);
  await clickWord(app, 'return s', 's');
  const chains = app.element.getByRole('region', { name: 'Variable' }).getByRole('list', { name: 'reaches' });
  await expect(chains).toHaveText([/^L s = s \+ i$/, /s = s \+ i.*return s/]);
});

test('SSA form places one φ a step, and ends with the renamed program', async ({ app }) => {
  await app.open(COUNT);
  await choose(app, 'SSA form');
  expect(await shown(app)).toContain('s₃ = s₂ + i₂');
  await app.button('Forward (.)').click();
  expect(await shown(app)).not.toContain('φ');
  await app.button('Forward (.)').click();
  expect((await shown(app)).match(/= φ/g)).toHaveLength(1);
});

test('a log steps from pass to pass by keys and by a search, and undo brings it back after a paste', async ({
  app,
}) => {
  await app.open(PASSES);
  const bar = app.element.getByRole('group', { name: 'Passes' });
  await expect(bar).toContainText('8 of 8');
  await canvas(app, 'cfg').press('[');
  await expect(bar).toContainText('InstCombinePass');
  await app.element.getByRole('searchbox', { name: 'Find a pass' }).fill('rotate');
  await app.page.keyboard.press('Enter');
  await expect(bar).toContainText(/LoopRotatePass.*Blocks: 2 added/);
  await app.paste(COUNT);
  await expect(bar).toBeHidden();
  await app.button(/^Undo/).click();
  await expect(bar).toContainText('LoopRotatePass');
});

test('another language is named, and the menu overrides the detection', async ({ app }) => {
  await app.open('main:\n  pushq %rbp\n  movq %rsp, %rbp\n');
  await expect(app.panel('source')).toContainText('this looks like assembly');
  await app.paste('x = a + b;\ny = x * 2;');
  await app.button('Read as another language').click();
  await app.button(/^three-address code$/i).click();
  await app.show('cfg');
  expect(await shown(app)).toContain('B1');
});

test('an embedded figure shows the tree or the analysis that its attributes name', async ({ app }) => {
  await app.openHost(
    `<loop-scope figure show="constants"><script type="text/plain">a = 2\nb = a * 21\nreturn b</script></loop-scope>`,
  );
  await expect.poll(() => shown(app)).toContain('b=42');
  await app.element.evaluate((element) => element.setAttribute('show', 'dominators'));
  await expect.poll(() => shown(app)).not.toContain('b=42');
});
