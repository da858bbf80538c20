// Reads the attributes and children of a `<loop-scope>` element. docs/embedding.md lists them.

import type { DocumentOptions } from './engine';
import { decode } from './files';

const VIEWS = ['source', 'domain', 'schedule', 'cfg', 'dependences', 'memory', 'code', 'cache'];
const ARROWS = ['flow', 'true', 'anti', 'output', 'raw', 'war', 'waw', 'none', 'every'];
const LENSES = ['graph', 'dominators', 'post-dominators', 'live', 'reaching', 'available', 'constants', 'ssa'];
const LANGUAGES =
  'c python fortran mlir tac llvm gimple bril dot pet openscop jscop polly iscc isl-tree isl-set isl-map'.split(' ');

/** Holds a parser for each attribute that sets a part of the document. The empty string gives that part's default. */
const PARTS = {
  parameters: (value) => ({ parameters: assignments(value, 'parameter') }),
  // The script is easier to read with one step on each line.
  steps: (value) => ({ steps: value.replace(/#.*|;\s*/g, (match) => (match.startsWith('#') ? match : '\n')) }),
  schedule: (schedule) => ({ schedule }),
  axes: (value) => ({ axes: words(value) }),
  slices: (value) => ({ slices: assignments(value, 'slice') }),
  nest: (nest) => ({ nest }),
  arrows: (value) => ({ arrows: words(value).map((word) => oneOf(word, ARROWS, 'arrows')) }),
  coordinates: (value) => ({ coordinates: value && oneOf(value, ['original', 'loops', 'both'], 'coordinates') }),
  procedure: (procedure) => ({ procedure }),
  region: (value) => ({ region: count(value, 'region') || 0 }),
  language: (value) => ({ language: value && oneOf(value, LANGUAGES, 'language') }),
  show: (value) => ({ show: value && oneOf(value, LENSES, 'show') }),
  form: (value) => ({ form: value && oneOf(value, ['minimal', 'pruned'], 'form') }),
  sets: (value) => ({ sets: value && oneOf(value, ['blocks', 'table'], 'sets') }),
  round: (value) => ({ round: count(value, 'round') }),
  variable: (variable) => ({ variable }),
  pass: (value) => ({ pass: count(value, 'pass') }),
  against: (against) => ({ against }),
  'against-pass': (value) => ({ againstPass: count(value, 'pass') }),
  cache: (value) => ({ cache: cacheSizes(value) }),
  patience: (value) => ({ patience: count(value, 'patience') || 1 }),
  exercise: (exercise) => ({ exercise: exercise.trim() }),
  question: (question) => ({ question }),
} satisfies Record<string, (value: string) => DocumentOptions>;

export type Part = keyof typeof PARTS;
export const DOCUMENT_ATTRIBUTES = Object.keys(PARTS) as Part[];
export const SETTING_ATTRIBUTES = ['views', 'theme', 'height', 'editable', 'figure'];

function words(value: string): string[] {
  return value.split(/[\s,;]+/).filter(Boolean);
}

function count(value: string, noun: string): number | '' {
  if (!/^\d{0,9}$/.test(value)) throw new Error(`The ${noun} “${value}” is not a number such as 0.`);
  return value === '' ? '' : Number(value);
}

function assignments(text: string, noun: string): Record<string, bigint> {
  const assignment = (setting: string): [string, bigint] => {
    const [, name, value] = /^(.+)=(-?\d{1,18})$/.exec(setting) ?? [];
    if (!name || !value) throw new Error(`The ${noun} “${setting}” is not of the form N=8.`);
    return [name, BigInt(value)];
  };
  return Object.fromEntries(words(text.replace(/\s*=\s*/g, '=')).map(assignment));
}

function cacheSizes(text: string): Record<string, number> {
  const sizes = assignments(text, 'cache size');
  for (const [name, size] of Object.entries(sizes)) {
    oneOf(name, ['capacity', 'line', 'ways'], 'cache');
    if (size < 1 || size > 2 ** 30) throw new Error(`The attribute “cache” is ignored: ${name} cannot be ${size}.`);
  }
  return Object.fromEntries(Object.entries(sizes).map(([name, size]) => [name, Number(size)]));
}

function oneOf(word: string, allowed: string[], attribute: string): string {
  if (allowed.includes(word)) return word;
  throw new Error(`The attribute “${attribute}” is ignored: “${word}” is not one of ${allowed.join(', ')}.`);
}

/** Reads the named attributes. A malformed one is left out, and `faultsOf` says why. */
export function optionsOf(element: Element, names: Part[]): DocumentOptions {
  const read = (name: Part) => {
    try {
      return PARTS[name](element.getAttribute(name) ?? '');
    } catch {
      return {};
    }
  };
  return names.reduce((options, name) => ({ ...options, ...read(name) }), {});
}

export function viewsOf(element: Element): string[] {
  return [...new Set(words(element.getAttribute('views') ?? ''))].filter((view) => VIEWS.includes(view));
}

/** Returns a message for each attribute that is malformed. */
export function faultsOf(element: Element): string[] {
  const faults = words(element.getAttribute('views') ?? '')
    .filter((view) => !VIEWS.includes(view))
    .map((view) => `There is no view “${view}”. The views are ${VIEWS.join(', ')}.`);
  for (const name of DOCUMENT_ATTRIBUTES) {
    try {
      PARTS[name](element.getAttribute(name) ?? '');
    } catch (error) {
      faults.push((error as Error).message);
    }
  }
  const check = (name: string, isRight: (value: string) => boolean, expected: string) => {
    const value = element.getAttribute(name);
    if (value && !isRight(value)) faults.push(`The attribute “${name}” is ignored: “${value}” is not ${expected}.`);
  };
  check('theme', (value) => ['light', 'dark'].includes(value), 'light or dark');
  check('editable', (value) => ['true', 'false', 'steps', 'editable'].includes(value), 'true, false or steps');
  check('height', () => CSS.supports('height', heightOf(element)), 'a length such as 400 or 60vh');
  return faults;
}

/** Returns the `height` attribute as a CSS length. A number without a unit is in pixels. */
export function heightOf(element: Element): string {
  return (element.getAttribute('height') ?? '').replace(/^[\d.]+$/, '$&px');
}

export async function textOf(element: Element): Promise<string | undefined> {
  const source = element.getAttribute('src');
  if (source) return fetchText(source);
  const child = element.querySelector('script[type="text/plain"], code') ?? element.querySelector('pre');
  return child ? dedent(child.textContent) : undefined;
}

async function fetchText(url: string): Promise<string> {
  const response = await fetch(url).catch(() => {
    const cause = location.protocol === 'file:' ? 'a page opened from a file cannot read other files' : 'no answer';
    throw new Error(`Could not load ${url}: ${cause}.`);
  });
  if (!response.ok) throw new Error(`Could not load ${url}: status ${response.status}.`);
  return decode(await response.arrayBuffer());
}

/** Removes the indentation that all lines share, which comes from the HTML around the text. */
function dedent(text: string): string {
  const indents = text.match(/^[ \t]*(?=\S)/gm) ?? [];
  const least = indents.reduce((shortest, indent) => Math.min(shortest, indent.length), text.length);
  const lines = text.replace(/^\s*\n/, '').split('\n');
  return lines
    .map((line) => line.slice(least))
    .join('\n')
    .replace(/\n\s*$/, '\n');
}
