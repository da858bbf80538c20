// Stores a document in a URL's fragment, which browsers never send to a server. docs/sharing.md defines the format.

import { fromBase64, toBase64 } from './base64';

const VERSION = 1;
/** This is the engine's limit on text plus room for JSON's escapes. It stops a small link from filling the memory. */
const MAX_INFLATED_BYTES = 32e6;

/** Returns the fragment, including its `#`, that holds the JSON of a document. */
export async function toFragment(json: string): Promise<string> {
  const deflated = new Blob([json]).stream().pipeThrough(new CompressionStream('deflate'));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  return `#v${VERSION}=${toBase64(bytes).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}`;
}

export function isLink(fragment: string): boolean {
  return /^#v\d/.test(fragment);
}

export async function fromFragment(fragment: string): Promise<string> {
  const [, version, payload = ''] = /^#v(\d+)=?([\w-]*)/.exec(fragment) ?? [];
  if (Number(version) > VERSION) throw new Error('This link was made by a newer release of loopscope.');
  const json = await inflate(payload).catch(() => {
    throw new Error('This link is cut off or damaged. Ask its sender for the whole of it.');
  });
  if (json === undefined) throw new Error('This link unpacks to more text than loopscope reads.');
  return json;
}

/**
 * Decompresses the payload, or returns `undefined` if it exceeds the limit. A damaged payload fails zlib's checksum,
 * and then the promise rejects.
 */
async function inflate(payload: string): Promise<string | undefined> {
  const bytes = fromBase64(payload.replaceAll('-', '+').replaceAll('_', '/'));
  // A browser inflates each chunk whole, to up to a thousand times its size. Small chunks let us stop near the limit.
  const CHUNK = 4096;
  let fed = 0;
  const chunks = new ReadableStream<BufferSource>({
    pull(stream) {
      if (fed < bytes.length) stream.enqueue(bytes.subarray(fed, (fed += CHUNK)));
      else stream.close();
    },
  });
  const reader = chunks.pipeThrough(new DecompressionStream('deflate')).getReader();
  const parts = [];
  let size = 0;
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    size += part.value.length;
    if (size > MAX_INFLATED_BYTES) {
      await reader.cancel();
      return undefined;
    }
    parts.push(part.value);
  }
  return new Blob(parts).text();
}
