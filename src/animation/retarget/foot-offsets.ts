import { MathUtils, Vector3 } from 'three';
import { runsOf } from '../clips/footfalls.js';

/** One foot at one moment, at the target's size. */
export interface FootSample {
  readonly ankle: Vector3;
  readonly toes: Vector3;
  /** Of its lower joint, over the height at which that stands. */
  readonly lift: number;
  /** From 0, where it bears on its heel, to 1 on its toes. */
  readonly onToes: number;
  /** From 1, where it is on the floor or skims it, to 0 in the air. */
  readonly low: number;
  /** From 1, where it is well below its hip, to 0 where it is level with that, as when the body lies down. */
  readonly underBody: number;
}

/** One foot through a clip, at even steps: as the source has it, and as the target first comes out. */
export interface FootPath {
  readonly source: readonly FootSample[];
  readonly target: readonly FootSample[];
  readonly down: readonly boolean[];
}

/** How far a foot moves in the step after a moment, by the joint that it bears on. */
export function stepOf(samples: readonly FootSample[], at: number): Vector3 {
  const [from, to] = [samples[at], samples[at + 1]];
  return to.ankle.clone().sub(from.ankle).lerp(to.toes.clone().sub(from.toes), to.onToes).setY(0);
}

/**
 * For each moment, what to add to the target's foot so that, while it is down, it is as high as the source's and moves
 * `pace` times as far. Each contact is left where it was on the whole, and between contacts the offsets are eased.
 */
export function offsetsOf({ source, target, down }: FootPath, pace: number, loops: boolean): Vector3[] {
  // A clip that does not loop gets a gap after its end, so that no contact runs on into its start.
  const flags = loops ? down.slice(0, -1) : [...down, false];
  const count = flags.length;
  const offsets = flags.map(() => new Vector3());
  /** How far the target has fallen short of the source, after each of some steps. */
  const strayOf = (start: number, steps: number, scale: number): Vector3[] => {
    const sums = [new Vector3()];
    for (let i = 0; i < steps; i++) {
      const at = (start + i) % count;
      const step =
        at + 1 < down.length ? stepOf(source, at).multiplyScalar(scale).sub(stepOf(target, at)) : new Vector3();
      sums.push(step.multiplyScalar(flags[at] ? 1 : (source[at]?.low ?? 0)).add(sums[i]));
    }
    return sums;
  };
  const contacts = runsOf(flags);
  for (const [start, length] of contacts) {
    const sums = strayOf(start, length === count ? length : length - 1, pace);
    // A foot that is down throughout a loop must end where it began.
    const unclosed = sums[count]?.clone() ?? new Vector3();
    for (const [i, sum] of sums.entries()) sum.addScaledVector(unclosed, -i / count);
    const mean = sums.reduce((total, sum) => total.addScaledVector(sum, 1 / sums.length), new Vector3());
    for (let i = 0; i < length; i++) {
      const at = (start + i) % count;
      offsets[at].subVectors(sums[i], mean).setY(source[at].lift - target[at].lift);
    }
  }
  for (const [start, length] of contacts.length > 0 ? runsOf(flags.map((flag) => !flag)) : []) {
    const [before, after] = [offsets.at(start - 1) as Vector3, offsets[(start + length) % count]];
    // While it skims the floor it goes the source's way too. It makes up what that leaves it short of its next contact.
    const sums = strayOf(start - 1 + count, length + 1, pace || 1);
    const isOpen = !loops && start + length >= count;
    const short = after
      .clone()
      .sub(before)
      .sub(sums[length + 1]);
    for (let i = 0; i < length; i++) {
      const share = isOpen ? Number(start + i >= count) : MathUtils.smoothstep(i + 1, 0, length + 1);
      offsets[(start + i) % count].addVectors(before, sums[i + 1]).addScaledVector(short, share);
    }
  }
  return down.map((_, at) => offsets[at % count].clone().multiplyScalar(source[at].underBody));
}
