// What the clips do on the character: their speeds, their footfalls and their travel.
import type { BlendTree, Motion } from 'framechart/three';
import type { AnimationClip, Object3D } from 'three';
import { type AnyMotion, isSubMachine, membersOf, parametersOf } from '../../controller/edits/index.js';
import { type ClipMeasure, ClipMeter } from '../../three/measure-clip.js';
import type { Fitting } from './fitting.js';

export type { ClipMeasure };

const meters = new WeakMap<Object3D, ClipMeter>();

/** The one meter of a model. */
export function meterOf(model: Object3D): ClipMeter {
  if (!meters.has(model)) meters.set(model, new ClipMeter(model));
  return meters.get(model) as ClipMeter;
}

/** A gait tree's child as the tree plays it, or undefined if it has no clip. */
export function measureChild(
  model: Object3D,
  { played }: Fitting,
  tree: BlendTree,
  child: AnyMotion,
): ClipMeasure | undefined {
  const clip = played.find(({ name }) => name === child.clip);
  return clip && meterOf(model).measure(clip, { ...child, planar: parametersOf(tree).length === 2 });
}

/** A motion's own gait tree, or else the first inside it. */
export function gaitTreeIn({ blend }: Motion): BlendTree | undefined {
  return blend?.type === 'gait' ? blend : blend?.children.map(gaitTreeIn).find(Boolean);
}

/** A quick look, which spares most of a large controller's clips the measuring. */
function endsElsewhere({ tracks }: AnimationClip): boolean {
  return tracks.some((track) => {
    if (!track.name.endsWith('.position')) return false;
    const [size, { values }] = [track.getValueSize(), track];
    return values.slice(-size).some((end, index) => Math.abs(end - values[index]) > 1e-4);
  });
}

/** The nodes by which a motion's clips carry the body away. A gait tree's stay in place. */
export function carriersOf(model: Object3D, fitting: Fitting, { clip: name, range, blend }: Motion): Object3D[] {
  if (blend) return blend.type === 'gait' ? [] : blend.children.flatMap((child) => carriersOf(model, fitting, child));
  const clip = fitting.played.find((each) => each.name === name);
  const carrier = clip && (range || endsElsewhere(clip)) && meterOf(model).measure(clip, { range }).carrier;
  return carrier ? [carrier] : [];
}

/** The Animator's `rootMotion` option for a controller: the topmost node that travels in a state which has root motion. */
export function rootNodeOf(model: Object3D, fitting: Fitting): string | undefined {
  const carriers = new Set(
    fitting.controller.layers
      .flatMap((layer) => membersOf(layer))
      .flatMap(({ member }) =>
        isSubMachine(member) || member.rootMotion === false ? [] : carriersOf(model, fitting, member),
      ),
  );
  return [...carriers].find((node) => [...carriers].every((other) => node.getObjectById(other.id)))?.name;
}
