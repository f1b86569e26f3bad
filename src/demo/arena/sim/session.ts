import { type Checkpoint, fingerprint, restoreCheckpoint, takeCheckpoint } from './checkpoint.js';
import { type Controls, STEP } from './controls.js';
import { Fight } from './fight.js';
import { CHECK_EVERY, MAX_STEPS, type Recording, RecordingError } from './recording.js';
import type { FighterRig, Kind } from './rig.js';

/** A seek restores a checkpoint before its step, and plays on from there. */
const CHECKPOINT_EVERY = 120;
/** A seek forward plays the steps on its way, so that a panel sees them: up to five minutes, which takes a second. */
const MAX_PLAYED_THROUGH = 18_000;

/** A fight's past, in the form that is quick to seek in. */
export interface Tape {
  readonly seed: number;
  /** One for each step. Equal neighbours are the same object. */
  readonly controls: Controls[];
  /** By step. */
  readonly requests: Map<number, [chart: number, state: string][]>;
  /** By step, the fight as it began after a change that no input explains. A recording cannot hold these. */
  readonly edits: Map<number, Checkpoint>;
  readonly checks: number[];
  readonly checkpoints: Checkpoint[];
}

/** Steps as minutes and seconds. */
export function clockTime(steps: number): string {
  const seconds = Math.floor(steps * STEP + 1e-9);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

/** A fight that remembers its past: it can be rewound, played on from any step, written out and replayed. */
export class Session {
  readonly fight: Fight;
  /** The number of steps played. */
  step = 0;
  /** The number of the step that is being played or, between two, of the last one. */
  frame = 0;
  tape: Tape;
  private edited = false;

  constructor(seed: number, rig?: (kind: Kind) => FighterRig) {
    this.fight = new Fight(seed, rig);
    this.tape = {
      seed,
      controls: [],
      requests: new Map(),
      edits: new Map(),
      checks: [],
      checkpoints: [takeCheckpoint(this.fight)],
    };
  }

  /** The number of steps on the tape. It is more than `step` after a rewind. */
  get length(): number {
    return this.tape.controls.length;
  }

  /** Plays a new step, in place of any that followed. After `MAX_STEPS` the fight starts over, on an empty tape. */
  play(controls: Controls): void {
    if (this.step === MAX_STEPS) this.seek(0);
    if (this.step < this.length) this.cut();
    const { tape, fight } = this;
    if (this.edited) tape.edits.set(this.step, takeCheckpoint(fight));
    this.edited = false;
    const last = tape.controls.at(-1);
    const { x, y, buttons } = controls;
    tape.controls.push(last?.x === x && last.y === y && last.buttons === buttons ? last : { x, y, buttons });
    // The fight handles its own requests in the step that makes them, so one that waits here came from the panel.
    for (let index = 0; index < fight.charts.length; index++) {
      const state = fight.charts[index].nextState;
      if (state) tape.requests.set(this.step, [...(tape.requests.get(this.step) ?? []), [index, state]]);
    }
    this.advance(controls);
    if (this.step % CHECK_EVERY === 0) tape.checks.push(fingerprint(fight));
    if (this.step % CHECKPOINT_EVERY === 0) tape.checkpoints.push(takeCheckpoint(fight));
  }

  /** Plays the tape's next step. Returns false at its end. */
  replay(): boolean {
    if (this.step === this.length) return false;
    const edit = this.tape.edits.get(this.step);
    if (edit) restoreCheckpoint(this.fight, edit);
    for (const chart of this.fight.charts) if (chart.nextState) chart.nextState = 0;
    ask(this.fight, this.tape.requests.get(this.step));
    this.advance(this.tape.controls[this.step]);
    return true;
  }

  /** Takes the fight as it now stands, after an inspector or the console has changed it, in place of any that followed. */
  adopt(): void {
    this.cut();
    this.edited = true;
  }

  /** Goes to any step of the tape, with no cues on the way. */
  seek(step: number): void {
    const { fight } = this;
    const target = Math.max(0, Math.min(Math.round(step), this.length));
    const from = Math.max(Math.min(this.step, target), target - MAX_PLAYED_THROUGH);
    const index = Math.floor(from / CHECKPOINT_EVERY);
    this.step = this.frame = index * CHECKPOINT_EVERY;
    this.edited = false;
    restoreCheckpoint(fight, this.tape.checkpoints[index]);
    const { onCue } = fight;
    fight.onCue = undefined;
    while (this.step < target) this.replay();
    fight.onCue = onCue;
  }

  /** Swaps in another session's tape, and goes to its start. */
  load(tape: Tape): void {
    this.tape = tape;
    this.seek(0);
  }

  /** The whole tape, as plain JSON. */
  record(): Recording {
    const { seed, controls, requests, checks } = this.tape;
    const inputs: [number, number, number, number][] = [];
    for (const [step, now] of controls.entries()) {
      if (now === controls[step - 1]) inputs[inputs.length - 1][0]++;
      else inputs.push([1, now.x, now.y, now.buttons]);
    }
    return {
      format: 'framechart-arena',
      version: 1,
      seed,
      inputs,
      requests: [...requests].flatMap(([step, list]) => list.map(([chart, state]) => [step, chart, state] as const)),
      checks: [...checks],
    };
  }

  /** Goes on with a copy of the tape that lacks the steps still to come. The old tape stays whole. */
  cut(): void {
    const { tape, step } = this;
    this.tape = {
      seed: tape.seed,
      controls: tape.controls.slice(0, step),
      requests: new Map([...tape.requests].filter(([at]) => at < step)),
      edits: new Map([...tape.edits].filter(([at]) => at < step)),
      checks: tape.checks.slice(0, Math.floor(step / CHECK_EVERY)),
      checkpoints: tape.checkpoints.slice(0, Math.floor(step / CHECKPOINT_EVERY) + 1),
    };
  }

  private advance(controls: Controls): void {
    this.frame = this.step + 1;
    this.fight.step(controls);
    this.step++;
  }
}

function ask(fight: Fight, requests: readonly (readonly [number, string])[] | undefined): void {
  if (requests) for (const [chart, state] of requests) fight.charts[chart].nextState = state;
}

/**
 * Plays a recording through in a fight of its own, and returns the tape. It throws a `RecordingError` if the fight does
 * not come out as recorded. It yields the part done after each second of game time, so that a page can breathe.
 */
export function* verify(recording: Recording): Generator<number, Tape> {
  const session = new Session(recording.seed);
  const { fight, tape } = session;
  try {
    const requests = new Map<number, [number, string][]>();
    for (const [index, [step, chart, state]] of recording.requests.entries()) {
      if (!hasState(fight.charts[chart]?.machine.root, state)) {
        throw new RecordingError(`requests[${index}]: chart ${chart} has no state ${JSON.stringify(state)}.`);
      }
      requests.set(step, [...(requests.get(step) ?? []).filter(([other]) => other !== chart), [chart, state]]);
    }
    for (const [count, x, y, buttons] of recording.inputs) {
      for (let left = count; left > 0; left--) {
        ask(fight, requests.get(session.step));
        session.play({ x, y, buttons });
        if (session.step % CHECK_EVERY !== 0) continue;
        const done = tape.checks.length;
        if (tape.checks[done - 1] !== recording.checks[done - 1]) {
          throw new RecordingError(
            `By ${clockTime(session.step)} its inputs no longer give the fight that was recorded.`,
          );
        }
        yield done / recording.checks.length;
      }
    }
    return tape;
  } finally {
    fight.dispose();
  }
}

interface Node {
  readonly states: Record<string, Node>;
}

function hasState(node: Node | undefined, key: string): boolean {
  return Object.entries(node?.states ?? {}).some(([name, child]) => name === key || hasState(child, key));
}
