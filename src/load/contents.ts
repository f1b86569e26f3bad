import type { AnimationClip, Object3D } from 'three';
import type { BoneMap } from '../three/humanoid/corrections.js';
import type { GltfFile } from './gltf-file.js';

/** What a file holds, in its own units and axes. */
export interface ParsedFile {
  root: Object3D;
  clips: AnimationClip[];
  /** Metres in one of the file's units, if the format says. */
  unit?: number;
  /** The file's own map of its humanoid bones. */
  bones?: BoneMap;
  /** A glTF file as it was read. Its nodes' numbers are never changed, so that clips can be written back into it. */
  gltf?: GltfFile;
  /** What GLTFLoader's plugins made, such as three-vrm's avatar. */
  userData?: object;
}
