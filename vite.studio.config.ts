import { defineConfig } from 'vite';
import base from './vite.config.js';

/** The editor that `framechart studio` serves, with all that it needs, so that it runs offline and games install none of it. */
export default defineConfig({
  ...base,
  root: 'src/studio',
  logLevel: 'warn',
  build: {
    outDir: '../../dist/studio',
    emptyOutDir: true,
    // React's libraries carry directives for its compiler and its servers, which mean nothing here.
    rolldownOptions: {
      onLog: (level, log, print) => (log.code === 'MODULE_LEVEL_DIRECTIVE' ? undefined : print(level, log)),
    },
    assetsDir: '',
    chunkSizeWarningLimit: 2000,
    reportCompressedSize: false,
    license: { fileName: 'LICENSES.md' },
  },
});
