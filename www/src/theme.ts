// Chooses the light or the dark theme to match the page around the element.

import type { Theme } from './engine';

const prefersDark = () => matchMedia('(prefers-color-scheme: dark)');

export function systemTheme(): Theme {
  return prefersDark().matches ? 'dark' : 'light';
}

let probe: CanvasRenderingContext2D | null | undefined;

/**
 * Infers the theme from the colour of the text. Hosts name their themes in many ways, but dark ones all have light
 * text.
 */
export function themeAround(element: Element): Theme {
  // CSS has many notations for a colour. Painting one pixel converts any of them to red, green and blue.
  probe ??= document.createElement('canvas').getContext('2d', { willReadFrequently: true });
  if (!probe) return 'light';
  probe.clearRect(0, 0, 1, 1);
  probe.fillStyle = getComputedStyle(element).color;
  probe.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0] = probe.getImageData(0, 0, 1, 1).data;
  return 0.3 * red + 0.59 * green + 0.11 * blue > 140 ? 'dark' : 'light';
}

/** Calls `check` whenever the colours around `element` may have changed, until `signal` aborts. */
export function watchTheme(element: Element, check: () => void, signal: AbortSignal): void {
  const observer = new MutationObserver(check);
  for (let ancestor = element.parentElement; ancestor; ancestor = ancestor.parentElement) {
    observer.observe(ancestor, { attributes: true });
  }
  observer.observe(document.head, { attributes: true, childList: true, subtree: true });
  signal.addEventListener('abort', () => observer.disconnect());
  prefersDark().addEventListener('change', check, { signal });
  // The new colours may fade in, or come with a style sheet that has yet to load.
  document.addEventListener(
    'transitionend',
    ({ propertyName }) => {
      if (propertyName === 'color') check();
    },
    { signal },
  );
  document.head.addEventListener('load', check, { signal, capture: true });
}
