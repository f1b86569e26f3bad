import { fileURLToPath } from 'node:url';
import { defineConfig, type Plugin } from 'vite';

const source = fileURLToPath(new URL('src', import.meta.url));

/** three.js names 1 MB of general Draco decoders. The Studio asks only for the glTF ones, so the build leaves them out. */
const withoutSpareDracoDecoders: Plugin = {
  name: 'without-spare-draco-decoders',
  generateBundle(_options, bundle) {
    for (const [name, file] of Object.entries(bundle)) {
      const sources = file.type === 'asset' ? file.originalFileNames : [];
      if (sources.some((path) => /libs\/draco\/draco_/.test(path))) delete bundle[name];
    }
  },
};

export default defineConfig({
  base: './',
  resolve: {
    // The demo, the machines and the tests import the public entry points by their published names.
    alias: [
      { find: /^framechart$/, replacement: `${source}/index.ts` },
      {
        find: /^framechart\/(handrolled|three|webgpu|load|character|react|react-rapier|inspect|unity)$/,
        replacement: `${source}/$1/index.ts`,
      },
    ],
  },
  // Left to itself, Vite also scans the tests' pages, and stops at the one that needs XState 4.
  optimizeDeps: { entries: ['index.html'] },
  plugins: [withoutSpareDracoDecoders],
  build: { outDir: 'dist-demo', chunkSizeWarningLimit: 2000 },
});
