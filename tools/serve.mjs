// `./dev serve`: serves dist/ and opens it in the browser. Usage: node tools/serve.mjs [PORT]

import { openInBrowser } from './browsers.mjs';
import { serve } from './static-server.mjs';

// The page has a path of its own, so that its service worker never answers for another project on the same port.
const PATH = '/loopscope/';
const { origin } = await serve({ [PATH]: 'dist' }, Number(process.argv[2] ?? 8080));
console.log(`loopscope is at ${origin}${PATH} (Ctrl+C stops it)`);
openInBrowser(origin + PATH);
