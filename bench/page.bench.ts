// Measures how quickly the page reacts to gestures, and whether its memory grows. No gesture repeats an earlier value,
// so the worker's cache never holds the picture that is being timed.

import { canvas, scene } from '../tests/browser/drawn';
import { expect, test, type App } from '../tests/browser/harness';
import {
  corpus,
  output,
  percentile,
  PYTHON,
  reactions,
  report,
  sum,
  triangleWithArrows,
  type Gesture,
  type Reaction,
} from './measure';

const FRAME_MS = 1000 / 60;
/** The slider and playback each take this many steps on each kernel. */
const STEPS = 10;
/** The slider jumps back and forth to these distances from its first value. */
const JUMPS = [6, 2, 4, 3, 8, 5, 9, 7, 10, 11];

function reportFrames(work: string, measured: Reaction[]): void {
  const [times, long] = [measured.map(({ ms }) => ms), measured.flatMap(({ longTasks }) => longTasks)];
  const share = (100 * times.filter((ms) => ms <= FRAME_MS).length) / times.length;
  report(
    work,
    `${share.toFixed(0)} % of ${times.length} within a frame, median ${percentile(times, 0.5).toFixed(1)} ms, ` +
      `95th percentile ${percentile(times, 0.95).toFixed(1)} ms; tasks over 50 ms: ${long.length ? long.join(', ') : 'none'}`,
  );
}

test('triangle', async ({ app }) => {
  await app.openHost(triangleWithArrows(5));
  await app.settled();
  // The peer draws N = 100. Each timed size is at least that, and replaces a small picture.
  const sizes = [100, 101, 102, 103, 104].flatMap((size, round) => [10 + round, size]);
  const box = app.element.locator('.parameters').getByRole('spinbutton', { name: 'N', exact: true });
  const times = await reactions(
    box,
    sizes.map((set) => ({ set })),
  );
  const arrows = (await scene(canvas(app, 'domain'))).shapes.filter(({ shape }) => shape === 'arrow');
  expect(arrows.length).toBeGreaterThanOrEqual(9900);
  const ours = percentile(
    times.filter((_, step) => step % 2 === 1).map(({ ms }) => ms),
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
  const rows = Object.entries(works).map(([work, run]) => ({ work, run, measured: [] as Reaction[], late: '' }));
  for (const { name, text } of corpus('polybench', '.scop')) {
    await app.paste(text);
    for (const row of rows) {
      const onKernel = await row.run();
      row.measured.push(...onKernel);
      if (onKernel.some(({ ms }) => ms > FRAME_MS))
        row.late += `  ${name}: ${onKernel.map(({ ms }) => ms.toFixed(0)).join(' ')} ms\n`;
    }
  }
  for (const { work, measured, late } of rows) {
    reportFrames(work, measured);
    console.log(late);
  }
}

/** Moves the first parameter's slider to each of these distances from its present value. */
async function vary(app: App, offsets: number[]): Promise<Reaction[]> {
  const input = app.element.locator('.parameters').getByRole('slider').first();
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
        Array.from({ length: STEPS }, (_, step) => step + 1),
      ),
    'a playback tick on PolyBench': () => reactions(app.button('Next tick'), Array<Gesture>(STEPS).fill('click')),
  }));

test('jumps', ({ app }) => onEachKernel(app, { 'a slider jump on PolyBench': () => vary(app, JUMPS) }));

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
