// Adds to dist what `framechart new` needs beyond the compiled source: our knight, and a way to read models.
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { addAnimation } from '../src/cli/retarget-animation.js';
import { Document } from '../src/cli/retarget-document.js';
import { exportModel } from '../src/cli/retarget-export.js';
import { createKnight, knightClips } from '../src/demo/knight/index.js';

const DRACO = 'three/examples/jsm/libs/draco/gltf/';

async function writeKnight(): Promise<void> {
  const knight = createKnight();
  // A triangle of no area has a normal of no length, which glTF does not allow.
  const normals = knight.mesh.geometry.getAttribute('normal');
  for (let i = 0; i < normals.count; i++)
    if (!normals.getX(i) && !normals.getY(i) && !normals.getZ(i)) normals.setY(i, 1);
  const { json, buffers, indices } = await exportModel(knight, console.warn);
  const document = new Document(json, buffers);
  for (const clip of knightClips) addAnimation(document, clip, knight, indices);
  writeFileSync('dist/cli/knight.glb', document.toGlb());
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
