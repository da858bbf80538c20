// Completes a folder such as dist/: the script, what the installed web app needs, the licences and a zip of it all.

import { createHash } from 'node:crypto';
import { cpSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { bundleScript, compile } from './bundle.mjs';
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
  cpSync('www/public', folder, { recursive: true });

  // The service worker names its cache after a hash of these files, so any change to them makes a new release.
  const cached = ['index.html', 'loopscope.js', ...readdirSync('www/public')];
  const hash = cached.reduce((hash, name) => hash.update(read(name)), createHash('sha256'));
  const define = { RELEASE: JSON.stringify(hash.digest('hex').slice(0, 16)), FILES: JSON.stringify(cached) };
  write('service-worker.js', (await compile('www/service-worker/main.ts', { define, minify: engine.isRelease })).code);

  write('licences.txt', licences(script.sources));
  const entries = [...cached, 'service-worker.js', 'licences.txt'].map((name) => [`loopscope/${name}`, read(name)]);
  write('loopscope.zip', zipSync(Object.fromEntries(entries), { level: engine.isRelease ? 6 : 0 }));
}
