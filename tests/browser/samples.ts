// Inputs that the tests of the frame share.

import { deflateSync } from 'node:zlib';

/** N (N + 1) / 2 instances. */
export const TRIANGLE = 'for (i = 0; i < N; i++)\n  for (j = 0; j <= i; j++)\n    S: A[i][j] = A[i-1][j] + 1;\n';

export const GRAPH = 'digraph g { head [label="n > 0"]; body [label="n--"]; head -> body; body -> head; head -> done }';

export const HOSTILE = '</script><img src=x onerror=alert(1)><!-- \\input{x} &amp; $%';

/** A link's fragment, made as docs/sharing.md says. */
export function fragment(document: object): string {
  return `#v1=${deflateSync(JSON.stringify(document)).toString('base64url')}`;
}

/** An element that holds the triangle. */
export function figure(attributes = ''): string {
  return `<loop-scope ${attributes}><script type="text/plain">${TRIANGLE}</script></loop-scope>`;
}
