import { readdirSync, readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';
import base from './vite.config.js';

/**
 * The signs of a test that replaces a module or a global, that measures memory, or that sets a pose interval. The frames
 * of those poses go by the model's id, which three.js counts up through the whole process.
 */
const NEEDS_OWN_PROCESS = /\bvi\.(?!fn\b)|\bgc\(|support\/allocation|'react'|\.poseInterval\b/;

const isolated: string[] = readdirSync(new URL('test', import.meta.url), { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.test.ts'))
  .map((name) => `test/${name.replaceAll('\\', '/')}`)
  .filter((path) => NEEDS_OWN_PROCESS.test(readFileSync(new URL(path, import.meta.url), 'utf8')));

export default defineConfig({
  ...base,
  test: {
    execArgv: ['--expose-gc'],
    // The default leaves a core free, which is half of a small machine.
    maxWorkers: '100%',
    testTimeout: process.env.RUNS || process.env.SOAK ? 0 : 60_000,
    // The other files share their processes, so that three.js, XState and the library are loaded and compiled only once.
    projects: [
      { extends: true, test: { name: 'isolated', include: isolated } },
      { extends: true, test: { name: 'shared', include: ['test/**/*.test.ts'], exclude: isolated, isolate: false } },
    ],
  },
});
