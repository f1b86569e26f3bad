import { AnimationMixer, Box3, LoopOnce, Ray, Vector3 } from 'three';
import { createKnight, knightClips } from '../../src/demo/knight/index.js';

export const clipNamed = (name) => knightClips.find((clip) => clip.name === name);

/** A knight that can be put at any moment of any clip, and whose skin can then be measured. */
export function model(look = 'hero') {
  const knight = createKnight(look);
  const { mesh } = knight;
  const mixer = new AnimationMixer(knight);
  const skinIndex = mesh.geometry.getAttribute('skinIndex');
  const parts = new Map<string, number[]>();
  for (let vertex = 0; vertex < skinIndex.count; vertex++) {
    const { name } = mesh.skeleton.bones[skinIndex.getX(vertex - (vertex % 3))];
    if (!parts.has(name)) parts.set(name, []);
    parts.get(name).push(vertex);
  }
  return {
    knight,
    partNames: [...parts.keys()],
    pose(name, seconds) {
      mixer.stopAllAction();
      const action = mixer.clipAction(clipNamed(name)).setLoop(LoopOnce, 1).play();
      action.clampWhenFinished = true;
      mixer.update(seconds);
      knight.updateMatrixWorld(true);
    },
    /** The corners of the triangles that a bone carries, three by three, in world space. */
    skin: (bone) =>
      (parts.get(bone) ?? []).map((vertex) =>
        mesh.getVertexPosition(vertex, new Vector3()).applyMatrix4(mesh.matrixWorld),
      ),
  };
}

/** Moments through a clip, both ends included. */
export function moments(name, perSecond) {
  const { duration } = clipNamed(name);
  const steps = Math.round(duration * perSecond);
  return Array.from({ length: steps + 1 }, (_, step) => (step / steps) * duration);
}

/** Whether an edge of one lot of triangles passes through a face of the other. */
export function pierces(edges: Vector3[], faces: Vector3[]) {
  const overlap = new Box3().setFromPoints(edges).intersect(new Box3().setFromPoints(faces));
  if (overlap.isEmpty()) return false;
  const bounds = new Box3();
  const near = (corners) => {
    const triangles = [];
    for (let at = 0; at < corners.length; at += 3) {
      const triangle = corners.slice(at, at + 3);
      if (bounds.setFromPoints(triangle).intersectsBox(overlap)) triangles.push(triangle);
    }
    return triangles;
  };
  const targets = near(faces);
  const ray = new Ray();
  const hit = new Vector3();
  return near(edges).some((triangle) =>
    triangle.some((from, corner) => {
      const to = triangle[(corner + 1) % 3];
      ray.origin.copy(from);
      ray.lookAt(to);
      return targets.some(
        ([a, b, c]) => ray.intersectTriangle(a, b, c, false, hit) && hit.distanceTo(from) < to.distanceTo(from),
      );
    }),
  );
}
