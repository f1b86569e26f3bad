import type { Material, Object3D, ShaderMaterial, SkinnedMesh, Texture } from 'three';

/** What a model keeps on the GPU: its geometry, materials and textures, and each skeleton's texture. */
export function resourcesOf(model: Object3D): Set<{ dispose(): void }> {
  const found = new Set<{ dispose(): void }>();
  model.traverse((node) => {
    const { geometry, skeleton, material = [] } = node as SkinnedMesh;
    for (const each of [geometry, skeleton]) if (each) found.add(each);
    for (const each of [material].flat() as Material[]) {
      // A toon material has its textures in uniforms.
      const uniforms = Object.values((each as ShaderMaterial).uniforms ?? {}).map(({ value }) => value);
      for (const value of [...Object.values(each), ...uniforms])
        if ((value as Texture | null)?.isTexture) found.add(value);
      found.add(each);
    }
  });
  return found;
}
