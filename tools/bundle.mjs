// Trunk's last step: packs the TypeScript, the styles and the WebAssembly into one classic script that also runs
// from file://, and adds what the installed web app needs. Usage: node tools/bundle.mjs [FOLDER]

import { createHash } from 'node:crypto';
import { cpSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { xz } from '@napi-rs/lzma';
import { build, transform } from 'esbuild';
import { zipSync } from 'fflate';
import { licences } from './licences.mjs';

const folder = process.argv[2] ?? process.env.TRUNK_STAGING_DIR;
const isRelease = process.env.TRUNK_PROFILE === 'release';
const options = { bundle: true, write: false, minify: isRelease, target: 'es2022', legalComments: 'none' };

const read = (name) => readFileSync(join(folder, name));

function take(name) {
  const content = read(name);
  rmSync(join(folder, name));
  return content;
}

/** base.css comes first, so that a panel's own rules win. */
async function styleSheet() {
  const names = new Set(['base.css', ...readdirSync('www/styles').sort()]);
  const css = [...names].map((name) => readFileSync(join('www/styles', name), 'utf8')).join('\n');
  return (await transform(css, { loader: 'css', minify: true, target: ['chrome114', 'firefox125', 'safari17'] })).code;
}

const ownModules = {
  name: 'own modules',
  setup(plugin) {
    // The xz decoder asks for this only where streams are not global.
    plugin.onResolve({ filter: /^stream\/web$/ }, ({ path }) => ({ path, namespace: 'empty' }));
    plugin.onLoad({ filter: /./, namespace: 'empty' }, () => ({ contents: '' }));
    plugin.onResolve({ filter: /^loopscope:styles$/ }, ({ path }) => ({ path, namespace: 'styles' }));
    plugin.onLoad({ filter: /./, namespace: 'styles' }, async () => ({ contents: await styleSheet(), loader: 'text' }));
  },
};

const sources = [];

async function compile(entry, more) {
  const { outputFiles, metafile } = await build({ ...options, entryPoints: [entry], metafile: true, ...more });
  sources.push(...Object.keys(metafile.inputs));
  return outputFiles[0].text;
}

/** Stands in for TextDecoder in the bindings. Most strings are short and plain, and a call of the real one is dear. */
const QUICK_DECODER = `class TextDecoder extends globalThis.TextDecoder {
  decode(bytes) {
    if (!bytes || bytes.length > 32) return super.decode(bytes);
    for (let at = 0; at < bytes.length; at++) if (bytes[at] > 127) return super.decode(bytes);
    return String.fromCharCode.apply(null, bytes);
  }
}`;

async function compressed(module) {
  const packing = await compile('www/src/packing.ts', { format: 'esm' });
  const packed = (await import(`data:text/javascript,${encodeURIComponent(packing)}`)).pack(module);
  return isRelease ? xz.compressSync(packed) : gzipSync(packed, { level: 1 });
}

/** The names `program`, `glue`, `wasm` and `IS_RELEASE` are declared in www/src/engine.ts. */
async function script() {
  // The bindings would look up their own address through `document`, which throws in a page at a blob: address.
  const bindings = `function glue(document) { ${QUICK_DECODER} ${take('loopscope-web.js')}; return wasm_bindgen; }`;
  const glue = (await transform(bindings, { minify: isRelease })).code.trim();
  const wasm = (await compressed(take('loopscope-web_bg.wasm'))).toString('base64');
  const code = await compile('www/src/main.ts', { plugins: [ownModules], define: { IS_RELEASE: String(isRelease) } });
  const whole = `(function program(glue,wasm){${code}})(${glue},"${wasm}")\n`;
  if (/<!--|<\/script/i.test(whole)) throw new Error('loopscope.js could not stand inside a saved page');
  return whole;
}

writeFileSync(join(folder, 'loopscope.js'), await script());
cpSync('www/public', folder, { recursive: true });

const files = ['index.html', 'loopscope.js', ...readdirSync('www/public')];
const release = files
  .reduce((hash, name) => hash.update(read(name)), createHash('sha256'))
  .digest('hex')
  .slice(0, 16);
const define = { RELEASE: JSON.stringify(release), FILES: JSON.stringify(files) };
writeFileSync(join(folder, 'service-worker.js'), await compile('www/service-worker/main.ts', { define }));

if (isRelease) {
  writeFileSync(join(folder, 'licences.txt'), licences(sources));
  const entries = [...files, 'service-worker.js', 'licences.txt'].map((name) => [`loopscope/${name}`, read(name)]);
  writeFileSync(join(folder, 'loopscope.zip'), zipSync(Object.fromEntries(entries)));
}
