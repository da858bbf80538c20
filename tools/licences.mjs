// Collects the licences of the crates and packages in loopscope.js, which must be distributed with it.

import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Returns a package's name and licence texts. Where it offers a choice of licences, only the MIT text is included. */
function notice({ name, license, folder }) {
  const files = readdirSync(folder).filter((file) => /^(licen[sc]e|copying)/i.test(file));
  const choice = /\bAND\b/.test(license) ? [] : files.filter((file) => /mit/i.test(file));
  const texts = (choice.length > 0 ? choice : files).map((file) => readFileSync(join(folder, file), 'utf8').trim());
  return [`== ${name} (${license})`, ...texts].join('\n\n');
}

function crates() {
  const cargo = (words) => execFileSync('cargo', words.split(' '), { encoding: 'utf8', maxBuffer: 1 << 26 });
  const target = 'wasm32-unknown-unknown';
  const linked = cargo(`tree --locked --target ${target} --edges normal,no-proc-macro --prefix none`);
  const { packages } = JSON.parse(cargo(`metadata --locked --format-version 1 --filter-platform ${target}`));
  return packages
    .filter(({ name, version }) => `\n${linked}`.includes(`\n${name} v${version}`))
    .map(({ name, license, manifest_path }) => ({ name, license, folder: dirname(manifest_path) }));
}

function packages(sources) {
  const folders = new Set(sources.flatMap((path) => /^node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  return [...folders].map((folder) => ({ ...JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')), folder }));
}

/**
 * @param {string[]} sources the files that were bundled
 * @returns {string}
 */
export function licences(sources) {
  return `${[...crates(), ...packages(sources)].map(notice).join('\n\n\n')}\n`;
}
