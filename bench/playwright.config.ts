// The benchmarks use the browser tests' runner and harness. They print their figures, and set no limit on a time.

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
