// Reads the attributes and children of a `<loop-scope>` element. docs/embedding.md lists them.

import type { DocumentOptions } from './engine';
import { decode } from './files';

const VIEWS = ['source', 'domain', 'schedule', 'cfg', 'memory', 'code', 'cache'];

/** Holds a parser for each attribute that sets a part of the document. The empty string gives that part's default. */
const PARTS = {
  parameters: (value) => ({ parameters: Object.fromEntries(words(value.replace(/\s*=\s*/g, '=')).map(parameter)) }),
  steps: (value) => ({ steps: value.replace(/#.*|;\s*/g, (match) => (match.startsWith('#') ? match : '\n')) }),
  schedule: (schedule) => ({ schedule }),
  axes: (value) => ({ axes: words(value) }),
  procedure: (procedure) => ({ procedure }),
  region: (value) => {
    if (!/^\d*$/.test(value)) throw new Error(`The region “${value}” is not a number such as 0.`);
    return { region: Number(value) };
  },
} satisfies Record<string, (value: string) => DocumentOptions>;

export type Part = keyof typeof PARTS;
export const DOCUMENT_ATTRIBUTES = Object.keys(PARTS) as Part[];
export const SETTING_ATTRIBUTES = ['views', 'theme', 'height', 'editable'];

function words(value: string): string[] {
  return value.split(/[\s,;]+/).filter(Boolean);
}

function parameter(setting: string): [string, bigint] {
  const [, name, value] = /^(.+)=(-?\d{1,18})$/.exec(setting) ?? [];
  if (!name || !value) throw new Error(`The parameter “${setting}” is not of the form N=8.`);
  return [name, BigInt(value)];
}

export function optionsOf(element: Element, names: Part[]): DocumentOptions {
  return names.reduce((options, name) => ({ ...options, ...PARTS[name](element.getAttribute(name) ?? '') }), {});
}

export function viewsOf(element: Element): { views: string[]; warning?: string } {
  const named = [...new Set(words(element.getAttribute('views') ?? ''))];
  const unknown = named.find((view) => !VIEWS.includes(view));
  const warning = unknown && `There is no view “${unknown}”. The views are ${VIEWS.join(', ')}.`;
  return { views: named.filter((view) => VIEWS.includes(view)), warning };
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
