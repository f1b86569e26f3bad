// Bundles the server and its page into dist/. framechart and the charts come from the checkout, and the packages that
// they need from this folder, so nothing needs installing above it. In your own game, framechart is a dependency like
// any other.
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const shared = {
  absWorkingDir: fileURLToPath(new URL('.', import.meta.url)),
  alias: {
    framechart: '../../src/index.ts',
    'framechart/three': '../../src/three/index.ts',
    leven: 'leven',
    three: 'three',
    valibot: 'valibot',
    xstate: 'xstate',
  },
  bundle: true,
  format: 'esm',
  outdir: 'dist',
  logLevel: 'warning',
};

await Promise.all([
  build({
    ...shared,
    entryPoints: ['main.ts', 'capacity.ts'],
    platform: 'node',
    external: ['@colyseus/*', 'colyseus.js', 'ioredis', 'ws'],
  }),
  build({ ...shared, entryPoints: ['page/page.ts', 'page/index.html'], loader: { '.html': 'copy' }, minify: true }),
]);
