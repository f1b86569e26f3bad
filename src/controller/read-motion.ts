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
  hasCycleOffset: false,
};

/** The names of the parameters that place a tree among its children. A direct tree has none. */
export function axesOf(tree: BlendTree): readonly string[] {
  if (tree.type === 'direct') return [];
  if (tree.type === '1d') return [tree.parameter];
  return tree.parameters === undefined ? [tree.parameter] : tree.parameters;
}

function treeParameters(tree: BlendTree, site: Site): number[] {
  if (tree.type === 'direct') {
    return tree.children.map((child, i) => site.at('children', i, 'parameter').numeric(child.parameter));
  }
  if (tree.type === '1d' || !tree.parameters) return [site.at('parameter').numeric(axesOf(tree)[0])];
  return tree.parameters.map((name, i) => site.at('parameters', i).numeric(name));
}

function readTree(tree: BlendTree, site: Site, inherited: Inherited): GraphTree {
  if (tree.children.length > LIMITS.children) throw limitExceeded(String(site), LIMITS.children, 'children');
  const unplaced = tree.type === 'gait' ? [Number.NaN, Number.NaN] : [];
  const points = tree.children.map((child) => ('at' in child && child.at !== undefined ? [child.at].flat() : unplaced));
  return {
    type: tree.type,
    parameters: treeParameters(tree, site),
    axes: axesOf(tree),
    normalize: tree.type === 'direct' && tree.normalize === true,
    events: tree.events ?? 'byName',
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
  const { events = [] } = motion;
  const backward = loop ? -1 : events.findIndex(({ at, until = at }) => until < at);
  if (backward >= 0) {
    throw site
      .at('events', backward, 'until')
      .fault('the window ends before it starts, which only a looping motion allows. Swap "at" and "until".');
  }
  return { ...own, clip, range, tree, loop, events, hasCycleOffset: motion.cycleOffset !== undefined };
}
