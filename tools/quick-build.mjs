// The quick way to compile the page: Cargo's incremental `quick` profile and wasm-bindgen, with no link-time
// optimisation, wasm-opt or xz. It bypasses Trunk, so that its result can be kept while only the TypeScript changes.

import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { packEngine } from './bundle.mjs';

/**
 * Runs a program and resolves to its standard output. Its messages go to the terminal and, if it fails, into the error.
 * @param {string} program
 * @param {string[]} parameters
 * @returns {Promise<string>}
 */
function run(program, parameters) {
  const child = spawn(program, parameters, { stdio: ['ignore', 'pipe', 'pipe'] });
  let [output, messages] = ['', ''];
  child.stdout.setEncoding('utf8').on('data', (text) => (output += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (messages += text));
  child.stderr.pipe(process.stderr);
  return new Promise((resolve, reject) => {
    child.on('error', reject);
    child.on('close', (status) => {
      if (status === 0) resolve(output);
      else reject(new Error(`${program} failed.`, { cause: messages }));
    });
  });
}

/** @returns {Promise<import('./bundle.mjs').PackedEngine>} */
export async function compileEngine() {
  const output = await run('cargo', [
    'build',
    '--profile=quick',
    '--target=wasm32-unknown-unknown',
    '--features=web',
    '--bin=loopscope-web',
    '--message-format=json-render-diagnostics',
    `--color=${process.stderr.isTTY ? 'always' : 'never'}`,
  ]);
  const messages = output.trim().split('\n');
  const { executable } = messages.map((line) => JSON.parse(line)).find((message) => message.executable);
  const folder = join(dirname(executable), 'bindgen');
  await run('wasm-bindgen', ['--target=no-modules', '--no-typescript', `--out-dir=${folder}`, executable]);
  return packEngine(folder, { isRelease: false });
}

/**
 * Returns index.html without the line that is only an instruction to Trunk.
 * @returns {string}
 */
export function pageHtml() {
  return readFileSync('index.html', 'utf8').replace(/ *<link data-trunk[^>]*>\n/, '');
}
