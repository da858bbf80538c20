// A web server for static files on this computer, for `./dev serve` and the browser tests.

import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join, normalize } from 'node:path';

const TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.mjs': 'text/javascript; charset=utf-8',
  '.css': 'text/css',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.webmanifest': 'application/manifest+json',
};

/**
 * @param {string} path
 * @returns {string}
 */
export function mediaType(path) {
  return TYPES[extname(path)] ?? 'text/plain; charset=utf-8';
}

/**
 * Starts a server that only this computer can reach. If the port is 0 or taken, it picks a free one.
 * @param {import('node:http').Server} server
 * @param {number} port
 * @returns {Promise<{ origin: string, close: () => void }>}
 */
export async function listen(server, port) {
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    if (error.code !== 'EADDRINUSE') throw error;
    return listen(server, 0);
  }
  return { origin: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}

/**
 * Serves each folder under its path. A request goes to the first path that it starts with.
 * @param {Record<string, string>} folders by path, such as `/` or `/course/`
 * @returns {Promise<{ origin: string, close: () => void }>}
 */
export function serve(folders, port = 0) {
  const server = createServer(async (request, response) => {
    try {
      const path = decodeURIComponent(request.url.replace(/\?.*/, '')).replace(/\/$/, '/index.html');
      const prefix = Object.keys(folders).find((candidate) => path.startsWith(candidate));
      const content = await readFile(join(folders[prefix], normalize(`/${path.slice(prefix.length)}`)));
      response.writeHead(200, { 'content-type': mediaType(path) }).end(content);
    } catch {
      response.writeHead(404).end('Not found');
    }
  });
  return listen(server, port);
}
