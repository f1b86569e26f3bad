// Adds to dist what `framechart new` needs beyond the compiled source: our knight, and a way to read models.
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { createKnight, knightClips } from '../src/demo/knight/index.js';
import { writeGlb } from '../src/glb/write-glb.js';

const DRACO = 'three/examples/jsm/libs/draco/gltf/';

async function writeKnight(): Promise<void> {
  writeFileSync(
    'dist/cli/knight.glb',
    await writeGlb({ name: 'knight', model: createKnight() }, knightClips, console.warn),
  );
}

/** three.js is an optional peer, which npx does not install. So the reader holds a copy, with Draco's decoder beside it. */
async function bundleReader(): Promise<void> {
  const { outputFiles } = await build({
    entryPoints: ['src/cli/new-hero.ts'],
    bundle: true,
    minify: true,
    platform: 'node',
    format: 'esm',
    external: Object.keys(JSON.parse(readFileSync('package.json', 'utf8')).dependencies),
    write: false,
  });
  writeFileSync('dist/cli/new-hero.js', outputFiles[0].text.replaceAll(DRACO, './'));
  for (const name of ['draco_wasm_wrapper.js', 'draco_decoder.wasm'])
    copyFileSync(`node_modules/${DRACO}${name}`, `dist/cli/${name}`);
}

await writeKnight();
await bundleReader();
