// Edits to what states play: clips, their cuts, and blend trees.
import type { BlendChild, BlendTree, Controller, Layer, Motion, Position, Sync } from '../controller.js';
import { axesOf } from '../read-motion.js';
import { freeName, isSame, type Patch, patched, refusal } from './copying.js';
import { addParameter, isNumeric, parametersOf } from './parameters.js';
import { refTo, resolve } from './references.js';
import { rewrite } from './rewrite.js';
import { type Address, isSubMachine, memberAt, sourceOf, withLayer, withNode } from './tree.js';

/** A state's motion or, through `children`, a child of its blend tree at any depth. */
export interface MotionAddress extends Address {
  readonly children: readonly number[];
}

/** A motion wherever it stands. A tree's child has `at` or, in a direct tree, `parameter`. */
export type AnyMotion = BlendChild & { readonly at?: number | Position; readonly parameter?: string };

function syncedIndex(top: Layer, sync: Sync, { path }: Address): number {
  return sync.motions?.findIndex(({ state }) => isSame(resolve(top, state, []), path)) ?? -1;
}

/** The motion at an address. In a synced layer, it is that layer's own for the state. */
export function motionAt(controller: Controller, at: MotionAddress): AnyMotion | undefined {
  const top = controller.layers[sourceOf(controller, at.layer)];
  const state = memberAt(top, at.path);
  if (!state || isSubMachine(state)) return undefined;
  const { sync } = controller.layers[at.layer];
  const own: AnyMotion = sync ? (sync.motions?.[syncedIndex(top, sync, at)] ?? {}) : state;
  return at.children.reduce<AnyMotion | undefined>((motion, index) => motion?.blend?.children[index], own);
}

/** Whether a motion loops if it does not say: as the nearest above it that does, or as its state does in a synced layer's source. */
export function inheritedLoop(controller: Controller, at: MotionAddress): boolean {
  const above = at.children.map(
    (_, depth) => motionAt(controller, { ...at, children: at.children.slice(0, depth) })?.loop,
  );
  const synced =
    controller.layers[at.layer].sync &&
    motionAt(controller, { ...at, layer: sourceOf(controller, at.layer), children: [] })?.loop;
  return above.findLast((loop) => loop !== undefined) ?? synced ?? true;
}

function checkedTree(tree: BlendTree): BlendTree {
  if (tree.type !== 'gait' || !tree.children.some((child) => child.blend)) return tree;
  throw refusal('A gait tree measures clips, and holds no trees. Give each of its children a clip.');
}

function withMotion(controller: Controller, at: MotionAddress, change: (motion: AnyMotion) => AnyMotion): Controller {
  if (!motionAt(controller, at)) throw refusal('There is no such state or motion.');
  const visit = <T extends Motion>(motion: T, depth = 0): T => {
    if (depth === at.children.length) return change(motion) as T;
    const tree = motion.blend as BlendTree;
    const children = tree.children.map((child, index) =>
      index === at.children[depth] ? visit(child, depth + 1) : child,
    );
    return patched<Motion>(motion, { blend: checkedTree({ ...tree, children } as BlendTree) }) as T;
  };
  const { sync } = controller.layers[at.layer];
  if (!sync) return withNode<Motion & { name: string }>(controller, at, (state) => visit(state));
  const top = controller.layers[sourceOf(controller, at.layer)];
  const index = syncedIndex(top, sync, at);
  const { motions = [] } = sync;
  const changed =
    index < 0
      ? [...motions, visit({ state: refTo(top, at.path, []) } as (typeof motions)[number])]
      : motions.with(index, visit(motions[index]));
  return withLayer(controller, at.layer, (layer) => patched(layer, { sync: { ...sync, motions: changed } }));
}

/** Changes a motion's settings. A clip takes a tree's place and a tree a clip's, and a cut goes with its clip. */
export function updateMotion(controller: Controller, at: MotionAddress, patch: Patch<AnyMotion>): Controller {
  return withMotion(controller, at, (motion) => {
    const isOtherClip = 'clip' in patch && patch.clip !== motion.clip;
    const displaced = patch.blend
      ? { clip: undefined, range: undefined }
      : isOtherClip && { range: undefined, ...(patch.clip !== undefined && { blend: undefined }) };
    return patched(motion, { ...displaced, ...patch });
  });
}

/** Changes the settings or the children of the tree at an address. */
export function updateTree(
  controller: Controller,
  at: MotionAddress,
  patch: { readonly [field: string]: unknown; readonly children?: readonly AnyMotion[] },
): Controller {
  return withMotion(controller, at, (motion) => {
    if (!motion.blend) throw refusal('This motion is not a blend tree.');
    return patched(motion, { blend: checkedTree(patched<object>(motion.blend, patch) as BlendTree) });
  });
}

/** The centre, then the four directions, then the diagonals, and then the same further out. */
function spotOf(index: number): Position {
  if (index === 0) return [0, 0];
  const [x, y] = [
    [0, 1],
    [0, -1],
    [-1, 0],
    [1, 0],
    [-1, 1],
    [1, 1],
    [-1, -1],
    [1, -1],
  ][(index - 1) % 8];
  const ring = Math.ceil(index / 8);
  return [x * ring, y * ring];
}

