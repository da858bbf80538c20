// Completes a folder such as dist/: the script, the course, the manual, what the installed web app needs, the licences and
// a zip of it all.

import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { zipSync } from 'fflate';
import { bundleScript, compile } from './bundle.mjs';
import { staticFiles } from './documents.mjs';
import { licences } from './licences.mjs';

/**
 * @param {string} folder must hold index.html already
 * @param {import('./bundle.mjs').PackedEngine} engine
 */
export async function writeSite(folder, engine) {
  const read = (name) => readFileSync(join(folder, name));
  const write = (name, content) => writeFileSync(join(folder, name), content);

  const script = await bundleScript(engine);
  write('loopscope.js', script.code);
  const files = staticFiles();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    write(name, content);
  }

  // The service worker names its cache after a hash of these files, so any change to them makes a new release.
  const cached = ['index.html', 'loopscope.js', ...Object.keys(files)];
  const hash = cached.reduce((hash, name) => hash.update(read(name)), createHash('sha256'));
  const define = { RELEASE: JSON.stringify(hash.digest('hex').slice(0, 16)), FILES: JSON.stringify(cached) };
  write('service-worker.js', (await compile('www/service-worker/main.ts', { define, minify: engine.isRelease })).code);

  write('licences.txt', licences(script.sources));
  const entries = [...cached, 'service-worker.js', 'licences.txt'].map((name) => [`loopscope/${name}`, read(name)]);
  write('loopscope.zip', zipSync(Object.fromEntries(entries), { level: engine.isRelease ? 6 : 0 }));
}
