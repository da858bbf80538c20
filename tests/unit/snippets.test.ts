// @vitest-environment happy-dom

import { expect, test } from 'vitest';
import { optionsOf, textOf } from '../../www/src/attributes';
import { elementSnippet, iframeSnippet } from '../../www/src/snippets';

const DEFAULTS = { version: 1, text: '', parameters: {}, steps: '', view: { region: 0, domain: { axes: [] } } };

function snippet(changes: object): string {
  return elementSnippet(JSON.stringify({ ...DEFAULTS, ...changes }), JSON.stringify(DEFAULTS), '');
}

function parse(html: string, selector: string): Element {
  const template = Object.assign(document.createElement('template'), { innerHTML: html });
  return template.content.querySelector(selector)!;
}

test('the element reads back the text, the parameters and the steps of its snippet', async () => {
  const [text, steps] = ['if (a < b && c)\n\n  s = "</code>&amp;";\n', `skew j i # it's "legal"\nreverse j`];
  const element = parse(snippet({ text, steps, parameters: { N: 4, M: -1 } }), 'loop-scope');
  expect(await textOf(element)).toBe(text);
  expect(optionsOf(element, ['parameters', 'steps'])).toEqual({ parameters: { N: 4n, M: -1n }, steps });
});

test('a snippet has no blank line, which would end it in Markdown', () => {
  expect(snippet({ text: 'a;\n\n \nb;\n', steps: 'reverse i\n\nreverse j' })).not.toMatch(/\n\s*\n/);
});

test('only what differs from the defaults is written', () => {
  expect(parse(snippet({ text: 'x' }), 'loop-scope').getAttributeNames()).toEqual([]);
  const element = parse(snippet({ view: { region: 0, domain: { axes: ['j'] } } }), 'loop-scope');
  expect(element.getAttribute('state')).toBe('{"version":1,"view":{"domain":{"axes":["j"]}}}');
});

test('an iframe opens the page as a figure', () => {
  const iframe = parse(iframeSnippet('https://example.org/a&copy/', '#v1=abc', 'source cfg'), 'iframe');
  expect(iframe.getAttribute('src')).toBe('https://example.org/a&copy/?embed&views=source,cfg#v1=abc');
});
