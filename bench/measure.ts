// Timing inside the page, and the peers and inputs that all benchmarks share.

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

/** Milliseconds for each of `runs` calls of the JavaScript API. */
export function apiTimes(page: Page, call: string, text: string, options: object, runs: number): Promise<number[]> {
  return page.evaluate(
    async ({ call, text, options, runs }) => {
      type Api = Record<string, (text: string, options: object) => Promise<unknown>>;
      const api = (globalThis as unknown as { loopscope: Api }).loopscope;
      const times = [];
      while (times.length < runs) {
        const start = performance.now();
        await api[call]?.(text, options);
        times.push(performance.now() - start);
      }
      return times;
    },
    { call, text, options, runs },
  );
}

export type Gesture = { set: number } | 'click' | { scroll: [number, number] };

export interface Reaction {
  /** From the gesture until every view is up to date and its pixels exist. */
  ms: number;
  /** Main-thread tasks over 50 ms. */
  longTasks: number[];
}

/** Makes one gesture after another on `control`, each in a new frame. */
export function reactions(control: Locator, gestures: Gesture[]): Promise<Reaction[]> {
  return control.evaluate(async (control: HTMLInputElement, gestures) => {
    const root = control.getRootNode() as ShadowRoot;
    const observer = new PerformanceObserver((list) => longTasks.push(...list.getEntries().map((it) => it.duration)));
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
    // The pointer arrives half a second before it acts. Frames then come in step with the screen.
    control.dispatchEvent(new PointerEvent('pointerover', { bubbles: true }));
    for (let frame = 0; frame < 30; frame++) await nextFrame();
    longTasks.length = 0;
    const reactions = [];
    for (const gesture of gestures) {
      await nextFrame();
      const start = performance.now();
      if (gesture === 'click') {
        control.click();
      } else if ('set' in gesture) {
        control.value = String(gesture.set);
        control.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
      } else {
        const { x, y } = control.getBoundingClientRect();
        const at = (type: string, [dx, dy]: number[]) => {
          const place = { clientX: x + 200 + (dx ?? 0), clientY: y + 300 + (dy ?? 0) };
          control.dispatchEvent(new PointerEvent(type, { ...place, bubbles: true, pointerId: 1, buttons: 1 }));
        };
        at('pointerdown', [0, 0]);
        at('pointermove', gesture.scroll);
        at('pointerup', gesture.scroll);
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
