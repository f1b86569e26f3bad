import type { GltfJson } from './gltf-file.js';

/**
 * The scene to show. glTF lets a file have none, as a library of clips may, and then all its nodes are put in one.
 * So are those of a VRM animation, whose face need not be in its scene.
 */
export function ensureScene(json: GltfJson): NonNullable<GltfJson['scenes']>[number] {
  const { nodes = [] } = json;
  if (!json.scenes?.length) json.scenes = [{}];
  if (!json.scenes[json.scene ?? 0]) json.scene = 0;
  const scene = json.scenes[json.scene ?? 0];
  if (!scene.nodes?.length || json.extensions?.VRMC_vrm_animation) {
    const children = new Set(nodes.flatMap((node) => node.children ?? []));
    scene.nodes = [...nodes.keys()].filter((node) => !children.has(node));
  }
  return scene;
}

/** The indices of all the nodes in a file's scene. */
export function sceneNodes(json: GltfJson): Set<number> {
  const found = new Set(ensureScene(json).nodes);
  for (const node of found) for (const child of json.nodes?.[node]?.children ?? []) found.add(child);
  return found;
}
