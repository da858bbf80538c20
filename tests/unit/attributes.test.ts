// @vitest-environment happy-dom

import { expect, test } from 'vitest';
import { faultsOf, heightOf, optionsOf, textOf, viewsOf, type Part } from '../../www/src/attributes';

function element(attributes: Record<string, string>, children = ''): Element {
  const made = document.createElement('loop-scope');
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.innerHTML = children;
  return made;
}

const read = (name: Exclude<Part, 'against-pass'>, value: string) =>
  optionsOf(element({ [name]: value }), [name])[name];

test('parameters may be separated in several ways, and keep all their digits', () => {
  expect(read('parameters', ' N = 8, M=-3; K=900719925474099301 ')).toEqual({ N: 8n, M: -3n, K: 900719925474099301n });
});

test.each(['N', 'N=', '=8', 'N=1.5', 'N=1234567890123456789'])('the parameter %s is refused', (setting) => {
  expect(read('parameters', setting)).toBeUndefined();
  expect(faultsOf(element({ parameters: setting }))).toEqual([`The parameter “${setting}” is not of the form N=8.`]);
});

test('a semicolon separates steps, except in a comment', () => {
  expect(read('steps', 'skew j i; reverse j # a; b\ntile i 4')).toBe('skew j i\nreverse j # a; b\ntile i 4');
});

test('a region is a whole number', () => {
  expect(read('region', '2')).toBe(2);
  expect(faultsOf(element({ region: '-1' })).join()).toContain('not a number');
});

test('only the named attributes are read, and a missing one gives its default', () => {
  const options = optionsOf(element({ steps: 'reverse i', axes: 'j, i' }), ['axes', 'region', 'parameters']);
  expect(options).toEqual({ axes: ['j', 'i'], region: 0, parameters: {} });
});

test('views keep their order, and an unknown one is left out with a warning', () => {
  expect(viewsOf(element({ views: 'cfg source cfg' }))).toEqual(['cfg', 'source']);
  const misspelt = element({ views: 'domian code' });
  expect(viewsOf(misspelt)).toEqual(['code']);
  expect(faultsOf(misspelt).join()).toContain('no view “domian”');
});

test('a height without a unit is in pixels', () => {
  expect(['400', '30em', ''].map((height) => heightOf(element({ height })))).toEqual(['400px', '30em', '']);
});

test('the text loses the indentation of the HTML around it, and keeps its own', async () => {
  const children = '<script type="text/plain">\n    for (;;)\n\n      x = a<b;\n  </script>';
  expect(await textOf(element({}, children))).toBe('for (;;)\n\n  x = a<b;\n');
});

test('the text is that of a code block without the host’s buttons, or of a bare <pre>', async () => {
  expect(await textOf(element({}, '<pre><button>Copy</button><code>a &lt; b</code></pre>'))).toBe('a < b');
  expect(await textOf(element({}, '<pre>x</pre>'))).toBe('x');
  expect(await textOf(element({}, '<p>A caption</p>'))).toBeUndefined();
});
