// Packs the TypeScript, the styles and the WebAssembly into one classic script, loopscope.js. A page on file:// can
// load no module and fetch no file, so that script has to carry everything.

import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { xz } from '@napi-rs/lzma';
import { build, formatMessages, transform } from 'esbuild';

/**
 * The output of wasm-bindgen, ready to go into the script.
 * @typedef {object} PackedEngine
 * @property {string} glue the source of a function that makes a fresh copy of the JavaScript bindings
 * @property {string} wasm the compressed module in base64
 * @property {boolean} isRelease whether the module is compressed with xz, and the script is to be minified
 */

/**
 * @typedef {object} Bundle
 * @property {string} code
 * @property {string[]} sources the files that went into the code
 */

/** The files that wasm-bindgen writes. */
export const BINDGEN_FILES = { bindings: 'loopscope-web.js', module: 'loopscope-web_bg.wasm' };

/**
 * @param {string} folder where wasm-bindgen has written its files
 * @param {{ isRelease: boolean }} options
 * @returns {Promise<PackedEngine>}
 */
export async function packEngine(folder, { isRelease }) {
  const [bindings, module] = [BINDGEN_FILES.bindings, BINDGEN_FILES.module].map((name) =>
    readFileSync(join(folder, name)),
  );
  // The parameter hides the global `document`. The bindings would use it to look up their own address, which throws in
  // a page at a blob: address.
  const glue = await transform(`function glue(document) { ${bindings}; return wasm_bindgen; }`, { minify: isRelease });
  const compressed = isRelease ? xz.compressSync(module) : gzipSync(module, { level: 1 });
  return { glue: glue.code.trim(), wasm: compressed.toString('base64'), isRelease };
}

/** Joins all of www/styles. base.css comes first, so that a panel's own rules win. */
async function styleSheet() {
  const names = new Set(['base.css', ...readdirSync('www/styles').sort()]);
  const paths = [...names].filter((name) => /^[^.].*\.css$/.test(name)).map((name) => join('www/styles', name));
  const options = { loader: 'css', minify: true, target: ['chrome114', 'firefox125', 'safari17'] };
  let sheet = '';
  for (const sourcefile of paths) {
    const { code, warnings } = await transform(readFileSync(sourcefile, 'utf8'), { ...options, sourcefile });
    // esbuild only warns of a syntax error in CSS, and a browser would silently drop the rule.
    if (warnings.length > 0) throw new Error((await formatMessages(warnings, { kind: 'error' })).join(''));
    sheet += code;
  }
  return sheet;
}

/** An esbuild plugin for the two imports that are not files. */
function virtualModules(styles) {
  return {
    name: 'virtual modules',
    setup(plugin) {
      // The xz decoder imports Node's streams, but uses them only where there are no global ones.
      plugin.onResolve({ filter: /^stream\/web$/ }, ({ path }) => ({ path, namespace: 'empty' }));
      plugin.onLoad({ filter: /./, namespace: 'empty' }, () => ({ contents: '' }));
      plugin.onResolve({ filter: /^loopscope:styles$/ }, ({ path }) => ({ path, namespace: 'styles' }));
      plugin.onLoad({ filter: /./, namespace: 'styles' }, () => ({ contents: styles, loader: 'text' }));
    },
  };
}

/**
 * Bundles a TypeScript file with all that it imports.
 * @param {string} entry
 * @param {import('esbuild').BuildOptions} options
 * @returns {Promise<Bundle>}
 */
export async function compile(entry, options) {
  const { outputFiles, metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    write: false,
    metafile: true,
    target: 'es2022',
    legalComments: 'none',
    ...options,
  });
  return { code: outputFiles[0].text, sources: Object.keys(metafile.inputs) };
}

/**
 * Makes loopscope.js. www/src/engine.ts declares the names `program`, `glue`, `wasm` and `IS_RELEASE` that it defines.
 * @param {PackedEngine} engine
 * @returns {Promise<Bundle>}
 */
export async function bundleScript({ glue, wasm, isRelease }) {
  const { code, sources } = await compile('www/src/main.ts', {
    minify: isRelease,
    plugins: [virtualModules(await styleSheet())],
    define: { IS_RELEASE: String(isRelease) },
  });
  // "Save as one HTML file" puts the script inside a <script> element, which either of these would break.
  if (/<!--|<\/script/i.test(code + glue)) throw new Error('loopscope.js must not contain "<!--" or "</script".');
  return { code: `(function program(glue,wasm){${code}})(${glue},"${wasm}")\n`, sources };
}
