// `./dev watch`: serves the page, and rebuilds and reloads it whenever a source is saved.
// Usage: node tools/watch.mjs [PORT]
//
// There are two stages. An edit of Rust compiles the engine and then bundles. An edit of TypeScript or CSS only
// bundles, with the last engine that compiled. When a stage fails, the last good page stays up under the error.

import { stripVTControlCharacters } from 'node:util';
import { watch } from 'chokidar';
import { openInBrowser } from './browsers.mjs';
import { bundleScript } from './bundle.mjs';
import { debounce } from './debounce.mjs';
import { staticFiles } from './documents.mjs';
import { serveLive } from './live-server.mjs';
import { compileEngine, pageHtml } from './quick-build.mjs';

/** The examples are compiled into the engine. */
const RUST_SOURCES = ['src', 'crates', 'www/examples', 'build.rs', 'Cargo.toml', 'Cargo.lock'];
const PAGE_SOURCES = ['www/src', 'www/styles', 'www/public', 'www/course', 'docs', 'index.html'];
/** This matches the swap and backup files of editors, which must not start a build. */
const SCRATCH_FILE = /(^|\/)[.#][^/]*$|~$/;
const DEBOUNCE_MS = 60;

const server = await serveLive(Number(process.argv[2] ?? 8081));
console.log(`loopscope is at ${server.url} (Ctrl+C stops it)`);
openInBrowser(server.url);

/** The message of each stage whose last run failed. */
const errors = new Map();

/**
 * Wraps a stage of the build, so that it reports its time or its error, and never throws.
 * @param {string} name
 * @param {() => Promise<void>} work
 * @returns {() => void} asks for a run
 */
function stage(name, work) {
  return debounce(async () => {
    const start = performance.now();
    try {
      await work();
      errors.delete(name);
      console.log(`${name} took ${((performance.now() - start) / 1000).toFixed(1)} s.`);
    } catch (error) {
      errors.set(name, stripVTControlCharacters(`${error.cause ?? ''}${error.message}`));
      console.error(error.message);
    }
    server.showError([...errors.values()].join('\n\n'));
  }, DEBOUNCE_MS);
}

/** @type {import('./bundle.mjs').PackedEngine | undefined} */
let engine;

const bundle = stage('Bundling', async () => {
  if (!engine) return;
  const { code } = await bundleScript(engine);
  server.publish({ ...staticFiles(), 'index.html': pageHtml(), 'loopscope.js': code });
});

const compileRust = stage('Compiling Rust', async () => {
  engine = await compileEngine();
  bundle();
});

const options = { ignoreInitial: true, ignored: SCRATCH_FILE };
watch(RUST_SOURCES, options).on('all', compileRust).on('error', console.error);
watch(PAGE_SOURCES, options).on('all', bundle).on('error', console.error);
compileRust();
