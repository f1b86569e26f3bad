import {
  AnimationClip,
  Box3,
  type ColorRepresentation,
  Group,
  type KeyframeTrack,
  type Material,
  Mesh,
  type MeshStandardMaterial,
  type Object3D,
  QuaternionKeyframeTrack,
  Vector3,
} from 'three';
import { ROLES, type Role } from '../../studio/work/clip-names.js';
import { createKnight, knightClips } from '../knight/index.js';
import { copyOf, type HeroModel } from './hero-model.js';
import { CLIP_SECONDS, type FighterRig, type Kind } from './sim/rig.js';

/** A rig that can be seen. */
export interface Costume extends FighterRig {
  /** In metres. */
  readonly height: number;
  flash(amount: number, colour?: ColorRepresentation): void;
}

const HEIGHT = 1.8;
const PIVOT = 'arenaPivot';
/** No blow or exit time hangs on these, so they keep their own length. */
const LOOPS = new Set(['Idle', 'Walk', 'Run', 'Defend']);

/** Whose clip a role borrows when it has none, in order. */
const STAND_INS: Record<Role, readonly Role[]> = {
  Idle: [],
  Walk: ['Run', 'Idle'],
  Run: ['Walk', 'Idle'],
  Jump: ['Idle'],
  Attack1: ['Attack2', 'Skill', 'Idle'],
  Attack2: ['Attack1', 'Skill', 'Idle'],
  Skill: ['Attack2', 'Attack1', 'Idle'],
  Hit: ['Idle'],
  Scream: ['Idle'],
  Defend: [],
  Die: [],
};

/** The upper body's root, by the names that rigs commonly give it, best first. */
const CHESTS = [/chest/i, /spine\D?0*1$/i, /upper.?body|torso/i, /spine/i];

/** A copy of a clip, under a role's name and at the length that the fight counts on. */
function fitClip(clip: AnimationClip, name: keyof typeof CLIP_SECONDS, slower = 1): AnimationClip {
  const seconds = LOOPS.has(name) && clip.duration > 0 ? clip.duration * slower : CLIP_SECONDS[name];
  const scale = clip.duration > 0 ? seconds / clip.duration : 1;
  const tracks = clip.tracks.map((track) => track.clone().scale(scale));
  return new AnimationClip(name, seconds, tracks);
}

/** The knight of a kind of fighter. */
export function knightCostume(kind: Kind): Costume {
  const knight = createKnight(kind);
  return {
    model: knight,
    // Longer legs take fewer strides for the same speed.
    clips: knightClips.map((clip) => fitClip(clip, clip.name as keyof typeof CLIP_SECONDS, knight.size)),
    chest: 'chest',
    height: HEIGHT * knight.size,
    flash: knight.flash,
  };
}

/** A user's model, copied, brought to the knight's size and given a clip for every role. */
export function modelCostume({ model, clips, roles }: HeroModel): Costume {
  const copy = copyOf(model);
  const pivot = Object.assign(new Group(), { name: PIVOT }).add(resized(copy));
  const own = (role: Role): AnimationClip | undefined => clips.find(({ name }) => name === roles[role]);
  const fitted = ROLES.map((role) => {
    const found = [role, ...STAND_INS[role]].map(own).find(Boolean);
    const tracks = role === 'Die' ? [toppling(), ...(own('Idle')?.tracks ?? [])] : [];
    const clip = fitClip(found ?? new AnimationClip(role, 1, tracks), role);
    if (role === 'Walk' || role === 'Run') for (const track of clip.tracks) keepOnTheSpot(track);
    return clip;
  });

  const names: string[] = [];
  const glowing: MeshStandardMaterial[] = [];
  copy.traverse((node) => {
    if (!(node instanceof Mesh)) return void names.push(node.name);
    node.castShadow = true;
    node.frustumCulled = false;
    node.material = Array.isArray(node.material)
      ? node.material.map((it: Material) => it.clone())
      : node.material.clone();
    glowing.push(...[node.material].flat().filter((it) => it.emissive?.getHex() === 0));
  });
  return {
    model: new Group().add(pivot),
    clips: fitted,
    chest: CHESTS.map((pattern) => names.find((name) => pattern.test(name))).find(Boolean) ?? PIVOT,
    height: HEIGHT,
    flash(amount, colour = 0xffffff) {
      for (const material of glowing) material.emissive.set(colour).multiplyScalar(amount);
    },
  };
}

function resized(model: Object3D): Object3D {
  const holder = new Group().add(model);
  holder.updateMatrixWorld(true);
  const box = new Box3().setFromObject(holder, true);
  const size = box.getSize(new Vector3());
  // A long, low animal is sized by its length.
  const scale = HEIGHT / Math.max(size.y, size.x / 2, size.z / 1.5);
  if (!Number.isFinite(scale)) return holder;
  const centre = box.getCenter(new Vector3());
  // A held weapon moves the box's centre, so the model's own origin is trusted if it is under the model.
  const offCentre = box.min.x > 0 || box.max.x < 0 || box.min.z > 0 || box.max.z < 0;
  holder.scale.setScalar(scale);
  holder.position.set(offCentre ? -centre.x : 0, -box.min.y, offCentre ? -centre.z : 0).multiplyScalar(scale);
  return holder;
}

function toppling(): KeyframeTrack {
  return new QuaternionKeyframeTrack(`${PIVOT}.quaternion`, [0, 0.5], [0, 0, 0, 1, -Math.SQRT1_2, 0, 0, Math.SQRT1_2]);
}

/** The fight moves the hero, so a gait that travels by itself has its travel taken out. */
function keepOnTheSpot({ name, times, values }: KeyframeTrack): void {
  const last = times.length - 1;
  if (!name.endsWith('.position') || values.length !== times.length * 3 || !(times[last] > times[0])) return;
  for (let axis = 0; axis < 3; axis++) {
    const speed = (values[last * 3 + axis] - values[axis]) / (times[last] - times[0]);
    for (let key = 0; key <= last; key++) values[key * 3 + axis] -= speed * (times[key] - times[0]);
  }
}
