import { defineConfig } from '@playwright/test';
import { findBrowser } from './scripts/checks/find-programs.js';

export default defineConfig({
  testDir: 'e2e',
  globalSetup: './e2e/global-setup.ts',
  outputDir: `test-results/${(process.env.E2E_RUN ??= String(process.pid))}`,
  forbidOnly: true,
  workers: 2,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  reporter: 'list',
  use: {
    launchOptions: { executablePath: findBrowser() },
    // With no GPU, each frame of a fade or a pulse is drawn by the cores that the tests need.
    contextOptions: { reducedMotion: 'reduce' },
    viewport: { width: 1360, height: 860 },
    actionTimeout: 60_000,
    screenshot: 'only-on-failure',
  },
});
