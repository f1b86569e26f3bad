// FBXLoader's own clips lose turns of 180° and more, and steps, and its trimming drops what lies between keys.
import {
  AnimationClip,
  Euler,
  type EulerOrder,
  type KeyframeTrack,
  MathUtils,
  type Mesh,
  NumberKeyframeTrack,
  type Object3D,
  Quaternion,
  QuaternionKeyframeTrack,
  VectorKeyframeTrack,
} from 'three';
import { quote } from '../runtime/errors.js';
import { cutTrack } from './cut-track.js';
import { type Curve, keyTimes, readCurve, sample, turnTimes } from './fbx-curves.js';
import { type FbxRecord, nameOf, setting, ticksASecond, within } from './fbx-records.js';
import type { AddToReport } from './report.js';

/** The records that clips are made from. */
export const CLIP_RECORDS = /^(?:Objects|Animation\w+|Deformer|Key\w+|Properties70|P|Connections|C)$/;

/** An exporter may give a take the ends of time. One of this many seconds states no range. */
const ENDLESS = 1e6;

/** What FBXLoader leaves in a node's `userData.transformData`. Angles are in degrees. */
interface Transform {
  eulerOrder?: EulerOrder;
  rotation?: number[];
  preRotation?: number[];
  postRotation?: number[];
}

/** One end of a connection, with the property of the parent that it is for. */
interface Connection {
  id: number;
  property?: string;
}

function quaternionOf(degrees: number[] = [0, 0, 0], order: EulerOrder = 'ZYX'): Quaternion {
  const [x, y, z] = degrees.map(MathUtils.degToRad);
  return new Quaternion().setFromEuler(new Euler(x, y, z, order));
}

/** An axis with no curve stays at rest. */
function filled(axes: (Curve | undefined)[], rest: number[]): Curve[] {
  const times = axes.find(Boolean)?.times.slice(0, 1) ?? [];
  return axes.map((curve, axis) => curve ?? { times, values: [rest[axis]] });
}

function vectorTrack(node: Object3D, property: 'position' | 'scale', axes: (Curve | undefined)[]): KeyframeTrack {
  const curves = filled(axes, node[property].toArray());
  const times = keyTimes(curves);
  const [x, y, z] = curves.map((curve) => sample(curve, times));
  const values = times.flatMap((_, key) => [x[key], y[key], z[key]]);
  return new VectorKeyframeTrack(`${node.name}.${property}`, times, values);
}

function rotationTrack(node: Object3D, axes: (Curve | undefined)[]): KeyframeTrack {
  const { eulerOrder, rotation = [0, 0, 0], preRotation, postRotation }: Transform = node.userData.transformData ?? {};
  const curves = filled(axes, rotation);
  const times = turnTimes(curves);
  const [x, y, z] = curves.map((curve) => sample(curve, times));
  const [before, after] = [quaternionOf(preRotation), quaternionOf(postRotation).invert()];
  const values: number[] = [];
  let last: Quaternion | undefined;
  times.forEach((_, key) => {
    const turn = quaternionOf([x[key], y[key], z[key]], eulerOrder).premultiply(before).multiply(after);
    if (last && last.dot(turn) < 0) turn.set(-turn.x, -turn.y, -turn.z, -turn.w);
    turn.toArray(values, 4 * key);
    last = turn;
  });
  return new QuaternionKeyframeTrack(`${node.name}.quaternion`, times, values);
}

/** A take's clip, from its start to its end. One that states none, or none with any of its keys, has all its keys. */
function clipOf(stack: FbxRecord, tracks: KeyframeTrack[], second: number): AnimationClip {
  const [start, stop] = ['LocalStart', 'LocalStop'].map((end) => (setting(stack.children, end) || 0) / second);
  const hasRange =
    stop > start &&
    stop - start < ENDLESS &&
    tracks.some(({ times }) => times[0] <= stop && times[times.length - 1] >= start);
  if (!hasRange) return new AnimationClip(nameOf(stack), -1, tracks);
  const cut = tracks.map((track) => cutTrack(track, start, stop));
  return new AnimationClip(nameOf(stack), Math.fround(stop - start), cut);
}

/** The clips of an FBX file's takes, for the nodes that FBXLoader made of it. */
export function fbxClips(records: FbxRecord[], root: Object3D, note: AddToReport): AnimationClip[] {
  const second = ticksASecond(records);
  const objects = new Map(within(records, 'Objects').map((record) => [Number(record.values[0]), record]));
  const [parents, children] = [new Map<number, Connection[]>(), new Map<number, Connection[]>()];
  for (const { values } of within(records, 'Connections')) {
    const [child, parent, property] = [Number(values[1]), Number(values[2]), values[3]];
    (parents.get(child) ?? parents.set(child, []).get(child))?.push({ id: parent, property });
    (children.get(parent) ?? children.set(parent, []).get(parent))?.push({ id: child, property });
  }
  const nodes = new Map<number | undefined, Object3D>();
  root.traverse((node) => nodes.set((node as { ID?: number }).ID, node));
  const above = ({ id }: Connection): Connection[] => parents.get(id) ?? [];
  const below = ({ id }: Connection, kind: string): Connection[] =>
    (children.get(id) ?? []).filter((child) => objects.get(child.id)?.name === kind);

  const tracksOf = (curveNode: Connection): KeyframeTrack[] => {
    const curveOf = (channel: string): Curve | undefined => {
      const found = below(curveNode, 'AnimationCurve').find(({ property }) => property?.endsWith(channel));
      const curve = found && readCurve(objects.get(found.id) as FbxRecord, second);
      return curve?.times.length ? curve : undefined;
    };
    return above(curveNode).flatMap((target) => {
      const weight = target.property === 'DeformPercent' && curveOf('DeformPercent');
      const morph = objects.get(target.id);
      if (weight && morph) {
        const values = weight.values.map((percent) => percent / 100);
        // A channel hangs from a blend shape, that from a geometry, and that from its meshes.
        const meshes = above(target).flatMap(above).flatMap(above);
        return meshes.flatMap(({ id }) => {
          const mesh = nodes.get(id) as Mesh | undefined;
          const index = mesh?.morphTargetDictionary?.[nameOf(morph)];
          const name = `${mesh?.name}.morphTargetInfluences[${index}]`;
          return index === undefined ? [] : new NumberKeyframeTrack(name, weight.times, values);
        });
      }
      const node = nodes.get(target.id);
      const part = /^Lcl (Translation|Rotation|Scaling)$/.exec(target.property ?? '')?.[1];
      const axes = ['X', 'Y', 'Z'].map(curveOf);
      if (!node || !part || !axes.some(Boolean)) return [];
      if (part === 'Rotation') return rotationTrack(node, axes);
      return vectorTrack(node, part === 'Scaling' ? 'scale' : 'position', axes);
    });
  };

  // In FBXLoader's order, which is that of an object's keys.
  const all = Object.entries(Object.fromEntries(objects));
  if (!all.some(([, { name }]) => name === 'AnimationCurve')) return [];
  return all
    .filter(([, { name }]) => name === 'AnimationStack')
    .map(([id, stack]) => {
      const [tracks = [], ...others] = below({ id: Number(id) }, 'AnimationLayer')
        .map((layer) => below(layer, 'AnimationCurveNode').flatMap(tracksOf))
        .filter((layer) => layer.length);
      if (others.length) {
        const take = quote(nameOf(stack));
        note('skipped', `the take ${take} has several layers, and only the first is read. Export it with them baked.`);
      }
      return clipOf(stack, tracks, second);
    });
}
