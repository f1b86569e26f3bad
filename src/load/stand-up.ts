import { Group, type Object3D, Quaternion, Vector3 } from 'three';
import type { Footing } from '../animation/retarget/footing.js';
import { ownFloorOf, standardizeWithClips } from '../animation/retarget/neutral-pose.js';
import { findBody } from '../three/humanoid/body.js';
import { keptCorrections } from '../three/humanoid/corrections.js';
import { jointsOf } from '../three/humanoid/joints.js';
import { readFigure } from '../three/retarget/read-figure.js';
import type { ParsedFile } from './contents.js';
import type { AddToReport } from './report.js';
import { rescale } from './rescale.js';

/** Metres in the units that motion capture comes in: m, dm, CMU's own, inches, cm and mm. */
const UNITS = [1, 0.1, 0.0254 / 0.45, 0.0254, 0.01, 0.001];
/** The height of a person's hips, in metres. */
const USUAL = 0.95;

/** The unit that the file states, unless that would make a person over 20 m tall or under 10 cm. */
function unitFor(hipsHeight: number, stated?: number): number {
  const oddness = (unit: number): number => Math.abs(Math.log((hipsHeight * unit) / USUAL));
  if (stated && hipsHeight * stated > 0.05 && hipsHeight * stated < 11) return stated;
  const units = stated ? [1, 0.01, 100, 0.001, 1e-4, 1e4].map((slip) => stated * slip) : UNITS;
  return units.reduce((a, b) => (oddness(b) < oddness(a) ? b : a));
}

/** The scale of a skeleton's first bone, which exporters often set to 100 or 0.01. */
function skeletonScale(root: Object3D): number {
  const scale = root.getObjectByProperty('isBone', true)?.getWorldScale(new Vector3());
  return Math.abs(scale?.y ?? 1) || 1;
}

/** Lifts a skeleton onto the floor: its rest pose alone if its clips stand there already, or else all of it. */
function putOnFloor(footing: Footing, { clips }: ParsedFile, hips: Object3D, frame: Object3D): void {
  const { home } = footing;
  if (!home.y) return;
  frame.position.y = -ownFloorOf(footing, clips);
  // Above the hips there may be a root that the clips lift in their place.
  const isMoved = (node: Object3D): boolean =>
    clips.some(({ tracks }) =>
      tracks.some(
        ({ name, values }) =>
          name === `${node.name}.position` &&
          values.some((value, at) => value !== Math.fround(node.position.getComponent(at % 3))),
      ),
    );
  let carrier: Object3D | null = hips;
  while (carrier && !isMoved(carrier)) carrier = carrier.parent;
  if (!carrier?.parent || frame.position.y) return;
  const place = carrier.getWorldPosition(new Vector3());
  carrier.position.copy(carrier.parent.worldToLocal(place.setY(place.y - home.y)));
}

/**
 * The model for a file: in metres and, if it is a humanoid, upright and facing +Z. All of that is done further down,
 * so that the model's own position, rotation and scale are the game's to set.
 */
export function standUp(contents: ParsedFile, note: AddToReport, givenUnit?: number): Group {
  const frame = new Group().add(contents.root);
  const model = new Group().add(frame);
  const joints = jointsOf(model);
  const body = findBody(joints, keptCorrections(joints));
  let unit = givenUnit ?? contents.unit ?? 1;
  if (typeof body !== 'string') {
    const { figure } = readFigure({ joints, body });
    const footing = standardizeWithClips(figure, contents.clips);
    const { stature } = footing;
    if (!givenUnit && stature > 0) unit = unitFor(stature, contents.unit);
    if (figure.pose.rotationOf(0).angleTo(new Quaternion()) > 0.7) {
      frame.quaternion.copy(figure.pose.rotationOf(0));
      note('converted', 'the model is turned to stand along +Y and face +Z.');
    }
    // A mesh was put where its maker wanted it. A bare skeleton, such as a BVH file's, hangs from its origin.
    if (!contents.gltf && !contents.root.getObjectByProperty('isMesh', true))
      putOnFloor(footing, contents, body.hips.node, frame);
  }
  if (!givenUnit && unit !== contents.unit) {
    const reason = contents.unit ? 'no person is the size that it states' : 'it states no unit';
    note(
      'converted',
      `${reason}, so one unit is taken to be ${Number(unit.toPrecision(3))} m. The option "unit" sets another.`,
    );
  }
  const baked = contents.gltf ? 1 : unit * skeletonScale(contents.root);
  if (baked !== 1) rescale(contents, baked);
  frame.scale.setScalar(unit / baked);
  frame.position.multiplyScalar(unit);
  model.updateMatrixWorld(true);
  return model;
}
