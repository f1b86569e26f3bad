import type { Object3D } from 'three';
import { HUMANOID_BONES } from '../controller/humanoid-bones.js';
import { REQUIRED } from '../three/humanoid/body.js';
import type { BoneMap } from '../three/humanoid/corrections.js';
import type { GltfFile } from './gltf-file.js';

/** The bone map of a VRM 0 or VRM 1 avatar, or of a VRM animation. What it leaves out, the model does not have. */
export function vrmBones({ json: { extensions = {} }, indices }: GltfFile): BoneMap | undefined {
  const listed = (extensions.VRMC_vrm ?? extensions.VRMC_vrm_animation ?? extensions.VRM)?.humanoid?.humanBones;
  if (!listed) return;
  // VRM 0 has a list, and names each of the thumb's first two bones as VRM 1 names the next.
  const entries: [string, { node?: number } | undefined][] = Array.isArray(listed)
    ? listed.map((entry) => [
        String(entry.bone).replace('ThumbProximal', 'ThumbMetacarpal').replace('ThumbIntermediate', 'ThumbProximal'),
        entry,
      ])
    : Object.entries(listed);
  const given = new Map(entries);
  const nodes = new Map<number | undefined, Object3D>([...indices].map(([node, index]) => [index, node]));
  return Object.fromEntries(
    HUMANOID_BONES.map((bone) => [bone, nodes.get(given.get(bone)?.node) ?? (REQUIRED.test(bone) ? undefined : null)]),
  );
}
