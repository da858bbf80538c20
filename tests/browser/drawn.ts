// These helpers read the shapes and pixels of a canvas, for tests that check a picture.

import type { Locator } from '@playwright/test';
import type { Scope, View } from './harness';

export type Pixel = [number, number];

export interface Shape {
  shape: 'line' | 'arrow' | 'polygon' | 'box' | 'marker' | 'text';
  centre: Pixel;
  radius: number;
  series: number;
  filled: boolean;
  points: Pixel[];
  at: Pixel;
  text: string;
  size: number;
  paint: { role: unknown; opacity: number };
  stroke?: { paint: { role: unknown }; dashed: boolean };
}

export interface Area {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Scene {
  width: number;
  height: number;
  shapes: Shape[];
  hotspots: { area: Area; tooltip: string }[];
}

export function canvas(scope: Scope, view: View): Locator {
  return scope.element.locator(`canvas[data-view="${view}"]`);
}

export function scene(target: Locator): Promise<Scene> {
  return target.evaluate((element: HTMLCanvasElement & { scene(): Scene }) => element.scene());
}

export function texts({ shapes }: Scene): string[] {
  return shapes.filter(({ shape }) => shape === 'text').map(({ text }) => text);
}

/** Returns the position in the window of a point of the scene, however the canvas is scaled. */
export async function onScreen(target: Locator, [x, y]: Pixel): Promise<Pixel> {
  const [box, { width, height }] = await Promise.all([target.boundingBox(), scene(target)]);
  if (!box) throw new Error('the canvas is not shown');
  return [box.x + (x * box.width) / width, box.y + (y * box.height) / height];
}

/** Returns the colour that was painted at a point of the scene, as `#rrggbb`. */
export function colourAt(target: Locator, at: Pixel): Promise<string> {
  return target.evaluate((element: HTMLCanvasElement, [x, y]) => {
    const density = element.width / element.clientWidth;
    const rgba = element.getContext('2d')!.getImageData(x * density, y * density, 1, 1).data;
    return `#${[...rgba.slice(0, 3)].map((channel) => channel.toString(16).padStart(2, '0')).join('')}`;
  }, at);
}

export type Repaint = 'areas' | 'whole';

/**
 * Starts to record how the canvas is repainted, and returns a function that gives the repaints since its last call.
 * Every repaint clears the canvas once, and one that is limited to the changed areas sets a clipping path first.
 */
export async function recordRepaints(target: Locator): Promise<() => Promise<Repaint[]>> {
  const log = await target.evaluateHandle((element: HTMLCanvasElement) => {
    const context = element.getContext('2d')!;
    const [clip, clearRect] = [context.clip.bind(context), context.clearRect.bind(context)];
    const repaints: Repaint[] = [];
    let isClipped = false;
    context.clip = () => {
      isClipped = true;
      clip();
    };
    context.clearRect = (...area) => {
      repaints.push(isClipped ? 'areas' : 'whole');
      isClipped = false;
      clearRect(...area);
    };
    return repaints;
  });
  return () => log.evaluate((repaints) => repaints.splice(0));
}
