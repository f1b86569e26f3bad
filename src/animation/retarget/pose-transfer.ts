import { type Bone, MathUtils, Quaternion, Vector3 } from 'three';
import { best } from '../../three/humanoid/joints.js';
import { restOf } from '../../three/rest-pose.js';
import type { Playback } from './clip-player.js';
import { type Figure, SIDES } from './figure.js';
import { clearance, type Footing } from './footing.js';
import { type Link, way } from './link.js';
import type { Pull } from './rotations.js';

/** A figure with the way that it meets the ground. */
export interface Standing {
  figure: Figure;
  footing: Footing;
}

/** A link that the body's hierarchy does not carry along, with the link that should, and where that one holds it. */
interface Tether {
  leader: Link;
  offset: Vector3;
  turn: Quaternion;
}

interface Step {
  link: Link;
  pull?: Pull;
  tether?: Tether;
}

/** One of the target's values that a clip sets. */
export interface Channel {
  link: Link;
  property: 'position' | 'quaternion';
}

/** The hips give way to the feet by at most this part of their height. */
const MOST_LIFT = 0.05;

const [turn, point] = [new Quaternion(), new Vector3()];

/** Rigify exports, and rigs with feet for inverse kinematics, hang parts of the body from the root. */
function tethersOf(figure: Figure, pulled: Link[]): Map<Link, Tether> {
  const { bones } = figure;
  const { back, neck } = figure.column();
  const chains: (Link | undefined)[][] = [[bones.hips, ...back, ...neck, bones.head]];
  for (const [side] of SIDES) {
    chains.push([
      bones.hips,
      bones[`${side}UpperLeg`],
      bones[`${side}LowerLeg`],
      bones[`${side}Foot`],
      bones[`${side}Toes`],
    ]);
    chains.push([
      back.at(-1),
      bones[`${side}Shoulder`],
      bones[`${side}UpperArm`],
      bones[`${side}LowerArm`],
      bones[`${side}Hand`],
    ]);
  }
  const tethers = new Map<Link, Tether>();
  const tie = (link: Link, leader: Link): void => {
    const inverse = leader.turn.clone().invert();
    tethers.set(link, {
      leader,
      offset: way(leader, link).applyQuaternion(inverse),
      turn: inverse.multiply(link.turn),
    });
  };
  for (const chain of chains.map((links) => links.filter((link) => !!link))) {
    chain.slice(1).forEach((link, index) => {
      // Arms may hang from any bone of the back.
      const holder = index === 0 && chain[0] !== bones.hips ? bones.spine : chain[index];
      if (!link.isUnder(holder) && !chain[index].isUnder(link)) tie(link, chain[index]);
    });
  }
  for (const [link, node] of figure.nodes) {
    const isCarried = [...pulled, ...tethers.keys()].some((other) => link.isUnder(other) || other.isUnder(link));
    if (/^DEF-/.test(node.name) && !isCarried)
      tie(link, best([bones.hips, ...back, bones.head], (other) => -way(link, other).length()) as Link);
  }
  return tethers;
}

/** Poses one figure as another stands. */
export class Puppet {
  readonly channels: Channel[] = [];
  readonly #source: Standing;
  readonly #target: Standing;
  /** The links that need placing, each after all that it depends on. */
  readonly #steps: Step[] = [];

  constructor(source: Standing, target: Standing, pulls: Map<Link, Pull>) {
    this.#source = source;
    this.#target = target;
    const { figure, footing } = target;
    const tethers = tethersOf(figure, [...pulls.keys()]);
    const seen = new Set([figure.stage]);
    const visit = (link: Link): void => {
      if (seen.has(link)) return;
      seen.add(link);
      const [pull, tether] = [pulls.get(link), tethers.get(link)];
      visit(link.parent);
      if (tether) visit(tether.leader);
      this.#steps.push({ link, pull, tether });
      const node = figure.nodes.get(link) as Bone;
      // On a posed model, the bones in between are held too, since there is no telling how the clip will find them.
      const isHeld = figure.isPosed && node.isBone;
      const isMoved = isHeld && (figure.bones.hips.isUnder(link) || !restOf(node).position.equals(link.position));
      if (link === figure.bones.hips || tether || isMoved) this.channels.push({ link, property: 'position' });
      if (pull || tether || isHeld) this.channels.push({ link, property: 'quaternion' });
    };
    for (const link of [...pulls.keys(), ...tethers.keys(), ...footing.soles.map(([sole]) => sole)]) visit(link);
    if (figure.isPosed) for (const link of Object.values(figure.bones)) if (link) visit(link);
  }

  /** Takes the source's present pose. `floor` is the height of the source's floor, and `lift` is added to the hips'. */
  follow(floor: number, lift: number): void {
    const [from, to] = [this.#source.footing, this.#target.footing];
    const { hips } = this.#target.figure.bones;
    const leader = this.#source.figure.bones.hips.at;
    for (const { link, pull, tether } of this.#steps) {
      if (pull) link.turnTo(pull(turn).multiply(link.zero));
      else if (tether) link.turnTo(turn.multiplyQuaternions(tether.leader.turn, tether.turn));
      if (link === hips) {
        point.subVectors(leader, from.home).setY(leader.y - floor - from.height);
        point.multiplyScalar(to.stature / from.stature).add(to.home).y += to.height + lift;
        link.moveTo(point);
      } else if (tether) {
        link.moveTo(point.copy(tether.offset).applyQuaternion(tether.leader.turn).add(tether.leader.at));
      }
      link.place();
    }
  }

  /**
   * The lift that best keeps planted feet on the ground, since legs of other proportions fold by other amounts. It is
   * one height for a whole clip, so that the hips still rise and fall just as the source's do.
   */
  liftFor(playback: Playback, times: readonly number[], floor: number): number {
    const [from, to] = [this.#source.footing, this.#target.footing];
    // Where a foot bears weight only for a moment, the lift tends to none.
    let [sum, weights] = [0, 0.05 * times.length];
    for (const time of times) {
      playback.seek(time);
      this.follow(floor, 0);
      const gap = clearance(from, floor) / from.stature;
      const standing = (this.#source.figure.bones.hips.at.y - floor) / from.stature;
      const weight = (1 - MathUtils.smoothstep(gap, 0.03, 0.15)) * MathUtils.smoothstep(standing, 0.2, 0.45);
      sum += weight * (gap - clearance(to, to.home.y) / to.stature);
      weights += weight;
    }
    return to.stature * MathUtils.clamp(sum / weights, -MOST_LIFT, MOST_LIFT);
  }
}
