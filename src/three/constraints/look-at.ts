import { Vector3 } from 'three';
import { hangsFrom } from '../../animation/skeleton/skeleton.js';
import { Gaze } from '../../animation/stages/gaze.js';
import { quote } from '../../runtime/errors.js';
import type { Constraint } from '../constraint.js';
import { checkOptions, checkTarget, refuse } from './arguments.js';
import { constraint, type Stage, type Target } from './stage.js';

/** Options of `lookAt`. Angles are radians, measured from the way that the hips face. */
export interface LookAtOptions {
  /** From 0 to 1. Default 1. */
  weight?: number;
  /** How far it may look to either side. Default 90°. */
  maxYaw?: number;
  /** How far it may look up or down. Default 60°. */
  maxPitch?: number;
  /** The bones that turn, each with its share, as in `{ neck: 1, head: 2 }`. Default: a humanoid's spine, neck and head. */
  bones?: Readonly<Record<string, number>>;
}

/** A constraint made by `lookAt`. Its fields may be changed at any time. */
export interface LookAt extends Constraint {
  target: Target;
  maxYaw: number;
  maxPitch: number;
}

const SHARES = { spine: 0.1, chest: 0.1, upperChest: 0.1, neck: 0.25, head: 0.45 };

/** The bones that turn, lowest first, with their shares. */
function chainOf(stage: Stage, bones: LookAtOptions['bones']): [bone: number, share: number][] {
  if (!bones) {
    stage.needHumanoid('lookAt', 'Name the bones that turn in its option "bones".');
    const all = Object.entries(SHARES).map(([name, share]) => [stage.humanoid[name as 'head'], share]);
    return all.filter((each): each is [number, number] => each[0] !== undefined);
  }
  const chain = Object.entries(bones).map(([name, share]): [number, number] => [stage.bone(name), share]);
  chain.sort(([a], [b]) => a - b);
  const stray = chain.find(([bone], i) => i > 0 && !hangsFrom(stage.skeleton, bone, chain[i - 1][0]));
  if (!stray) return chain;
  throw stage.fault(
    `lookAt's bones must hang from one another, and ${quote(stage.skeleton.names[stray[0]])} does not. Use a lookAt for each chain.`,
  );
}

/**
 * Turns a character's head toward a point or an object, and its neck and spine part of the way. Give it to
 * `animator.addConstraint`. A target straight behind is let go of, so the head never snaps from side to side.
 */
export function lookAt(target: Target, options: LookAtOptions = {}): LookAt {
  checkTarget('lookAt', 'the target', target);
  checkOptions('lookAt', options, ['weight', 'maxYaw', 'maxPitch'], ['bones']);
  const { weight = 1, maxYaw = Math.PI / 2, maxPitch = Math.PI / 3, bones } = options;
  const shares = Object.values(Object(bones ?? SHARES));
  if (!shares.every((share) => Number.isFinite(share) && (share as number) >= 0) || !shares.some(Boolean)) {
    refuse('lookAt', 'bones', bones, 'a share for each bone, such as { neck: 1, head: 2 }');
  }
  return constraint({ target, weight, maxYaw, maxPitch }, (stage, fields) => {
    const chain = chainOf(stage, bones);
    const turned = chain.map(([bone]) => bone);
    const left = (from: number): number => chain.slice(from).reduce((sum, [, share]) => sum + share, 0);
    const {
      skeleton,
      humanoid: { hips = 0 },
    } = stage;
    const base = hips > 0 && hips < turned[0] ? hips : skeleton.parents[turned[0]];
    const gaze = new Gaze(
      skeleton,
      stage.axes,
      base,
      turned,
      chain.map(([, share], i) => share / left(i) || 0),
    );
    const point = new Vector3();
    return { bones: turned, solve: (pose) => gaze.solve(pose, stage.locate(fields.target, point), fields) };
  });
}
