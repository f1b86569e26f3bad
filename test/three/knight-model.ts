import { readFileSync } from 'node:fs';
import { Texture } from 'three';
import { type GLTF, GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

/** Loads a .glb file in Node, with blank textures. */
export function loadModel(path: string): Promise<GLTF> {
  const loader = new GLTFLoader().register(() => ({ name: 'blank', loadTexture: async () => new Texture() }));
  return loader.parseAsync(new Uint8Array(readFileSync(path)).buffer, '');
}
