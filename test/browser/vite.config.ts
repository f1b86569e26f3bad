import { mergeConfig } from 'vite';
import base from '../../vite.config.ts';

/** The demo's server, with the test pages, and without reloads in the middle of a test. */
export default mergeConfig(base, {
  cacheDir: `node_modules/.vite-test-${process.env.TEST_PORT ?? 'default'}`,
  optimizeDeps: { entries: ['index.html', 'test/browser/pages/**/*.html'] },
  server: { hmr: false, watch: null },
});
