import type { BlendChild, BlendTree } from './controller.js';
import type { GraphMotion, GraphTree } from './graph.js';
import { LIMITS, limitExceeded } from './json-limits.js';
import type { Site } from './site.js';

type Inherited = Pick<GraphMotion, 'loop' | 'mirror' | 'timeScale' | 'cycleOffset'>;

/** What a state with no motion plays. */
export const NO_MOTION: GraphMotion = {
  clip: undefined,
  range: undefined,
  mirror: false,
  tree: undefined,
  loop: true,
  events: [],
  timeScale: 1,
  cycleOffset: 0,
};

function treeParameters(tree: BlendTree, site: Site): number[] {
  if (tree.type === '1d') return [site.at('parameter').numeric(tree.parameter)];
  if (tree.type !== 'direct') return tree.parameters.map((name, i) => site.at('parameters', i).numeric(name));
  return tree.children.map((child, i) => site.at('children', i, 'parameter').numeric(child.parameter));
}

function readTree(tree: BlendTree, site: Site, inherited: Inherited): GraphTree {
  if (tree.children.length > LIMITS.children) throw limitExceeded(String(site), LIMITS.children, 'children');
  const points = tree.children.map((child) => ('at' in child ? [child.at].flat() : []));
  return {
    type: tree.type,
    parameters: treeParameters(tree, site),
    axes: tree.type === 'direct' ? [] : tree.type === '1d' ? [tree.parameter] : tree.parameters,
    normalize: tree.type === 'direct' && tree.normalize === true,
    heaviest: tree.events === 'heaviest',
    x: Float64Array.from(points, (point) => point[0] ?? 0),
    y: Float64Array.from(points, (point) => point[1] ?? 0),
    angle: Float64Array.from(points, ([x = 0, y = 0]) => Math.atan2(y, x)),
    radius: Float64Array.from(points, ([x = 0, y = 0]) => Math.sqrt(x * x + y * y)),
    children: tree.children.map((child, i) => readMotion(child, site.at('children', i), inherited)),
  };
}

/** Resolves a motion's parameters, hands defaults down its tree, and notes the clips that it names. */
export function readMotion(motion: BlendChild, site: Site, inherited: Inherited = NO_MOTION): GraphMotion {
  const { clip, blend, range } = motion;
  if (clip !== undefined && blend) throw site.fault('it has both a clip and a blend tree. Keep one.');
  if (range && clip === undefined)
    throw site.at('range').fault('a range cuts a clip, and there is none here. Put it beside "clip".');
  if (range && range[0] > range[1]) {
    throw site.at('range').fault('it ends before it starts. Swap the two; a negative speed plays a clip backward.');
  }
  if (clip !== undefined && !site.scope.clips.has(clip)) site.scope.clips.set(clip, String(site.at('clip')));
  if (motion.mirror) site.scope.mirrors = true;
  const own = {
    loop: motion.loop ?? inherited.loop,
    mirror: (motion.mirror ?? false) !== inherited.mirror,
    timeScale: (motion.timeScale ?? 1) * inherited.timeScale,
    cycleOffset: (motion.cycleOffset ?? 0) + inherited.cycleOffset,
  };
  const tree = blend && readTree(blend, site.at('blend'), own);
  const playing = tree?.children.filter((child) => child.clip !== undefined || child.tree) ?? [];
  // A tree of one-shots is itself a one-shot, so that its exit times stay open.
  const loop = motion.loop ?? (playing.length > 0 ? playing.some((child) => child.loop) : own.loop);
  return { ...own, clip, range, tree, loop, events: motion.events ?? [] };
}
