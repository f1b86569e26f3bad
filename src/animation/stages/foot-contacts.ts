import type { Clip } from '../clips/clip.js';
import { footfallsOf } from '../clips/clip-footfalls.js';
import { type Footfalls, LONGEST_CONTACT } from '../clips/footfalls.js';
import type { Play, PlayReader } from '../playback/playing-layer.js';
import type { Legs } from '../skeleton/legs.js';
import type { Skeleton } from '../skeleton/skeleton.js';
import type { LayerStack } from './layers.js';

/** Says when the playing clips have each foot down. */
export class FootContacts implements PlayReader {
  /** From `measure`: the left foot's and the right's, as in `Footfalls.contacts`, and then the share that gait trees have. */
  readonly values = new Float64Array(3);
  /** By clip, as they come to be played. Null for one that leaves the legs alone. */
  private readonly footfalls: (Footfalls | null)[] = [];
  private readonly sums = new Float64Array(3);
  private weight = 0;
  /** The layers that can move the legs. */
  private readonly layers: LayerStack['layers'];

  constructor(
    private readonly stack: LayerStack,
    private readonly skeleton: Skeleton,
    private readonly legs: Legs,
  ) {
    const channels = stack.clipSet.channels.filter(({ bone }) => this.isLeg(bone));
    this.layers = stack.layers.filter(({ mask, additive }) => !additive && channels.some(({ index }) => mask[index]));
  }

  measure(): void {
    const { values, sums, layers } = this;
    values[0] = values[1] = LONGEST_CONTACT;
    values[2] = 0;
    for (let i = 0; i < layers.length; i++) {
      const { playing } = layers[i];
      sums[0] = sums[1] = sums[2] = this.weight = 0;
      playing.eachPlay(this);
      const { fade } = playing.clock;
      // A frozen pose knows nothing of its feet, so the clips that fade in over it have its say too.
      const total = fade.active && fade.frozen ? this.weight : Math.max(1, this.weight);
      for (let j = 0; j < values.length && this.weight > 0; j++) {
        values[j] += ((sums[j] - values[j] * this.weight) / total) * playing.weight;
      }
    }
  }

  read({ take, part, time, weight }: Play): void {
    if (this.footfalls[take.index] === undefined) this.learn(this.stack.clipSet.clips[take.index]);
    const footfalls = this.footfalls[take.index];
    if (!footfalls) return;
    const count = footfalls.contacts[0].length;
    // Each sample stands for the middle of its step.
    const place = Math.max(0, Math.min((time / take.duration) * count - 0.5 || 0, count - 1));
    const step = Math.floor(place);
    this.weight += weight * part.contactWeight;
    if (part.parent?.motion.tree?.type === 'gait') this.sums[2] += weight * part.contactWeight;
    for (let side = 0; side < 2; side++) {
      const times = footfalls.contacts[side];
      const seconds = times[step] + (times[Math.min(step + 1, count - 1)] - times[step]) * (place - step);
      this.sums[side] += (seconds + part.contactMargin) * weight * part.contactWeight;
    }
  }

  private learn(clip: Clip): void {
    const movesLegs = clip.tracks.some(({ channel }) => this.isLeg(channel.bone));
    this.footfalls[clip.index] = movesLegs ? footfallsOf(clip, this.skeleton, this.legs) : null;
  }

  private isLeg(bone: number): boolean {
    return this.legs.sides.some(({ hip, knee, ankle }) => bone === hip || bone === knee || bone === ankle);
  }
}
