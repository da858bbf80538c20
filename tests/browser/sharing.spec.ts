// Tests links, embedding snippets, export and the saved page.

import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { canvas, scene, texts } from './drawn';
import { DIST, expect, skipIfMissing, Scope, test, type App, type Document } from './harness';
import { fragment, GRAPH, HOSTILE, TRIANGLE } from './samples';

const HOSTILE_GRAPH = `digraph { a [label="${HOSTILE.replace('\\', '\\\\').replace('&', '&amp;')}"];\n\n a -> b }`;

async function shared(app: App, kind: 'Link' | 'Embed' | 'Iframe'): Promise<string> {
  await app.button('Share').click();
  await app.button(kind).click();
  await expect(app.button(kind)).toHaveAttribute('aria-pressed', 'true');
  const text = await app.element.getByRole('textbox', { name: 'Text to share' }).inputValue();
  await app.page.keyboard.press('Escape');
  return text;
}

/** Opens a document in which no part has its default value. */
async function openWork(app: App): Promise<Document> {
  await app.page.goto(app.url + fragment({ text: TRIANGLE, steps: 'tile i 2\nreverse j' }));
  await app.setParameter('N', 4);
  await app.show('memory');
  await canvas(app, 'domain').press('ArrowRight');
  await expect.poll(async () => (await app.document()).selection).not.toBeNull();
  await app.settled();
  return app.document();
}

async function openSaved(app: App, html: Buffer | string): Promise<void> {
  app.hostFile('saved.html', html);
  await app.page.context().setOffline(true);
  await app.page.goto(pathToFileURL(`${app.folder}/saved.html`).href);
  await app.settled();
}

test('Share copies a link that restores the whole document', async ({ app, page, context }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  const document = await openWork(app);
  const link = await shared(app, 'Link');
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(link);
  await page.goto('about:blank');
  await page.goto(link);
  await expect(app.description()).toContainText('10 instances');
  expect(await app.document()).toEqual(document);
});

for (const name of readdirSync('tests/fixtures/links')) {
  test(`the link in ${name} still opens`, async ({ app, page }) => {
    const { link, document } = JSON.parse(readFileSync(`tests/fixtures/links/${name}`, 'utf8')) as {
      link: string;
      document: Record<string, unknown>;
    };
    await page.goto(app.url + link);
    await app.settled();
    expect(await app.document()).toMatchObject({ ...document, version: 2 });
    await expect(app.element.locator('.notice, .remark')).toHaveCount(0);
  });
}

test('a link leaves the draft alone, and changes to it survive a reload', async ({ app, page }) => {
  await app.open(GRAPH);
  await page.goto('about:blank');
  await openWork(app);
  await page.reload();
  await expect(app.description()).toContainText('10 instances');
  await page.goto('about:blank');
  await app.open();
  expect((await app.document()).text).toBe(GRAPH);
});

test('a cut, damaged, huge or newer link gets a message', async ({ app, page }) => {
  const good = fragment({ text: TRIANGLE });
  const cases = [
    [good.slice(0, -6), 'cut off or damaged'],
    [`${good.slice(0, 30)}${good[30] === 'A' ? 'B' : 'A'}${good.slice(31)}`, 'cut off or damaged'],
    [fragment({ text: 5 }), 'damaged'],
    [fragment({ text: ' '.repeat(40e6) }), 'more text than loopscope reads'],
    [good.replace('v1', 'v99'), 'newer release'],
  ] as const;
  for (const [link, message] of cases) {
    await page.goto('about:blank');
    await page.goto(app.url + link);
    await expect(page.getByRole('alert')).toContainText(message);
    await expect(app.description()).toContainText('instances');
  }
});

test('the snippets give the same figure in another page', async ({ app, page }) => {
  const document = await openWork(app);
  const [element, iframe] = [await shared(app, 'Embed'), await shared(app, 'Iframe')];
  app.hostFile('loopscope.js', readFileSync(`${DIST}/loopscope.js`));
  await page.goto(app.hostFile('notes.html', element + iframe));
  for (const figure of [app, new Scope(page.frameLocator('iframe').locator('loop-scope'))]) {
    await figure.settled();
    // The author had the Memory tab in front.
    expect(await figure.document()).toEqual({ ...document, view: { ...document.view, tab: null } });
    await expect(figure.description()).toContainText('10 instances');
  }
});

