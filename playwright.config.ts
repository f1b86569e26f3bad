import { defineConfig } from '@playwright/test';
import { browserArguments, ensureBrowser } from './scripts/browser.js';

const port = Number(process.env.TEST_PORT ?? 5199);
const baseURL = `http://127.0.0.1:${port}`;

export default defineConfig({
  testDir: 'test/browser',
  testMatch: '**/*.spec.ts',
  outputDir: `test-results/${port}`,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  // Each file runs whole in one worker, so a file may start a server on a fixed port of its own.
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    baseURL,
    viewport: { width: 1280, height: 720 },
    launchOptions: { executablePath: ensureBrowser(), args: browserArguments },
  },
  webServer: {
    command: `npx vite --config test/browser/vite.config.ts --host 127.0.0.1 --port ${port} --strictPort`,
    url: `${baseURL}/package.json`,
    timeout: 120_000,
  },
});
