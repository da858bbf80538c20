// Tests documents in a URL's fragment. Node's zlib stands for any other program that follows docs/sharing.md.

import { deflateSync, inflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { fromFragment, isLink, toFragment } from '../../www/src/link';

const JSON_TEXT = JSON.stringify({ text: `0 ≤ i 🙂 ${Array.from({ length: 9000 }, (_, i) => i * i).join()}` });
const fragmentOf = (content: string | Buffer) => `#v1=${deflateSync(content).toString('base64url')}`;

test('a link is zlib in unpadded base64url', async () => {
  const fragment = await toFragment(JSON_TEXT);
  expect(fragment).toMatch(/^#v1=[\w-]+$/);
  expect(inflateSync(Buffer.from(fragment.slice('#v1='.length), 'base64url')).toString()).toBe(JSON_TEXT);
});

test('a link that another program made opens, also with the punctuation of a sentence after it', async () => {
  expect(await fromFragment(fragmentOf(JSON_TEXT))).toBe(JSON_TEXT);
  expect(await fromFragment(`${fragmentOf('{}')}).`)).toBe('{}');
});

test('a link that is cut off or changed is refused', async () => {
  const fragment = fragmentOf(JSON_TEXT);
  const changed = fragment.slice(0, 500) + (fragment[500] === 'A' ? 'B' : 'A') + fragment.slice(501);
  for (const damaged of [fragment.slice(0, -3), fragment.slice(0, 40), changed, '#v1=', '#v1']) {
    await expect(fromFragment(damaged)).rejects.toThrow('cut off or damaged');
  }
});

test('a link of a later version is refused', async () => {
  await expect(fromFragment(fragmentOf('{}').replace('v1', 'v2'))).rejects.toThrow('newer release');
});

test('a link that inflates past the limit is refused', async () => {
  await expect(fromFragment(fragmentOf(Buffer.alloc(33e6)))).rejects.toThrow('more text than loopscope reads');
});

test('a host’s own anchors are not links', () => {
  expect(['#v1=abc', '#v2', '#views', '#', ''].map(isLink)).toEqual([true, true, false, false, false]);
});
