import type { AnyEventObject, AnyMachineSnapshot, AnyStateMachine, AnyTransitionDefinition } from 'xstate';
import { type Replay, runEffects, spawn } from '../chart/effects.js';
import type { Configuration } from '../chart/place.js';
import type { Place, Step, StepCache } from '../chart/step-cache.js';
import { type Call, calls } from '../engine/call.js';
import { FrameEngine } from '../engine/engine.js';
import type { Loaded } from '../saves/load.js';
import { moveSnapshot } from '../xstate/internals.js';
import type { Roster } from './roster.js';

/** A transition that is chosen alone when its guard passes, and the step that it last made. */
export interface Exit {
  readonly chosen: AnyTransitionDefinition[];
  from: Place | undefined;
  step: Step | undefined;
}

/** A machine with no actor. It replays the microsteps that XState has computed for its crowd. */
export class Member extends FrameEngine {
  readonly roster: Roster;
  private place: Place;

  constructor(roster: Roster, index: number) {
    super(roster.times, index * roster.stride);
    this.roster = roster;
    this.place = (roster.steps as StepCache).initial.to;
  }

  /** The XState machine that this runs. */
  get machine(): AnyStateMachine {
    return this.configuration.chart.machine;
  }

  /** Its seat in the roster, or -1 once it has left. Like the next two, it is derived to keep a member small. */
  get index(): number {
    return this.times === this.roster.times ? (this.at / this.roster.stride) | 0 : -1;
  }

  get configuration(): Configuration {
    return this.place.configuration;
  }

  get switchFirst(): boolean {
    return this.roster.switchFirst;
  }

  /** Makes the context and enters the initial states. */
  start(input: object): void {
    const { chart, steps } = this.roster;
    this.begin((call) => {
      const made = chart.machine.config.context;
      const context = typeof made === 'function' ? { ...made({ input, spawn }) } : (made ?? {});
      const args = { context, event: { type: 'xstate.init', input } };
      const held: (() => void)[] = [];
      this.settle({ member: this, call, args, raised: undefined, held }, steps?.initial);
      for (const action of held) {
        try {
          action();
        } catch (error) {
          call.fail(error);
        }
      }
    });
  }

  current(): AnyMachineSnapshot {
    const { snapshot, isDone } = this.place;
    const status = this.running || isDone ? snapshot.status : 'stopped';
    return moveSnapshot({ ...snapshot, status, context: this.data } as AnyMachineSnapshot, this.machine);
  }

  macrostep(call: Call, event: AnyEventObject, chosen?: AnyTransitionDefinition[]): void {
    const args = { context: this.data, event };
    const replay: Replay = { member: this, call, args, raised: undefined, held: undefined };
    this.settle(replay, this.stepFor(this.place, chosen ?? this.enabled(replay, this.place)));
  }

  /**
   * Takes the one transition that the generated loop has chosen, with none of a whole frame's bookkeeping, and
   * returns the loop case that it leads to. For a step that is not simple it does nothing, and returns -1.
   */
  takeSimpleStep(call: Call, exit: Exit): number {
    if (exit.from !== this.place) {
      exit.from = this.place;
      exit.step = this.stepFor(this.place, exit.chosen);
    }
    const { effects, isSimple, to } = exit.step as Step;
    if (!isSimple) return -1;
    const event = { type: call.event.type, deltaTime: call.event.deltaTime, timeInState: call.event.timeInState };
    call.transitions = 0;
    runEffects(effects, {
      member: this,
      call,
      args: { context: this.data, event },
      raised: undefined,
      held: undefined,
    });
    this.place = to;
    if (this.audience) this.tell(call, event, true);
    return to.loopCase;
  }

  load(_call: Call, { snapshot }: Loaded): void {
    this.arrive((this.roster.steps as StepCache).placeOf(snapshot), snapshot.context);
  }

  frameCount(): number {
    return this.roster.frames;
  }

  override ownCall(): Call | undefined {
    let call: Call | undefined = calls.top;
    while (call && call.subject !== this && !(call.subject === this.roster && call.index === this.index)) {
      call = call.outer;
    }
    return call;
  }

  override touch(): void {
    if (this.index >= 0) this.roster.cases[this.index] = 0;
  }

  override release(): void {
    this.touch();
  }

  /** Tells the roster whether the generated loop may run this member's next frame. */
  rest(): void {
    const { index } = this;
    const isQuiet = this.running && this.wanted === 0 && !this.audience?.watcher;
    if (index >= 0) this.roster.cases[index] = isQuiet ? this.place.loopCase : 0;
  }

  private enabled({ call, args }: Replay, place: Place): AnyTransitionDefinition[] | undefined {
    const chosen = this.select(call, place.configuration.questions(args.event.type, false), -1, args);
    return chosen && this.admit(call) ? chosen : undefined;
  }

  private stepFor(place: Place, chosen: AnyTransitionDefinition[] | undefined): Step | undefined {
    return chosen && this.roster.steps?.step(place, chosen);
  }

  /** Replays a microstep, then those of `always` transitions and raised events, in the order of XState's macrostep. */
  private settle(replay: Replay, first: Step | undefined): void {
    const { call } = replay;
    let { place } = this;
    let step = first;
    let wasAlways = false;
    for (;;) {
      const { context } = replay.args;
      if (step) {
        runEffects(step.effects, replay);
        place = step.to;
      }
      if (place.isDone) break;
      const { always } = place.configuration;
      const mayDiffer: boolean = !wasAlways || step?.moved || context !== replay.args.context;
      let chosen: AnyTransitionDefinition[] | undefined =
        mayDiffer && always.length > 0 ? this.select(call, always, -1, replay.args) : undefined;
      wasAlways = chosen !== undefined;
      if (!chosen) {
        const event = replay.raised?.shift();
        if (!event) break;
        replay.args = { context: replay.args.context, event };
        chosen = this.enabled(replay, place);
      }
      step = this.stepFor(place, chosen);
    }
    this.arrive(place, replay.args.context);
  }

  private arrive(place: Place, context: Member['data']): void {
    this.place = place;
    if (place.isDone) this.running = false;
    if (context !== this.data && this.index >= 0) this.roster.contexts[this.index] = context;
    this.data = context;
    this.rest();
  }
}