test('Share previews the chosen views, and its snippet works offline beside the saved script', async ({
  app,
  page,
}) => {
  await openWork(app);
  await app.button('Share').click();
  await app.button('Embed').click();
  for (const view of ['Source', 'Control flow', 'Dependence graph', 'Memory', 'Code', 'Cache']) {
    await page.getByRole('checkbox', { name: view, exact: true }).uncheck();
  }
  await expect(page.locator('.share-preview [data-panel]')).toHaveCount(2);
  await expect(page.locator('.share-preview .picture-description')).toContainText('10 instances');
  const field = page.getByRole('textbox', { name: 'Text to share' });
  await expect(field).toHaveValue(/views="domain schedule"/);
  const script = await app.saved('Save loopscope.js');
  app.hostFile(script.name, script.content);
  await openSaved(app, `<meta charset="utf-8">${await field.inputValue()}`);
  await expect(app.description()).toContainText('10 instances');
  await expect(app.element.locator('[data-panel]')).toHaveCount(2);
});

test('SVG and PNG are the picture as shown', async ({ app, page }) => {
  await app.open(TRIANGLE);
  await canvas(app, 'domain').press('+');
  const shown = await scene(canvas(app, 'domain'));
  const png = await app.exported('Iteration domain as PNG');
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([2 * shown.width, 2 * shown.height]);
  await page.goto(app.hostFile('domain.svg', await app.exported('Iteration domain as SVG')));
  expect(await page.locator('text').allTextContents()).toEqual(texts(shown));
});

test('every view exports, also from behind a tab', async ({ app }) => {
  await app.open(TRIANGLE);
  const words = { Schedule: 'for', 'Control flow': 'i &lt; N', Memory: 'A', Code: 'for', Cache: 'miss' };
  for (const [view, word] of Object.entries(words)) {
    expect(String(await app.exported(`${view} as SVG`))).toMatch(new RegExp(`<text[^>]*>[^<]*${word}`));
  }
});

test('TeX compiles the TikZ, and takes no label for a command', async ({ app }) => {
  skipIfMissing('pdflatex');
  await app.open(`// ${HOSTILE}\n${TRIANGLE.replace('+ 1', '+ f_g("\\\\input{x} $%#~^é")')}`);
  app.hostFile('domain.tex', await app.exported('Iteration domain as TikZ'));
  expect(texts(await scene(canvas(app, 'domain'))).join()).toContain('\\input{x}');
  const preamble = '\\documentclass{article}\\usepackage{tikz}\\showoutput';
  app.hostFile('notes.tex', `${preamble}\\begin{document}\\input{domain}\\end{document}`);
  execFileSync('pdflatex', ['-halt-on-error', '-interaction=batchmode', '-no-shell-escape', 'notes'], {
    cwd: app.folder,
  });
  const typeset = [...readFileSync(`${app.folder}/notes.log`, 'latin1').matchAll(/cmtt\/m\/n\/10 (\S)$/gm)];
  expect(typeset.map(([, letter]) => letter).join('')).toContain('\\input{x}');
});

test('the saved page opens offline, and can be saved again', async ({ app }) => {
  const document = await openWork(app);
  await openSaved(app, await app.exported(/^Save as one HTML file/));
  await expect(app.description()).toContainText('10 instances');
  expect(await app.document()).toEqual(document);
  await app.setParameter('N', 5);
  const again = await app.exported(/^Save as one HTML file/);
  await app.page.goto('about:blank');
  await openSaved(app, again);
  await expect(app.description()).toContainText('15 instances');
});

test('`loopscope bundle` makes a page that opens offline', async ({ app }) => {
  const flags = ['bundle', '-', '-p', 'N=4', '--app', DIST];
  await openSaved(app, execFileSync('target/debug/loopscope', flags, { input: TRIANGLE, maxBuffer: 1e8 }));
  await expect(app.description()).toContainText('10 instances');
});

test('hostile text stays text in the page, the SVG, the snippet and the saved page', async ({ app, page }) => {
  const check = async () => {
    await app.settled();
    expect((await app.document()).text).toBe(HOSTILE_GRAPH);
    await expect(page.locator('img[onerror]')).toHaveCount(0);
  };
  await app.open(HOSTILE_GRAPH);
  await check();
  const [svg, saved] = [await app.exported('Control flow as SVG'), await app.exported(/^Save as one HTML file/)];
  app.hostFile('loopscope.js', readFileSync(`${DIST}/loopscope.js`));
  await page.goto(app.hostFile('notes.html', await shared(app, 'Embed')));
  await check();
  await page.goto(app.hostFile('graph.svg', svg));
  expect((await page.locator('text').allTextContents()).join('')).toContain('</script><img src=x onerror=alert(1)>');
  await expect(page.locator('img, script, parsererror')).toHaveCount(0);
  await openSaved(app, saved);
  await check();
});
