// Measures the time from saving a source file to seeing its effect under `./dev watch`. The watcher runs on a copy of
// the sources, so the checkout is never edited.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { expect, test } from '../tests/browser/harness';
import { percentile, report } from './measure';

/** The copy finds node_modules in the checkout above it, and keeps its own Cargo cache between runs. */
const COPY = 'target/bench/watch';
const SOURCES = [
  'src',
  'crates',
  'www',
  'tools',
  'build.rs',
  'Cargo.toml',
  'Cargo.lock',
  'index.html',
  'tsconfig.json',
];
const EDITS_PER_LANGUAGE = 5;
const BUILD_TIMEOUT_MS = 1_200_000;

interface Edit {
  language: string;
  /** One file in this folder contains `original`, which the edit replaces by `replacement`. */
  folder: string;
  original: string;
  replacement: string;
}

/** Each edit puts a mark, written here as MARK, where `waitForMark` can see it in the page. */
const EDITS: Edit[] = [
  { language: 'Rust', folder: 'src', original: '"Zoom in"', replacement: '"Zoom in MARK"' },
  { language: 'TypeScript', folder: 'www/src', original: "'Source text'", replacement: "'Source text MARK'" },
  { language: 'CSS', folder: 'www/styles', original: '--bg: #fff;', replacement: '--bg: #fff; --mark: MARK;' },
];

function copySources(): void {
  for (const name of SOURCES) {
    rmSync(join(COPY, name), { recursive: true, force: true });
    cpSync(name, join(COPY, name), { recursive: true });
  }
}

function fileToEdit({ folder, original }: Edit): string {
  const path = readdirSync(join(COPY, folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .find((candidate) => readFileSync(candidate, 'utf8').includes(original));
  if (!path) throw new Error(`No file in ${folder} contains ${original}.`);
  return path;
}

/** Waits until the page has drawn its picture with no question open, and shows `mark` in a label or a style. */
async function waitForMark(page: Page, mark: string): Promise<void> {
  const isShown = (mark: string) => {
    const root = document.querySelector('loop-scope:not([busy])')?.shadowRoot?.querySelector('.loopscope');
    if (!root?.querySelector('.picture-description')?.textContent.includes('instances')) return false;
    return (root.innerHTML + getComputedStyle(root).getPropertyValue('--mark')).includes(mark);
  };
  await page.waitForFunction(isShown, mark, { polling: 50, timeout: BUILD_TIMEOUT_MS });
}

test('watch', async ({ page }) => {
  copySources();
  const watcher = spawn('node', ['tools/watch.mjs', '0'], { cwd: COPY, stdio: ['ignore', 'pipe', 'inherit'] });
  try {
    const [url = ''] = /http:\S+/.exec(String(await once(watcher.stdout, 'data'))) ?? [];
    await page.goto(url);
    await waitForMark(page, '');
    for (const edit of EDITS) {
      const path = fileToEdit(edit);
      const source = readFileSync(path, 'utf8');
      const seconds = [];
      while (seconds.length < EDITS_PER_LANGUAGE) {
        const mark = `edit${Date.now()}`;
        const start = performance.now();
        writeFileSync(path, source.replace(edit.original, edit.replacement.replace('MARK', mark)));
        await waitForMark(page, mark);
        seconds.push((performance.now() - start) / 1000);
      }
      await expect(page.locator('#build-error')).toBeHidden();
      const each = seconds.map((time) => time.toFixed(1)).join(', ');
      report(
        `a saved edit of ${edit.language}, to the picture`,
        `median ${percentile(seconds, 0.5).toFixed(1)} s (${each})`,
      );
    }
  } finally {
    watcher.kill();
  }
});
