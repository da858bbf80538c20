// These inputs are shared by several test files.

import { deflateSync } from 'node:zlib';

/** This nest has N (N + 1) / 2 instances. */
export const TRIANGLE = 'for (i = 0; i < N; i++)\n  for (j = 0; j <= i; j++)\n    S: A[i][j] = A[i-1][j] + 1;\n';

export const GRAPH = 'digraph g { head [label="n > 0"]; body [label="n--"]; head -> body; body -> head; head -> done }';

export const HOSTILE = '</script><img src=x onerror=alert(1)><!-- \\input{x} &amp; $%';

/** Makes a link's fragment as docs/sharing.md describes it, without using the page's own code. */
export function fragment(document: object): string {
  return `#v1=${deflateSync(JSON.stringify(document)).toString('base64url')}`;
}

/** Returns the HTML of an element that shows the triangle. */
export function figure(attributes = ''): string {
  return `<loop-scope ${attributes}><script type="text/plain">${TRIANGLE}</script></loop-scope>`;
}

/** Returns a graph of loops in a row, with headers `head0`, `head1` and so on, and a chain of blocks in each. */
export function loopsGraph(name: string, loops: number, length: number): string {
  const loop = (_: unknown, at: number) => {
    const body = Array.from({ length }, (_, block) => `body${at}_${block}`).join(' -> ');
    return `head${at} -> ${body} -> head${at};\nhead${at} -> head${at + 1};`;
  };
  return `digraph ${name} {\nentry -> head0;\n${Array.from({ length: loops }, loop).join('\n')}\n}`;
}

/** Two nests, each with a dependence on an array of its own. */
export const TWO_NESTS = `for (i = 1; i < N; i++)
  for (j = 1; j < N; j++)
    S: A[i][j] = A[i-1][j] + B[i][j];
for (k = 1; k < N; k++)
  T: C[k] = C[k-1];
`;
