import type { Interruption } from '../../controller/controller.js';
import type { GraphLink } from '../../controller/graph.js';

/** The list that a transition was found in: Any State's, that of the state fading out, or the current state's. */
export type TransitionOrigin = 'any' | 'source' | 'destination';

/** The place of each list in the order that a fade's interruptions are tried. A list that is absent is not tried. */
const ORDER: Record<Interruption, Partial<Record<TransitionOrigin, number>>> = {
  none: { any: 0 },
  source: { any: 0, source: 1 },
  destination: { any: 0, destination: 1 },
  sourceThenDestination: { any: 0, source: 1, destination: 2 },
  destinationThenSource: { any: 0, destination: 1, source: 2 },
};

/** How long a fade takes, and what may interrupt it. */
export type FadeSettings = Pick<Fade, 'duration' | 'interruption' | 'ordered' | 'list' | 'rank'> & {
  readonly inertial?: boolean;
};

/** A layer's running fade, if `active`. */
export class Fade {
  active = false;
  elapsed = 0;
  duration = 0;
  /** From 0 to 1. It is 1 when no fade runs. */
  progress = 1;
  /** The current state's share of the pose. An inertial blend eases it at both ends, so that no speed jumps. */
  weight = 1;
  /** It starts from the pose of that instant, and its source does not play: it is inertial, or interrupted another. */
  frozen = false;
  /** The frozen pose's offset from the target's decays. Only the target gives events and root motion. */
  inertial = false;
  interruption: Interruption = 'none';
  ordered = false;
  /** The list that its transition came from, and at what `rank` there. `call` is a `crossFade`, which has no list. */
  list: 'any' | 'source' | 'call' = 'call';
  rank = 0;

  /** Starts it over. */
  begin({ duration, interruption, ordered, list, rank, inertial = false }: FadeSettings, frozen: boolean): void {
    this.active = true;
    this.frozen = frozen || inertial;
    this.inertial = inertial;
    this.elapsed = this.progress = this.weight = 0;
    this.duration = duration;
    this.interruption = interruption;
    this.ordered = ordered;
    this.list = list;
    this.rank = rank;
  }

  /** Call it after changing `elapsed`. */
  updateWeight(): void {
    const progress = Math.max(0, this.elapsed / this.duration);
    this.progress = progress;
    this.weight = this.inertial ? progress * progress * (3 - 2 * progress) : progress;
  }

  end(): void {
    this.active = this.inertial = false;
    this.progress = this.weight = 1;
  }

  /** Whether a transition may start now. */
  admits(link: GraphLink, origin: TransitionOrigin): boolean {
    if (!this.active) return origin !== 'source';
    const order = ORDER[this.interruption];
    const place = order[origin];
    if (place === undefined) return false;
    if (origin === this.list) {
      // Only an Any State transition may interrupt itself.
      if (link.rank === this.rank) return origin === 'any' && link.reenter;
      return !this.ordered || link.rank < this.rank;
    }
    const own = this.list === 'call' ? undefined : order[this.list];
    return !this.ordered || own === undefined || place < own;
  }
}
