// Measures what damage tracking saves: the main thread's CPU time for a playback step and for a hover, when only the
// changed areas are repainted and when the whole canvas is. CPU time is little affected by other work on the machine.

import type { Locator } from '@playwright/test';
import { canvas, scene } from '../tests/browser/drawn';
import { test, type App } from '../tests/browser/harness';
import { reactions, report, triangleWithArrows, type Gesture } from './measure';

const GESTURES = 30;

/**
 * Switches damage tracking off for one canvas. The painter repaints everything when the canvas has the wrong size, so
 * the canvas is made to report a wrong size and to ignore attempts to correct it.
 */
function forceWholeRepaints(picture: Locator): Promise<void> {
  return picture.evaluate((element) => {
    for (const side of ['width', 'height'])
      Object.defineProperty(element, side, { get: () => 1, set: () => undefined });
  });
}

/** Returns the main thread's CPU time for one of the gestures, in milliseconds on average. */
async function cpuTime(app: App, control: Locator, gestures: Gesture[]): Promise<number> {
  const session = await app.page.context().newCDPSession(app.page);
  await session.send('Performance.enable');
  const threadSeconds = async () =>
    (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'ThreadTime')?.value ?? NaN;
  // A first round gets the code compiled, and takes the first playback step, which always repaints everything.
  await reactions(control, gestures.slice(0, 3));
  const start = await threadSeconds();
  await reactions(control, gestures);
  return (((await threadSeconds()) - start) * 1000) / gestures.length;
}

for (const size of [10, 40, 100]) {
  test(`damage tracking at N = ${size}`, async ({ app }) => {
    const [hovers, steps] = [[], []] as [string[], string[]];
    for (const repaint of ['areas', 'whole']) {
      await app.openHost(triangleWithArrows(size));
      await app.settled();
      const picture = canvas(app, 'domain');
      if (repaint === 'whole') await forceWholeRepaints(picture);
      const markers = (await scene(picture)).shapes.filter(({ shape }) => shape === 'marker');
      const moves = markers.slice(0, GESTURES).map(({ centre }) => ({ hover: centre }));
      const clicks = Array<Gesture>(GESTURES).fill('click');
      hovers.push(`${repaint} ${(await cpuTime(app, picture, moves)).toFixed(1)} ms`);
      steps.push(`${repaint} ${(await cpuTime(app, app.button('Next tick'), clicks)).toFixed(1)} ms`);
    }
    report(
      `CPU time on the triangle, N = ${size}`,
      `a hover: ${hovers.join(', ')}; a playback step: ${steps.join(', ')}`,
    );
  });
}
