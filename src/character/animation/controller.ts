import type { AnimationClip, Vector3 } from 'three';
import type { AnimatorState, Controller, Motion } from '../../controller/controller.js';
import type { ModelNodes } from '../../three/model-nodes.js';
import { airClipOf } from './air-clips.js';
import { BodyPath } from './body-path.js';
import type { ClipParts } from './clip-parts.js';

/** Metres a second at which the walk and the run are meant to go. */
export interface GaitSpeeds {
  readonly walk?: number;
  readonly run?: number;
}

/** A model, as its animation is fitted to it. */
export interface ModelInfo {
  readonly nodes: ModelNodes;
  /** The world's vertical, in the model's space. */
  readonly up: Vector3;
  /** In metres, and the metres in one of the model's own units. */
  readonly height: number;
  readonly scale: number;
}

/** In heights a second, the speeds taken for gaits that cannot be measured. */
const USUAL_SPEEDS = { walk: 0.8, run: 2.5 };
/** In heights. A clip that ends further than this from where it began travels. */
const LEAST_TRAVEL = 0.05;

/** The bone that carries a clip away, if any does. */
function travellerOf(clip: AnimationClip, { nodes, up, height, scale }: ModelInfo): number | undefined {
  return new BodyPath(clip, nodes).trunk.find(({ at, toModel }) => {
    const travel = at(clip.duration).sub(at(0)).applyMatrix3(toModel).projectOnPlane(up);
    return travel.length() * scale > LEAST_TRAVEL * height;
  })?.bone;
}

/** The name of the node to take root motion from: the topmost that carries any clip away. */
export function rootNodeOf(clips: readonly AnimationClip[], info: ModelInfo): string | undefined {
  const top = Math.min(...clips.flatMap((clip) => travellerOf(clip, info) ?? []));
  return info.nodes.all[top]?.name;
}

function gaitOf({ idle, walk, run, gaits }: ClipParts, speeds: GaitSpeeds, info: ModelInfo): Motion {
  const isMeasurable = (clip: AnimationClip): boolean =>
    typeof info.nodes.humanoid !== 'string' || travellerOf(clip, info) !== undefined;
  const ahead = (clip: AnimationClip | undefined, part: keyof GaitSpeeds) => {
    if (!clip) return [];
    const speed = speeds[part] ?? (isMeasurable(clip) ? undefined : USUAL_SPEEDS[part] * info.height);
    return speed === undefined ? [{ clip: clip.name }] : [{ clip: clip.name, at: [0, speed] as const }];
  };
  const children = [
    { clip: idle.name, at: [0, 0] as const },
    ...ahead(walk, 'walk'),
    ...ahead(run, 'run'),
    ...gaits.filter(isMeasurable).map(({ name }) => ({ clip: name })),
  ];
  return { blend: { type: 'gait', parameters: ['velocityX', 'velocityZ'], children } };
}

/**
 * A Character's controller, and the clips for it. It has the states that the chart plays, which are `gait`, `jump`,
 * `fall` and `land`, and one for each other clip.
 */
export function controllerOf(
  sources: readonly AnimationClip[],
  parts: ClipParts,
  speeds: GaitSpeeds,
  info: ModelInfo,
): { controller: Controller; clips: AnimationClip[] } {
  const gait = gaitOf(parts, speeds, info);
  const [jump, fall] = [parts.jump, parts.fall].map((clip) => clip && airClipOf(clip, info.nodes, info.up));
  let rising = fall ? { clip: fall.clip.name } : gait;
  let falling = rising;
  if (jump) {
    // A whole jump is cut at its top, since the way down may take any time.
    const { clip, takeOff, touchDown } = jump;
    const top = touchDown === undefined ? clip.duration : (takeOff + touchDown) / 2;
    rising = { clip: clip.name, range: [takeOff, top], loop: false };
    if (!fall) falling = { ...rising, range: [touchDown === undefined ? 0.9 * top : top, touchDown ?? top] };
  }
  const own: AnimatorState[] = [
    { name: 'gait', ...gait },
    { name: 'jump', ...rising },
    { name: 'fall', ...falling },
    { name: 'land', ...(parts.land ? { clip: parts.land.name, loop: false } : gait) },
  ];
  const names = new Set(sources.map(({ name }) => name));
  const others = [...names].filter((name) => name && !own.some((state) => state.name === name));
  const states = [...own, ...others.map((name) => ({ name, clip: name }))].map((each) => ({
    ...each,
    rootMotion: false,
  }));
  const parameters = {
    velocityX: { type: 'float' },
    velocityZ: { type: 'float' },
    plantFeet: { type: 'float', default: 1 },
  } as const;
  return {
    controller: { version: 1, name: 'Character', parameters, layers: [{ name: 'Base', states }] },
    clips: [...new Set([...sources, ...[jump, fall].flatMap((each) => each?.clip ?? [])])],
  };
}
