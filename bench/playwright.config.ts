// The benchmarks borrow the browser tests' runner and harness. They print figures and judge nothing.

import { defineConfig } from '@playwright/test';
import tests from '../playwright.config';

export default defineConfig({
  ...tests,
  testDir: '.',
  testMatch: '*.bench.ts',
  outputDir: '../test-results',
  reporter: 'dot',
  workers: 1,
  timeout: 1_800_000,
});
