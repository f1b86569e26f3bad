import { mergeConfig } from 'vite';
import base from '../../vite.config.ts';
import { bundledPages } from './bundled-pages.ts';

/** The server of the demo and the test pages. They come ready built, so it has nothing to watch or to prepare. */
export default mergeConfig(base, {
  cacheDir: `node_modules/.vite-test-${process.env.TEST_PORT ?? 'default'}`,
  plugins: [bundledPages],
  optimizeDeps: { noDiscovery: true },
  server: { hmr: false, watch: null },
});
