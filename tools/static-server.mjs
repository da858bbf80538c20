// A web server for static files on this computer, for `./dev serve` and the browser tests.

import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join, normalize } from 'node:path';

const TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.mjs': 'text/javascript; charset=utf-8',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.webmanifest': 'application/manifest+json',
};

/**
 * Serves each folder under its path, the first that fits. Port 0 picks a free one.
 * @param {Record<string, string>} folders by path, such as `/` or `/course/`
 * @returns {Promise<{ origin: string, close: () => void }>}
 */
export function serve(folders, port = 0) {
  const server = createServer(async (request, response) => {
    try {
      const path = decodeURIComponent(request.url.replace(/\?.*/, '')).replace(/\/$/, '/index.html');
      const prefix = Object.keys(folders).find((candidate) => path.startsWith(candidate));
      const content = await readFile(join(folders[prefix], normalize(`/${path.slice(prefix.length)}`)));
      response.writeHead(200, { 'content-type': TYPES[extname(path)] ?? 'text/plain; charset=utf-8' }).end(content);
    } catch {
      response.writeHead(404).end('Not found');
    }
  });
  const close = () => server.close().closeAllConnections();
  return new Promise((resolve, reject) => {
    server.on('error', reject);
    server.listen(port, '127.0.0.1', () => resolve({ origin: `http://127.0.0.1:${server.address().port}`, close }));
  });
}
