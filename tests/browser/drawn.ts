// What a canvas shows, for tests that check a picture.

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

/** Where a pixel of the scene lies in the window, however the canvas is scaled. */
export async function onScreen(target: Locator, [x, y]: Pixel): Promise<Pixel> {
  const [box, { width, height }] = await Promise.all([target.boundingBox(), scene(target)]);
  if (!box) throw new Error('the canvas is not shown');
  return [box.x + (x * box.width) / width, box.y + (y * box.height) / height];
}

/** The colour that the canvas really has at a pixel of the scene, as `#rrggbb`. */
export function colourAt(target: Locator, at: Pixel): Promise<string> {
  return target.evaluate((element: HTMLCanvasElement, [x, y]) => {
    const density = element.width / element.clientWidth;
    const rgba = element.getContext('2d')!.getImageData(x * density, y * density, 1, 1).data;
    return `#${[...rgba.slice(0, 3)].map((channel) => channel.toString(16).padStart(2, '0')).join('')}`;
  }, at);
}
