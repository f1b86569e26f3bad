import { mergeConfig, type Plugin } from 'vite';
import base from '../../vite.config.ts';
import { bundledPages } from './bundled-pages.ts';

/** `@xstate/inspect` was written for XState 4. It alone gets that version, so that its real receiver can be tested. */
const xstate4ForOldInspector: Plugin = {
  name: 'xstate4-for-old-inspector',
  enforce: 'pre',
  resolveId(source, importer) {
    return source === 'xstate' && importer?.includes('/@xstate/inspect/') ? this.resolve('xstate4', importer) : null;
  },
};

/** The demo's server, with the test pages, and without reloads in the middle of a test. */
export default mergeConfig(base, {
  cacheDir: `node_modules/.vite-test-${process.env.TEST_PORT ?? 'default'}`,
  plugins: [bundledPages],
  optimizeDeps: {
    entries: ['test/browser/pages/**/*.html'],
    rolldownOptions: { plugins: [xstate4ForOldInspector] },
  },
  server: { hmr: false, watch: null },
});
