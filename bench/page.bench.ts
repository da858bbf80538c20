// How quickly the page follows the hand, and whether it leaks.

import { canvas, scene } from '../tests/browser/drawn';
import { expect, test, type App } from '../tests/browser/harness';
import { corpus, output, percentile, PYTHON, reactions, report, sum, type Gesture, type Reaction } from './measure';

const FRAME_MS = 1000 / 60;
/** Of the slider and of playback, on each kernel. */
const STEPS = 10;
/** Uneven, back and forth, and no value twice. */
const JUMPS = [6, 2, 4, 3, 8, 5, 9, 7, 10, 11];

function reportFrames(work: string, all: Reaction[]): void {
  const [times, long] = [all.map(({ ms }) => ms), all.flatMap(({ longTasks }) => longTasks)];
  const share = (100 * times.filter((ms) => ms <= FRAME_MS).length) / times.length;
  report(
    work,
    `${share.toFixed(0)} % of ${times.length} within a frame, median ${percentile(times, 0.5).toFixed(1)} ms, ` +
      `95th percentile ${percentile(times, 0.95).toFixed(1)} ms; tasks over 50 ms: ${long.length ? long.join(', ') : 'none'}`,
  );
}

test('triangle', async ({ app }) => {
  const text = 'for (i = 0; i < N; i++) for (j = 0; j <= i; j++) A[i][j] = A[i-1][j] + A[i][j-1];';
  const state = JSON.stringify({ version: 1, text, view: { domain: { arrows: { all: true } } } });
  await app.openHost(`<loop-scope views="domain" height="800" state='${state}'></loop-scope>`);
  await app.settled();
  // Sizes in between push N = 100 out of every cache.
  const sizes = Array.from({ length: 5 }, () => [...Array.from({ length: 20 }, (_, size) => size + 2), 100]).flat();
  const box = app.element.locator('.parameters').getByRole('spinbutton', { name: 'N', exact: true });
  const times = await reactions(
    box,
    sizes.map((set) => ({ set })),
  );
  const arrows = (await scene(canvas(app, 'domain'))).shapes.filter(({ shape }) => shape === 'arrow');
  expect(arrows.length).toBeGreaterThanOrEqual(9900);
  const ours = percentile(
    times.filter((_, step) => sizes[step] === 100).map(({ ms }) => ms),
    0.5,
  );
  const peer = Number(output(PYTHON, 'bench/triangle.py'));
  report(
    'triangle with 9,900 arrows, to pixels',
    `${ours.toFixed(0)} ms, islpy and matplotlib ${peer.toFixed(0)} ms: ${(peer / ours).toFixed(0)} times faster`,
  );
});

/** Pastes each kernel of PolyBench in turn, and reports how the page reacts to each kind of work on it. */
async function onEachKernel(app: App, works: Record<string, () => Promise<Reaction[]>>): Promise<void> {
  await app.open();
  const rows = Object.entries(works).map(([work, run]) => ({ work, run, all: [] as Reaction[], late: '' }));
  for (const { name, text } of corpus('polybench', '.scop')) {
    await app.paste(text);
    for (const row of rows) {
      const own = await row.run();
      row.all.push(...own);
      if (own.some(({ ms }) => ms > FRAME_MS))
        row.late += `  ${name}: ${own.map(({ ms }) => ms.toFixed(0)).join(' ')} ms\n`;
    }
  }
  for (const { work, all, late } of rows) {
    reportFrames(work, all);
    console.log(late);
  }
}

/** Sets the first parameter to each of these distances from where it stands. */
async function vary(app: App, control: 'slider' | 'spinbutton', offsets: number[]): Promise<Reaction[]> {
  const input = app.element.locator('.parameters').getByRole(control).first();
  const first = Number(await input.inputValue());
  return reactions(
    input,
    offsets.map((offset) => ({ set: first + offset })),
  );
}

test('steps', ({ app }) =>
  onEachKernel(app, {
    'a slider step on PolyBench': () =>
      vary(
        app,
        'slider',
        Array.from({ length: STEPS }, (_, step) => step + 1),
      ),
    'a playback step on PolyBench': () => reactions(app.button('Next step'), Array<Gesture>(STEPS).fill('click')),
  }));

test('jumps', ({ app }) => onEachKernel(app, { 'a slider jump on PolyBench': () => vary(app, 'slider', JUMPS) }));

// The workers answer ahead for a slider, but not for its number box.
test('typing', ({ app }) => onEachKernel(app, { 'a typed value on PolyBench': () => vary(app, 'spinbutton', JUMPS) }));

test('pan', async ({ app }) => {
  await app.open();
  const pans = [];
  for (const { text } of corpus('large', '-3000.dot')) {
    await app.paste(text);
    pans.push(...(await reactions(canvas(app, 'cfg'), Array<Gesture>(60).fill({ scroll: [0, -60] }))));
  }
  reportFrames('a pan of 3,000 blocks', pans);
});

test('memory', async ({ app, browser }) => {
  await app.open();
  const [system, page] = [await browser.newBrowserCDPSession(), await app.page.context().newCDPSession(app.page)];
  const [processes, heaps] = [[], []] as [number[], number[]];
  await app.editor.press('ControlOrMeta+End');
  await app.page.keyboard.type('x = 1;');
  await app.page.keyboard.press('ArrowLeft');
  for (let edit = 1; edit <= 2000; edit++) {
    await app.page.keyboard.press((edit - 1) % 8 < 4 ? String(edit % 10) : 'Backspace');
    await app.page.evaluate(async () => {
      do await new Promise(requestAnimationFrame);
      while (document.querySelector('loop-scope[busy]'));
    });
    if (edit % 500 > 0) continue;
    await page.send('HeapProfiler.collectGarbage');
    const { processInfo } = await system.send('SystemInfo.getProcessInfo');
    const renderers = processInfo.filter(({ type }) => type === 'renderer');
    processes.push(sum(renderers.map(({ id }) => Number(output('ps', '-o', 'rss=', '-p', String(id))))) / 1000);
    heaps.push((await page.send('Runtime.getHeapUsage')).usedSize / 1e6);
  }
  const inMegabytes = (sizes: number[], digits: number) => `${sizes.map((size) => size.toFixed(digits)).join(', ')} MB`;
  report(
    'memory after 500, 1,000, 1,500 and 2,000 edits',
    `${inMegabytes(processes, 0)}; JavaScript's heap ${inMegabytes(heaps, 1)}`,
  );
});
