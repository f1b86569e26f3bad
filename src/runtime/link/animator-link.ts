import { type Chart, familyOf } from '../chart/chart.js';
import type { Call } from '../engine/call.js';
import { drain, fireTimers } from '../engine/event-queue.js';
import type { Host } from '../engine/host.js';
import { FramechartError, MAX_TRANSITIONS, transitionCycle } from '../errors.js';
import { coarsePart, SAME_INSTANT } from '../time/seconds.js';
import type { AnimatorAdapter } from './animator-adapter.js';
import { checkCue, cuesOf } from './cues.js';
import { CLIP_END, StateClips } from './state-clips.js';

/** The stops for clip events in one frame. Any more are heard at its end. */
const MAX_STOPS = 100_000;

/** The time at which the running frame ends. */
class FrameEnd {
  coarse = 0;
  fine = 0;
}

/** Runs a machine's animator in the machine's frames. The animator makes it, so a game that has none does not download it. */
export class AnimatorLink {
  /** What the machine plays, and then what each of its children does. */
  private machines: readonly StateClips[] = [];
  private isInFrame = false;
  private readonly end = new FrameEnd();

  constructor(
    private readonly engine: Host,
    readonly adapter: AnimatorAdapter,
  ) {}

  /** Refuses a chart that names something which the animator lacks, itself or in a child machine. */
  check(chart: Chart): void {
    for (const each of familyOf(chart)) {
      for (const [node, cue] of cuesOf(each)) checkCue(cue, this.adapter, each.where(node));
    }
  }

  /** Lets the machine, or a child of it, play on the animator. */
  addMachine(machine: Host, prefix: string): StateClips {
    const clips = new StateClips(machine, this.adapter, this.engine.clock, prefix);
    this.machines = [...this.machines, clips];
    return clips;
  }

  removeMachine(clips: StateClips): void {
    clips.endAll();
    this.machines = this.machines.filter((each) => each !== clips);
  }

  /** Takes the animator over, from any other chart. */
  claim(): void {
    this.adapter.setDriver(this);
  }

  release(): void {
    if (this.adapter.driver === this) this.adapter.setDriver(undefined);
  }

  /** Lets a frame with no timer in it go by, if the animator has nothing to do either. The caller moves the clock. */
  skipFrame(call: Call): boolean {
    this.isInFrame = this.adapter.driver === this && this.adapter.skip(call.event);
    return this.isInFrame;
  }

  /** Ends a frame if it was skipped, and nothing has called the animator since. Any other needs `finishFrame`. */
  endSkippedFrame(): boolean {
    if (!this.adapter.endSkip()) return false;
    this.isInFrame = false;
    return true;
  }

  /** The frame's Time. */
  advance(call: Call): void {
    const { clock } = this.engine;
    if (clock.isQuietFor(call.event) && this.skipFrame(call)) clock.advance(call.event);
    else this.advanceInSteps(call);
  }

  /** Moves the clock and the animator together, from one timer or clip event to the next. */
  private advanceInSteps(call: Call): void {
    const { engine, adapter, end } = this;
    const { clock } = engine;
    const { deltaTime } = call.event;
    end.coarse = clock.coarse + coarsePart(deltaTime);
    end.fine = clock.fine + (deltaTime - coarsePart(deltaTime));
    const isDriving = this.beginFrame(call);
    for (let elapsed = 0, stops = 0, isLast = false; !isLast; stops++) {
      // `adapter.deltaTime` becomes the seconds to the next stop: a clip event, a timer or the frame's end.
      if (isDriving) {
        adapter.lookAhead();
        this.updateEndTimers();
      }
      if (!isDriving || !engine.running || stops >= MAX_STOPS) adapter.deltaTime = Infinity;
      const timer = clock.timers;
      const isTimerFirst = timer !== undefined && clock.until(timer).seconds <= adapter.deltaTime;
      if (isTimerFirst) adapter.deltaTime = Math.max(0, clock.until(timer).seconds);
      isLast = deltaTime - elapsed - adapter.deltaTime <= SAME_INSTANT;
      if (isLast) adapter.deltaTime = deltaTime - elapsed;

      if (isDriving) adapter.advance();
      elapsed += adapter.deltaTime;
      if (isLast) clock.follow(end);
      else if (isTimerFirst) clock.follow(timer);
      else clock.advance(adapter);

      // Events that start each other's clips make a cycle in which no time passes.
      if (stops === MAX_TRANSITIONS && elapsed < SAME_INSTANT) {
        call.fail(
          transitionCycle(
            engine.where(),
            this.machines.flatMap((clips) => Object.keys(clips.save())),
          ),
        );
        stops = MAX_STOPS;
      }
      if (isDriving && adapter.heard.length > 0) this.sendClipEvents(call);
      if (clock.timers !== undefined && clock.until(clock.timers).seconds <= SAME_INSTANT) fireTimers(call, engine, 0);
    }
  }

  /** Ends the frame with the pose. A machine that has finished has had no Time, but its animator plays on. */
  finishFrame(call: Call): void {
    if (!this.isInFrame && this.adapter.driver === this) this.advance(call);
    if (!this.isInFrame || this.endSkippedFrame()) return;
    this.isInFrame = false;
    try {
      this.adapter.endFrame();
    } catch (error) {
      call.fail(error);
    }
    if (call.queue !== undefined) drain(call, this.engine);
    // The frames that follow may be skipped, so they would not notice a speed that has changed in this one.
    this.updateEndTimers();
    this.adapter.checkIdle();
  }

  private updateEndTimers(): void {
    for (let i = 0; i < this.machines.length; i++) this.machines[i].updateEndTimers();
  }

  /** Begins the animator's frame, and says whether it is this machine's to run. */
  private beginFrame(call: Call): boolean {
    const { adapter } = this;
    this.isInFrame = adapter.driver === this;
    if (this.isInFrame) adapter.beginFrame(call.event);
    else {
      const problem = 'another machine has taken its animator. Stop this one, or give each its own.';
      call.fail(new FramechartError('BAD_ARGUMENT', `${this.engine.where()}: ${problem}`));
    }
    return this.isInFrame;
  }

  private sendClipEvents(call: Call): void {
    const { heard } = this.adapter;
    // One at a time: an event that ends a clip takes that clip's other events off the list.
    for (let next = heard.shift(); next; next = heard.shift()) {
      const event = {
        type: `clip.${next.name}`,
        state: next.cue ?? null,
        argument: next.argument,
        weight: next.weight,
      };
      // `clip.end` is the end of a clip and nothing else, so only the animator's listeners hear an event of that name.
      if (event.type === CLIP_END) continue;
      for (const { machine } of this.machines) {
        if (machine.running) machine.send(event);
        drain(call, this.engine);
      }
    }
  }
}
