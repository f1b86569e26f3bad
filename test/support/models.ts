// Reads the real models with three.js's own loaders, just as the files have them.
import { readFileSync } from 'node:fs';
import { Texture } from 'three';
import { MeshoptDecoder } from 'three/examples/jsm/libs/meshopt_decoder.module.js';
import { FBXLoader } from 'three/examples/jsm/loaders/FBXLoader.js';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';
import { clone } from 'three/examples/jsm/utils/SkeletonUtils.js';
import { sharedPath } from './shared.js';

export const modelsFolder = sharedPath('models/');

export async function parseModel(bytes, isFbx = false) {
  const buffer = new Uint8Array(bytes).buffer;
  if (isFbx) {
    const model = new FBXLoader().parse(buffer, '');
    return { model, clips: model.animations.filter((clip) => clip.tracks.length) };
  }
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  loader.register(() => ({ name: 'no_textures', loadTexture: async () => new Texture() }));
  const { scene, animations } = await loader.parseAsync(buffer, '');
  return { model: scene, clips: animations };
}

const parsed = new Map();

/** A fresh copy of a model under shared/models, with its clips. */
export async function realModel(file) {
  if (!parsed.has(file)) parsed.set(file, parseModel(readFileSync(modelsFolder + file), file.endsWith('.fbx')));
  const { model, clips } = await parsed.get(file);
  return { model: clone(model), clips };
}

const mixamo = (prefix) =>
  'Hips Head $Arm $ForeArm $Hand $UpLeg $Leg $Foot $ToeBase $HandIndex1 $HandIndex2 $HandThumb2'.replace(
    /\S+/g,
    (name) => prefix + name,
  );
const kayKit = 'hips head upperarm# lowerarm# hand# upperleg# lowerleg# foot# toes#';
const PARTS =
  'hips head UpperArm LowerArm Hand UpperLeg LowerLeg Foot Toes IndexProximal IndexIntermediate ThumbProximal'.split(
    ' ',
  );

/** The humanoid files, with the names of their chief bones. % is L or R, # is l or r, and $ is Left or Right. */
export const REAL_RIGS = {
  'Knight.glb': kayKit,
  'Barbarian.meshopt.glb': kayKit,
  'rigs/Mannequin.glb':
    'hips head upper_arm% forearm% hand% thigh% shin% foot% toe% f_index01% f_index02% thumb02%'.replace(
      /\S+/g,
      'DEF-$&',
    ),
  'rigs/Male.glb':
    'pelvis head upperarm_# lowerarm_# hand_# thigh_# calf_# foot_# ball_# index_01_# index_02_# thumb_02_#',
  'rigs/Mixamo.glb': mixamo('mixamorig'),
  'rigs/Mixamo.fbx': mixamo('mixamorig'),
  'rigs/mixamo-clips/Sword And Shield Slash.fbx': mixamo(''),
};

/** The chief bones of a real model, by their humanoid names. */
export function realBones(file, model) {
  const bones = {};
  (REAL_RIGS[file] ?? mixamo('')).split(' ').forEach((name, index) => {
    for (const word of ['Left', 'Right']) {
      const own = name.replace('%', word[0]).replace('#', word[0].toLowerCase()).replace('$', word);
      bones[index < 2 ? PARTS[index] : word.toLowerCase() + PARTS[index]] = model.getObjectByName(own);
    }
  });
  return bones;
}
