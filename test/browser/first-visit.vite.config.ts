import { mergeConfig } from 'vite';
import base from '../../vite.config.ts';

/** What `npm start` runs, with a cache of its own to empty, and no reloads when a file is saved. */
export default mergeConfig(base, {
  cacheDir: `node_modules/.vite-first-visit-${process.env.TEST_PORT ?? 'default'}`,
  server: { watch: null },
});
