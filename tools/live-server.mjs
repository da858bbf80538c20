// The server of `./dev watch`. It holds the latest build in memory, and tells open pages of new builds and of errors
// through server-sent events. tools/live-reload.js is the page's half.

import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { listen, mediaType } from './static-server.mjs';

/** This differs from the path of `./dev serve`, so the service worker of that page never answers for this one. */
const PATH = '/loopscope-watch/';
const CLIENT = readFileSync(new URL('live-reload.js', import.meta.url));

/** Adds the reloading script. Without `data-installable` the page registers no service worker, which would cache it. */
function livePage(html, build) {
  const script = `<script src="live-reload.js" data-build="${build}"></script>`;
  return html.replace(' data-installable', '').replace('</body>', `${script}</body>`);
}

/**
 * @typedef {object} LiveServer
 * @property {string} url
 * @property {(files: { 'index.html': string } & Record<string, string | Buffer>) => void} publish
 *   serves these files from now on, and reloads the open pages
 * @property {(error: string) => void} showError shows the text over the page; the empty string takes it away
 * @property {() => void} close
 */

/**
 * @param {number} port 0 picks a free one
 * @returns {Promise<LiveServer>}
 */
export async function serveLive(port) {
  const status = { build: '', error: '' };
  let files = { 'index.html': '<!doctype html><title>loopscope</title><body>The first build is not ready.</body>' };
  const subscribers = new Set();

  function announce() {
    for (const response of subscribers) response.write(`data: ${JSON.stringify(status)}\n\n`);
  }

  function content(name) {
    if (name === 'index.html') return livePage(files[name], status.build);
    if (name === 'live-reload.js') return CLIENT;
    return Object.hasOwn(files, name) ? files[name] : undefined;
  }

  const server = createServer((request, response) => {
    const path = request.url.replace(/\?.*/, '');
    const name = path.startsWith(PATH) ? path.slice(PATH.length) || 'index.html' : '';
    const body = content(name);
    if (name === 'events') {
      subscribers.add(response.writeHead(200, { 'content-type': 'text/event-stream' }));
      response.on('close', () => subscribers.delete(response));
      announce();
    } else if (body !== undefined) {
      response.writeHead(200, { 'content-type': mediaType(name), 'cache-control': 'no-store' }).end(body);
    } else {
      response.writeHead(404).end('Not found');
    }
  });

  const { origin, close } = await listen(server, port);
  return {
    url: origin + PATH,
    publish(newFiles) {
      files = newFiles;
      status.build = randomUUID();
      announce();
    },
    showError(error) {
      status.error = error;
      announce();
    },
    close,
  };
}
