import { type AnimationClip, type Material, type MeshPhongMaterial, MeshStandardMaterial, type Object3D } from 'three';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { meshesOf } from '../work/character.js';

/** An FBX's materials are Phong, which glTF lacks. */
function forGltf(material: Material): Material {
  if ('isMeshStandardMaterial' in material || 'isMeshBasicMaterial' in material) return material;
  const { name, color, emissive, opacity, transparent, side, map, normalMap } = material as MeshPhongMaterial;
  const maps = { map: map?.image ? map : null, normalMap: normalMap?.image ? normalMap : null };
  return new MeshStandardMaterial({ name, color, emissive, opacity, transparent, side, roughness: 0.8, ...maps });
}

/** A model at rest and some clips, as a GLB. Its hidden meshes are left out. */
export async function exportGlb(model: Object3D, clips: readonly AnimationClip[]): Promise<Blob> {
  const { GLTFExporter } = await import('three/addons/exporters/GLTFExporter.js');
  const copy = Object.assign(clone(model), { visible: true });
  for (const mesh of meshesOf(copy)) {
    mesh.material = Array.isArray(mesh.material) ? mesh.material.map(forGltf) : forGltf(mesh.material);
  }
  const glb = await new GLTFExporter().parseAsync(copy, { binary: true, trs: true, animations: [...clips] });
  return new Blob([glb as ArrayBuffer], { type: 'model/gltf-binary' });
}
