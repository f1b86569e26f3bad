// The avatar that three-vrm's plugin makes. It is known only by its shape, so no game needs that package.
import { type Material, type Mesh, Object3D, PropertyBinding, type Quaternion } from 'three';
import { hasAvatar } from './has-avatar.js';

/** What an expression moves: a morph target of some meshes, or a material's colour, or its textures' `offset`. */
interface Bind {
  primitives?: Mesh[];
  index?: number;
  material?: Material;
  offset?: unknown;
}

type Bones = Record<string, { node: Object3D }>;

/** As much of three-vrm's `VRM` as is used here. */
export interface Avatar {
  scene: Object3D;
  humanoid: { rawHumanBones: Bones; normalizedHumanBones: Bones; update(): void };
  expressionManager?: {
    expressions: (Object3D & { binds: Bind[] })[];
    getExpression(name: string): Object3D | null;
    update(): void;
  } | null;
  lookAt?: { yaw: number; pitch: number; update(delta: number): void } | null;
  springBoneManager?: { joints: Set<{ center: Object3D | null }>; colliders: Object3D[]; reset(): void } | null;
  materials?: Material[];
  update(delta: number): void;
}

/** The name of the node whose `yaw` and `pitch` are the avatar's gaze, since a track can only reach a node. */
export const GAZE_NODE = 'VRMGaze';

class GazeNode extends Object3D {
  gaze = { yaw: 0, pitch: 0 };

  get yaw(): number {
    return this.gaze.yaw;
  }

  set yaw(degrees: number) {
    this.gaze.yaw = degrees;
  }

  get pitch(): number {
    return this.gaze.pitch;
  }

  set pitch(degrees: number) {
    this.gaze.pitch = degrees;
  }
}

/** A model's avatar, if three-vrm's plugin made one. */
export function avatarOf(model: Object3D): Avatar | undefined {
  return hasAvatar(model) ? model.userData.gltf.vrm : undefined;
}

/** Puts a method in the place of an object's own. It is not enumerable, so a copy of the object starts without it. */
function override<Name extends string, Holder extends Record<Name, unknown>>(
  holder: Holder,
  name: Name,
  value: Holder[Name],
): void {
  Object.defineProperty(holder, name, { value, writable: true, configurable: true });
}

/** three-vrm writes its normalized rig over every real bone. Now it writes only those that the game has posed there. */
function keepPose({ humanoid }: Avatar): void {
  const bones = Object.entries(humanoid.normalizedHumanBones).map(([name, { node }]) => ({
    normalized: node,
    restPosition: node.position.clone(),
    raw: humanoid.rawHumanBones[name].node,
    position: node.position.clone(),
    quaternion: node.quaternion.clone(),
    // A bone that is put back at rest is written once more.
    wasPosed: false,
    isWritten: false,
  }));
  const isTurned = ({ x, y, z }: Quaternion): boolean => Math.abs(x) + Math.abs(y) + Math.abs(z) > 1e-9;
  const update = humanoid.update.bind(humanoid);
  override(humanoid, 'update', () => {
    let writes = false;
    for (const bone of bones) {
      const isPosed = isTurned(bone.normalized.quaternion) || !bone.normalized.position.equals(bone.restPosition);
      bone.isWritten = isPosed || bone.wasPosed;
      bone.wasPosed = isPosed;
      writes ||= bone.isWritten;
    }
    if (!writes) return;
    for (const { raw, position, quaternion } of bones) {
      position.copy(raw.position);
      quaternion.copy(raw.quaternion);
    }
    update();
    for (const { raw, position, quaternion, isWritten } of bones) {
      if (isWritten) continue;
      raw.position.copy(position);
      raw.quaternion.copy(quaternion);
    }
  });
}

/** three-vrm clears each morph target that an expression uses. Now one that a clip has set keeps at least that weight. */
function keepMorphs({ expressionManager: manager }: Avatar): void {
  if (!manager) return;
  const byKey = new Map<string, { mesh: Mesh; index: number; played: number; shown: number }>();
  for (const { primitives = [], index = 0 } of manager.expressions.flatMap(({ binds }) => binds)) {
    for (const mesh of primitives) {
      const shown = mesh.morphTargetInfluences?.[index];
      if (shown !== undefined) byKey.set(`${mesh.id} ${index}`, { mesh, index, played: 0, shown });
    }
  }
  const morphs = [...byKey.values()];
  const update = manager.update.bind(manager);
  override(manager, 'update', () => {
    for (const morph of morphs) {
      const weight = morph.mesh.morphTargetInfluences?.[morph.index] ?? 0;
      if (weight !== morph.shown) morph.played = weight;
    }
    update();
    for (const morph of morphs) {
      const weights = morph.mesh.morphTargetInfluences ?? [];
      if (morph.played > 0 && morph.played > weights[morph.index]) weights[morph.index] = morph.played;
      morph.shown = weights[morph.index];
    }
  });
}

/** A collider's own `clone` leaves out its shape, and the copy then throws when its place is asked for. */
function keepShape(collider: Object3D & { shape?: unknown }): void {
  override(collider, 'clone', (recursive) => {
    const copy = Object.assign(Object3D.prototype.clone.call(collider, recursive), { shape: collider.shape });
    keepShape(copy);
    return copy;
  });
}

/** Makes an avatar's `update` add to what clips have played, where it would undo that. */
export function shareWithClips(avatar: Avatar): void {
  keepPose(avatar);
  keepMorphs(avatar);
  avatar.springBoneManager?.colliders.forEach(keepShape);
  const update = avatar.update.bind(avatar);
  let isPlaced = false;
  override(avatar, 'update', (delta) => {
    const { lookAt } = avatar;
    // A gaze is shown only after it is set, and a clip may have moved the eyes since.
    if (lookAt && (lookAt.yaw || lookAt.pitch)) lookAt.yaw += 0;
    // Hair starts where the game has put the model, and is not flung there from the origin.
    if (!isPlaced) {
      avatar.scene.updateWorldMatrix(true, true);
      avatar.springBoneManager?.reset();
      isPlaced = true;
    }
    update(delta);
  });
}

/** Readies a newly loaded model's avatar, and gives tracks a way to its face. */
export function prepareAvatar(model: Object3D): void {
  const avatar = avatarOf(model) as Avatar;
  const { lookAt, scene, expressionManager } = avatar;
  for (const node of expressionManager?.expressions ?? []) node.name = PropertyBinding.sanitizeNodeName(node.name);
  if (lookAt) {
    // Its first update would put the eyes straight, whatever a clip had made of them.
    lookAt.update(0);
    scene.add(Object.assign(new GazeNode(), { name: GAZE_NODE, gaze: lookAt }));
  }
  shareWithClips(avatar);
}
