import { Box3, Matrix3, Vector3 } from 'three';
import { FramechartError, quote } from '../../runtime/errors.js';
import type { Gait } from '../playback/gait-tree.js';
import type { MotionPart } from '../playback/part.js';
import { bodyAxes } from '../skeleton/body-axes.js';
import { type Legs, legsOf } from '../skeleton/legs.js';
import { SkeletonPose, STRIDE } from '../skeleton/pose.js';
import type { Skeleton } from '../skeleton/skeleton.js';
import type { Clip } from './clip.js';
import { footfallsOf } from './clip-footfalls.js';
import { type Footfalls, runsOf, SLOWEST } from './footfalls.js';

const TURN = 2 * Math.PI;
/** A direction within this many radians of straight ahead, aside or between the two was meant to be exactly that. */
const SNAP_ANGLE = 0.1;
/** A bone that ends a pass further off than this share of the size of what the clip moves is travelling. Less is a loop that does not close. */
const LEAST_TRAVEL = 0.05;
/** Where in a gait tree's cycle the left foot is in the middle of its contact. */
const LEFT_STANCE = 0.25;

/** How many strides a clip holds, where in it the left foot is in the middle of a contact, and a foot's share of the time. */
function rhythmOf({ contacts }: Footfalls): { strides: number; stance: number; duty: number } {
  const count = contacts[0].length;
  const runs = contacts.map((times) => {
    const all = runsOf(Array.from(times, (time) => time > 0));
    const longest = Math.max(...all.map(([, length]) => length));
    return all.filter(([, length]) => length > longest / 2);
  });
  const strides = Math.max(1, Math.min(runs[0].length, runs[1].length));
  // The right foot comes half a stride after the left, and both have a say.
  const angles = runs.flatMap((all, side) =>
    all.map(([start, length]) => TURN * (((start + length / 2) / count) * strides - side / 2)),
  );
  const sumOf = (values: number[]): number => values.reduce((sum, value) => sum + value, 0);
  return {
    strides,
    stance: Math.atan2(sumOf(angles.map(Math.sin)), sumOf(angles.map(Math.cos))) / TURN / strides,
    duty: sumOf(runs.flat().map(([, length]) => length)) / (2 * count),
  };
}

/** Takes out of a clip the way that it carries any bone along the ground in a pass. */
export function keepInPlace({ tracks, start, duration }: Clip, skeleton: Skeleton): void {
  const { rest, parents } = skeleton;
  const { up } = bodyAxes(skeleton);
  const pose = new SkeletonPose(parents, rest.local.slice());
  const bones = tracks.filter(({ channel }) => channel.bone > 0);
  for (const { first, channel } of bones) pose.local.set(first, channel.offset);
  const places = bones.map(({ channel }) => pose.getWorldPosition(channel.bone, new Vector3()));
  const size = new Box3().setFromPoints(places).getSize(new Vector3()).length();
  for (const track of bones) {
    const { bone, offset } = track.channel;
    if (offset !== bone * STRIDE || duration === 0) continue;
    const way = track
      .driftOver(start, duration)
      .applyMatrix3(new Matrix3().setFromMatrix4(rest.matrixOf(parents[bone])));
    if (way.projectOnPlane(up).length() > LEAST_TRAVEL * size + 1e-6) track.removeDrift(start, duration, rest.local);
  }
}

/** The velocity at which a clip carries the topmost of its bones that it carries anywhere. */
function travelOf({ tracks, duration }: Clip, { rest, parents }: Skeleton): Vector3 {
  const [top] = tracks.filter(({ drift }) => drift).sort((a, b) => a.channel.bone - b.channel.bone);
  if (!top?.drift) return new Vector3();
  const parent = rest.matrixOf(parents[top.channel.bone]).clone().setPosition(0, 0, 0);
  return top.drift.clone().applyMatrix4(parent).setY(0).divideScalar(duration);
}

/** A velocity as a tree takes it. A tree of one parameter knows only ahead and back. */
function inTree(velocity: Vector3, legs: Legs | undefined, planar: boolean): { x: number; z: number } {
  const speed = velocity.length();
  if (speed < SLOWEST * (legs?.length ?? 0)) return { x: 0, z: 0 };
  if (!planar) return { x: 0, z: velocity.dot(legs?.forward ?? new Vector3(0, 0, 1)) < -speed / 2 ? -speed : speed };
  const measured = Math.atan2(velocity.x, velocity.z);
  const meant = (Math.round((measured / TURN) * 8) / 8) * TURN;
  const angle = Math.abs(measured - meant) < SNAP_ANGLE ? meant : measured;
  return { x: speed * Math.sin(angle), z: speed * Math.cos(angle) };
}

/**
 * Measures the children of a gait tree on a skeleton: by their feet if it has a humanoid's, and else by their travel.
 * @throws `BAD_CONTROLLER` if that leaves the tree with no speed to go by.
 */
export function measureGaits(
  children: readonly MotionPart[],
  clips: readonly Clip[],
  skeleton: Skeleton,
  place: string,
): Gait[] {
  const legs = legsOf(skeleton);
  const footfallsOfEach = children.map(({ take }) => {
    const footfalls = take && legs && footfallsOf(clips[take.index], skeleton, legs);
    // Feet that never come down, as a swimmer's, tell nothing.
    return footfalls?.contacts.some((times) => times.some((time) => time > 0)) ? footfalls : undefined;
  });
  const gaits = children.map(({ take, motion: { timeScale }, parent }, i): Gait => {
    const tree = parent?.motion.tree;
    if (!take || !tree)
      return { x: 0, z: 0, measured: true, warps: false, strides: 1, offset: 0, duty: 0, hipsAngle: 0 };
    const planar = tree.parameters.length > 1;
    const footfalls = footfallsOfEach[i];
    const velocity = (footfalls?.velocity.clone() ?? travelOf(clips[take.index], skeleton)).multiplyScalar(timeScale);
    const own = inTree(velocity, legs, planar);
    const rhythm = footfalls && (own.x !== 0 || own.z !== 0) ? rhythmOf(footfalls) : undefined;
    const measured = Number.isNaN(tree.x[i]);
    // What is given holds with no model too, so that a server keeps the same time as its clients.
    const strides = (measured && rhythm?.strides) || 1;
    const given = planar ? { x: tree.x[i], z: tree.y[i] } : { x: 0, z: tree.x[i] };
    const offset = rhythm ? rhythm.stance - (Math.sign(timeScale) * LEFT_STANCE) / strides + 1 : 0;
    return {
      ...(measured ? own : given),
      measured,
      warps: measured && !!legs,
      strides,
      offset: offset % 1,
      duty: rhythm?.duty ?? 0,
      hipsAngle: footfalls && planar ? Math.atan2(-footfalls.across.z, footfalls.across.x) : 0,
    };
  });
  const isIdle = ({ x, z }: Gait): boolean => x === 0 && z === 0;
  const unknown = children
    .filter((child, i) => child.take && gaits[i].measured && isIdle(gaits[i]) && !footfallsOfEach[i])
    .map(({ take }) => quote(take?.name));
  // One clip that stays in place is the idle, if it comes first or the others are known to travel.
  const hasOneIdle = gaits.filter(isIdle).length === 1 && (legs ? isIdle(gaits[0]) : gaits.length > 1);
  if (unknown.length === 0 || hasOneIdle) return gaits;
  const cause = legs ? 'the feet never come down' : 'the model is not a humanoid';
  throw new FramechartError(
    'BAD_CONTROLLER',
    `${place}: a gait tree cannot measure ${unknown.join(', ')}, since ${cause} and the clips stay in place. Give each child its speed in "at".`,
  );
}
