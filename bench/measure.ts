// These helpers time work inside the page, and find the peers and the inputs that the benchmarks share.

import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';

export const SHARED = process.env.SHARED ?? '../shared';
export const PYTHON = 'target/bench/python/bin/python';

export function output(program: string, ...words: string[]): string {
  return execFileSync(program, words, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });
}

export function corpus(folder: string, ending: string): { name: string; path: string; text: string }[] {
  const names = readdirSync(join(SHARED, 'corpus', folder)).filter((name) => name.endsWith(ending));
  return names.map((name) => {
    const path = join(SHARED, 'corpus', folder, name);
    return { name, path, text: readFileSync(path, 'utf8') };
  });
}

export function report(work: string, figures: string): void {
  console.log(`\n${work}: ${figures}`);
}

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? NaN;
}

/** Returns the HTML of a figure that draws a triangular domain with all of its `size * (size - 1)` dependence arrows. */
export function triangleWithArrows(size: number): string {
  const text = 'for (i = 0; i < N; i++) for (j = 0; j <= i; j++) A[i][j] = A[i-1][j] + A[i][j-1];';
  const state = { version: 1, text, parameters: { N: size }, view: { domain: { arrows: { all: true } } } };
  return `<loop-scope views="domain" height="800" state='${JSON.stringify(state)}'></loop-scope>`;
}

/** Calls a function of the JavaScript API `runs` times, and returns the milliseconds of each call. */
export function apiTimes(page: Page, call: string, text: string, options: object, runs: number): Promise<number[]> {
  return page.evaluate(
    async ({ call, text, options, runs }) => {
      type Api = Record<string, (text: string, options: object) => Promise<unknown>>;
      const api = (globalThis as unknown as { loopscope: Api }).loopscope;
      const times = [];
      while (times.length < runs) {
        const start = performance.now();
        await api[call]!(text, options);
        times.push(performance.now() - start);
      }
      return times;
    },
    { call, text, options, runs },
  );
}

export type Gesture = { set: number } | 'click' | { hover: [number, number] } | { scroll: [number, number] };

export interface Reaction {
  /** The time from the gesture until every view is up to date and has been painted. */
  ms: number;
  /** The durations of the main thread's tasks that took over 50 ms. */
  longTasks: number[];
}

/** Makes one gesture after another on `control`, each in a new frame, and measures the page's reaction to each. */
export function reactions(control: Locator, gestures: Gesture[]): Promise<Reaction[]> {
  return control.evaluate(async (control: HTMLInputElement, gestures) => {
    const root = control.getRootNode() as ShadowRoot;
    const observer = new PerformanceObserver((list) =>
      longTasks.push(...list.getEntries().map((task) => task.duration)),
    );
    const longTasks: number[] = [];
    observer.observe({ type: 'longtask' });
    const nextTask = () =>
      new Promise((done) => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = done;
        port2.postMessage(null);
      });
    const attributeChange = () =>
      new Promise<void>((done) => {
        new MutationObserver((_, self) => done(self.disconnect())).observe(root.host, { attributes: true });
      });
    const nextFrame = () => new Promise(requestAnimationFrame).then(nextTask);
    const point = (type: string, [dx = 0, dy = 0]: number[], buttons: number) => {
      const { x, y } = control.getBoundingClientRect();
      control.dispatchEvent(
        new PointerEvent(type, { clientX: x + dx, clientY: y + dy, bubbles: true, pointerId: 1, buttons }),
      );
    };
    // An idle page produces no frames. After a few have been requested, they come in step with the screen.
    for (let frame = 0; frame < 5; frame++) await nextFrame();
    longTasks.length = 0;
    const reactions = [];
    for (const gesture of gestures) {
      await nextFrame();
      const start = performance.now();
      if (gesture === 'click') {
        control.click();
      } else if ('set' in gesture) {
        control.value = String(gesture.set);
        // A slider clamps a value outside its range, and the benchmark would then time a gesture that changes nothing.
        if (Number(control.value) !== gesture.set) throw new Error(`The control cannot be set to ${gesture.set}.`);
        control.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
      } else if ('hover' in gesture) {
        point('pointermove', gesture.hover, 0);
      } else {
        const end = [200 + gesture.scroll[0], 300 + gesture.scroll[1]];
        point('pointerdown', [200, 300], 1);
        point('pointermove', end, 1);
        point('pointerup', end, 1);
      }
      for (await nextTask(); root.host.hasAttribute('busy'); await nextTask()) await attributeChange();
      // Reading a pixel makes the browser finish the drawing that it has queued.
      for (const canvas of root.querySelectorAll('canvas')) {
        if (canvas.width > 0 && canvas.height > 0) canvas.getContext('2d')?.getImageData(0, 0, 1, 1);
      }
      const ms = performance.now() - start;
      await nextFrame();
      reactions.push({ ms, longTasks: longTasks.splice(0) });
    }
    observer.disconnect();
    return reactions;
  }, gestures);
}
