// Serves dist/ and opens it in the browser. Usage: node tools/serve.mjs [PORT]

import { spawn } from 'node:child_process';
import { serve } from './static-server.mjs';

// Under a path of its own, so that its service worker never answers for another project on the same port.
const PATH = '/loopscope/';
const folders = { [PATH]: 'dist' };
const { origin } = await serve(folders, Number(process.argv[2] ?? 8080)).catch((error) => {
  if (error.code !== 'EADDRINUSE') throw error;
  return serve(folders);
});
console.log(`loopscope is at ${origin}${PATH} (Ctrl+C stops it)`);

// Without a desktop there is nothing to open it with, and the address above is enough.
const opener = { darwin: 'open', win32: 'explorer' }[process.platform] ?? 'xdg-open';
if (process.stdout.isTTY) spawn(opener, [origin + PATH], { stdio: 'ignore' }).on('error', () => {});