/** Places on a line for some children: their own, or those along an axis that tells them all apart, or else their order. */
function thresholdsOf(children: readonly AnyMotion[]): number[] {
  const along = (axis: number): (number | undefined)[] =>
    children.map(({ at }) => (typeof at === 'object' ? at[axis] : at));
  const isOnLine = children.every(({ at }) => typeof at === 'number' || at?.[1] === 0);
  const found = [along(0), along(1)].find(
    (values) => !values.includes(undefined) && (isOnLine || new Set(values).size === values.length),
  );
  return (found as number[] | undefined) ?? [...children.keys()];
}

/** A speed that a gait tree's child was given as a velocity, or a velocity as a speed. */
function regaited(at: AnyMotion['at']): AnyMotion['at'] {
  if (typeof at === 'number') return [0, at];
  return at && (at[1] < 0 ? -1 : 1) * Math.hypot(...at);
}

/**
 * Makes a motion a blend tree of a type. It keeps its clip or children, and adds floats to the controller if it needs any.
 * A gait tree leaves its children to be measured. It goes by a velocity if `planar`, which by default is if the tree had two axes.
 */
export function setBlendType(
  controller: Controller,
  at: MotionAddress,
  type: BlendTree['type'],
  planar?: boolean,
): Controller {
  const { blend: old, clip, range } = motionAt(controller, at) ?? {};
  const wasFlat = !!old && axesOf(old).length === 2;
  const isFlat = type === 'gait' ? (planar ?? wasFlat) : type !== '1d' && type !== 'direct';
  if (old?.type === type && isFlat === wasFlat) return controller;
  const parameters = Object.entries(controller.parameters ?? {});
  const numeric = parameters.filter(([, parameter]) => isNumeric(parameter)).map(([name]) => name);
  const axes = [...new Set([...(old ? parametersOf(old) : []), ...numeric])];
  let result = controller;
  while (axes.length < (isFlat ? 2 : 1)) {
    axes.push(freeName('blend', Object.keys(result.parameters ?? {})));
    result = addParameter(result, axes[axes.length - 1], { type: 'float' });
  }
  // A gait's speed is its velocity along Z.
  const isAlongZ = isFlat ? type === 'gait' && !wasFlat : old?.type === 'gait' && wasFlat && type !== 'direct';
  if (isAlongZ) axes.unshift(...axes.splice(1, 1));
  const before: readonly AnyMotion[] =
    old?.children ?? (clip === undefined ? [] : [patched<Motion>({ clip }, { range })]);
  const thresholds = thresholdsOf(before);
  const children = before.map((child, index) => {
    if (type === 'direct') return patched(child, { at: undefined, parameter: axes[0] });
    if (type === 'gait')
      return patched(child, { at: old?.type === 'gait' ? regaited(child.at) : undefined, parameter: undefined });
    const flat: Position = typeof child.at === 'number' ? [child.at, 0] : (child.at ?? spotOf(index));
    return patched(child, { at: isFlat ? flat : thresholds[index], parameter: undefined });
  });
  const reads = isFlat ? { parameters: axes.slice(0, 2) } : type !== 'direct' && { parameter: axes[0] };
  const blend = patched<object>({ type, ...reads, children }, { name: old?.name, events: old?.events }) as BlendTree;
  return updateMotion(result, at, { blend: checkedTree(blend) });
}

/** Adds a child to the tree at an address, at the next free spot. In a gait tree, its place is measured. */
export function addChild(controller: Controller, at: MotionAddress, motion: Motion): Controller {
  const tree = motionAt(controller, at)?.blend;
  if (!tree) throw refusal('This motion is not a blend tree.');
  const children: readonly AnyMotion[] = tree.children;
  let place: Pick<AnyMotion, 'at' | 'parameter'>;
  if (tree.type === '1d') place = { at: Math.floor(Math.max(-1, ...tree.children.map((child) => child.at))) + 1 };
  else if (tree.type === 'gait') place = {};
  else if (tree.type === 'direct') {
    const parameter = Object.entries(controller.parameters ?? {}).find(([, each]) => isNumeric(each))?.[0];
    if (parameter === undefined) throw refusal('Each child of a direct tree needs a float. Add one first.');
    place = { parameter };
  } else {
    const taken = new Set(children.map((child) => String(child.at)));
    let index = 0;
    while (taken.has(String(spotOf(index)))) index++;
    place = { at: spotOf(index) };
  }
  return updateTree(controller, at, { children: [...children, { ...motion, ...place }] });
}

/** Gives clips other names, wherever they are played. */
export function renameClips(controller: Controller, names: ReadonlyMap<string, string>): Controller {
  return rewrite(controller, {
    motion: (motion) =>
      motion.clip === undefined ? motion : patched(motion, { clip: names.get(motion.clip) ?? motion.clip }),
  });
}

/** The clips that a controller names, each once, in order. */
export function clipsOf(controller: Controller): string[] {
  const names = new Set<string>();
  rewrite(controller, {
    motion(motion) {
      if (motion.clip !== undefined) names.add(motion.clip);
      return motion;
    },
  });
  return [...names];
}
