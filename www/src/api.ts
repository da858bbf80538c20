// The JavaScript API, whose types are in www/package. `analyse` and `renderSvg` need no DOM.

import type * as Api from '../package/index';
import { compiledModule, newEngine, type Engine } from './engine';

/** The API has its own instance of the engine, so that a trap in it cannot stop the figures on the page. */
let instance: Engine | undefined;

async function withEngine<T>(work: (rust: Engine) => T): Promise<T> {
  const module = await compiledModule();
  if (!instance) {
    const fresh = newEngine();
    await fresh({ module_or_path: module });
    instance = fresh;
  }
  try {
    return work(instance);
  } catch (error) {
    // A trap or a stack overflow may leave the engine's memory inconsistent, so the next call starts a new instance.
    if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) instance = undefined;
    throw error;
  }
}

function forRust(text: unknown, options: Api.PictureOptions): object {
  if (typeof text !== 'string') throw new TypeError('The text must be a string.');
  return { ...options, text, axes: options.axes?.map(String) };
}

export const analyse: typeof Api.analyse = (text, options = {}) =>
  withEngine((rust) => JSON.parse(rust.analyse(forRust(text, options))) as never);

export const renderSvg: typeof Api.renderSvg = (text, options = {}) =>
  withEngine((rust) => rust.renderSvg(forRust(text, options)));

export const mount: typeof Api.mount = (parent, options = {}) => {
  const { text, parameters, slices, cache, figure, againstPass, ...rest } = options;
  if (typeof document === 'undefined') throw new Error('mount needs a browser; renderSvg gives a still picture.');
  const element = document.createElement('loop-scope');
  const listed = (values?: object) => values && Object.entries(values).map(([name, value]) => `${name}=${value}`);
  element.toggleAttribute('figure', figure === true);
  const attributes = {
    ...rest,
    parameters: listed(parameters),
    slices: listed(slices),
    cache: listed(cache),
    'against-pass': againstPass,
  };
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, Array.isArray(value) ? value.join(' ') : String(value));
  }
  if (text !== undefined) element.append(Object.assign(document.createElement('pre'), { textContent: text }));
  parent.replaceChildren(element);
  return element;
};
