// Finds the installed browsers for the tests and the benchmarks, and opens the user's own.

import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/**
 * Returns the full path of the first of these programs that is on the PATH.
 * @param {string[]} names
 * @returns {string | undefined}
 */
export function onPath(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
}

/** Playwright's launch options. If no Chromium is installed, Playwright uses the one that it downloads. */
export const chromium = {
  executablePath: process.env.CHROMIUM ?? onPath('chromium', 'chromium-browser', 'google-chrome'),
  args: ['--disable-gpu', '--disable-quic'],
};

export const firefoxPath = process.env.FIREFOX ?? onPath('firefox-esr', 'firefox');

/**
 * Opens the address in the default browser, when run from a terminal. Without a desktop it does nothing.
 * @param {string} url
 */
export function openInBrowser(url) {
  const opener = { darwin: 'open', win32: 'explorer' }[process.platform] ?? 'xdg-open';
  if (process.stdout.isTTY) spawn(opener, [url], { stdio: 'ignore' }).on('error', () => {});
}
