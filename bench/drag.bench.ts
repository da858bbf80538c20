// Measures a slider that moves in every frame without waiting for answers, and the time from opening the page to its
// first picture.

import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Locator } from '@playwright/test';
import { DIST, test } from '../tests/browser/harness';
import { corpus, percentile, report } from './measure';

const FRAME_MS = 1000 / 60;
const MOVES = 16;

interface Drag {
  /** For each move, the time until the picture shows that value or a later one. */
  lags: number[];
  longTasks: number[];
}

/** Raises the slider by one in each frame. The picture's text alternative tells which value it shows. */
function drag(slider: Locator): Promise<Drag> {
  return slider.evaluate(async (slider: HTMLInputElement, moves) => {
    const root = slider.getRootNode() as ShadowRoot;
    const described = () => root.querySelector('[data-panel="domain"] .picture-description')?.textContent;
    const set = (value: number) => {
      slider.value = String(value);
      slider.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
    };
    const settle = async () => {
      for (let idle = 0; idle < 3; idle = root.host.hasAttribute('busy') ? 0 : idle + 1) {
        await new Promise(requestAnimationFrame);
      }
    };
    const [first, longTasks] = [Number(slider.value), [] as number[]];
    const values = Array.from({ length: Math.min(moves, Number(slider.max) - first) }, (_, move) => first + move + 1);
    const shown: { at: number; text: ReturnType<typeof described> }[] = [];
    const changes = new MutationObserver(() => shown.push({ at: performance.now(), text: described() }));
    const tasks = new PerformanceObserver((list) => longTasks.push(...list.getEntries().map((it) => it.duration)));
    changes.observe(root, { subtree: true, childList: true, characterData: true });
    tasks.observe({ type: 'longtask' });
    const starts: number[] = [];
    for (const value of values) {
      await new Promise(requestAnimationFrame);
      starts.push(performance.now());
      set(value);
    }
    await settle();
    changes.disconnect();
    tasks.disconnect();
    const texts: ReturnType<typeof described>[] = [];
    for (const value of values) {
      set(value);
      await settle();
      texts.push(described());
    }
    // If two values are described alike, there is no telling which of them is shown.
    if (new Set(texts).size < texts.length) return { lags: [], longTasks };
    const lag = (start: number, move: number) =>
      (shown.find(({ text }) => texts.indexOf(text) >= move)?.at ?? Infinity) - start;
    return { lags: starts.map(lag), longTasks };
  }, MOVES);
}

test('drag', async ({ app }) => {
  await app.open();
  const drags = [];
  for (const { text } of corpus('polybench', '.scop')) {
    await app.paste(text);
    drags.push(await drag(app.element.locator('.parameters').getByRole('slider').first()));
  }
  const [lags, long] = [drags.flatMap((it) => it.lags), drags.flatMap((it) => it.longTasks)];
  const within = (frames: number) =>
    ((100 * lags.filter((ms) => ms <= frames * FRAME_MS).length) / lags.length).toFixed(0);
  report(
    `a slider drag on ${drags.filter((it) => it.lags.length > 0).length} kernels of PolyBench`,
    `median ${percentile(lags, 0.5).toFixed(1)} ms, 95th percentile ${percentile(lags, 0.95).toFixed(1)} ms; ${within(1)} % ` +
      `within a frame, ${within(2)} % within two; tasks over 50 ms: ${long.length ? long.join(', ') : 'none'}`,
  );
});

// BASELINE may name the `dist` folder of another build. The two are then opened in turns.
test('opening', async ({ browser }) => {
  const builds = [DIST, process.env.BASELINE].flatMap((folder) => (folder ? [{ folder, times: [] as number[] }] : []));
  for (let round = 0; round < 7; round++) {
    for (const { folder, times } of builds) {
      const page = await browser.newPage();
      await page.goto(pathToFileURL(resolve(folder, 'index.html')).href, { waitUntil: 'commit' });
      const drawn = await page.waitForFunction(() => {
        const root = document.querySelector('loop-scope')?.shadowRoot;
        return root?.querySelector('[data-panel="domain"] [aria-roledescription="picture"]') && performance.now();
      });
      times.push(Number(await drawn.jsonValue()));
      await page.close();
    }
  }
  for (const { folder, times } of builds) {
    report(`from opening ${folder} to the first picture`, `${percentile(times, 0.5).toFixed(0)} ms`);
  }
});
