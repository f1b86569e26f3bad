import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const source = fileURLToPath(new URL('src', import.meta.url));

export default defineConfig({
  base: './',
  resolve: {
    // The demo, the machines and the tests import the public entry points by their published names.
    alias: [
      { find: /^framechart$/, replacement: `${source}/index.ts` },
      { find: /^framechart\/(handrolled|three|inspect|unity)$/, replacement: `${source}/$1/index.ts` },
    ],
  },
  build: { outDir: 'dist-demo', chunkSizeWarningLimit: 2000 },
  test: {
    include: ['test/**/*.test.ts'],
    execArgv: ['--expose-gc'],
    testTimeout: 60_000,
  },
});
