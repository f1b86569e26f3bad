import type { Tape } from './session.js';

/** A tape, and the step at which it was left. */
export interface Take {
  readonly tape: Tape;
  readonly step: number;
}

const MAX_TAKES = 20;

/** The takes that others have replaced, and those that have been undone. The nearest of each is last. */
export class Takes {
  readonly earlier: Take[] = [];
  readonly later: Take[] = [];

  /** Keeps a take that a new one is about to replace. */
  keep({ tape, step }: Take): void {
    if (this.earlier.push({ tape, step }) > MAX_TAKES) this.earlier.shift();
    this.later.length = 0;
  }

  /** Gives the nearest take in a direction, if there is one, in exchange for the present one. */
  exchange({ tape, step }: Take, direction: 'earlier' | 'later'): Take | undefined {
    const take = this[direction].pop();
    if (take) this[direction === 'earlier' ? 'later' : 'earlier'].push({ tape, step });
    return take;
  }
}
