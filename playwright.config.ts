import { defineConfig } from '@playwright/test';
import { chromium } from './tools/browsers.mjs';

export default defineConfig({
  testDir: 'tests/browser',
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  workers: 2,
  // The timeouts are generous, because speed is for the benchmarks to measure.
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: { launchOptions: chromium, viewport: { width: 1440, height: 900 }, actionTimeout: 20_000 },
});
