import type {
  AnyEventObject,
  AnyMachineSnapshot,
  AnyStateMachine,
  AnyStateNode,
  AnyTransitionDefinition,
} from 'xstate';
import type { LayerHandle } from '../animation/playback/layer-view.js';
import type { StateMachineEngine } from '../classic/state-machine/engine.js';
import { ENGINE } from '../runtime/engine/call.js';
import type { Engine } from '../runtime/engine/engine.js';
import { FramechartError, quote } from '../runtime/errors.js';
import { snapshotWith } from '../runtime/xstate/internals.js';
import { type LayerView, viewOf } from './layer-view.js';
import { transitionTraits } from './nested.js';
import { frameOf, Recorder } from './probe-recorder.js';
import type { Note, Probe, Refusal, TimerView, Verdict } from './probe-types.js';

/** A Runner, FSM, StateMachine, Crowd member or Animator. */
export type Inspectable =
  | { FSMRun(deltaTime?: number): void; getSnapshot(): unknown }
  | { update(deltaTime: number): void; crossFade(...args: never[]): void };

const LAYERS = Symbol.for('framechart.layers');

const engineOf = (runner: object): Engine => (runner as { [ENGINE]: Engine })[ENGINE];
const layersOf = (target: object): LayerHandle[] => (target as { [LAYERS](): LayerHandle[] })[LAYERS]();

class EngineProbe implements Probe {
  readonly layer: LayerView | undefined;
  private readonly engine: Engine;
  private readonly layerName: string | undefined;

  constructor(
    private readonly target: object,
    private readonly clock: (() => number) | undefined,
    handle?: LayerHandle,
  ) {
    this.engine = engineOf(handle?.runner ?? target);
    this.layer = handle && viewOf(handle);
    this.layerName = handle?.playing.layer.definition.name;
  }

  get name(): string {
    return this.layerName ?? this.engine.logic().id;
  }

  get machine(): AnyStateMachine {
    return this.engine.view().chart.machine;
  }

  get frame(): number {
    return frameOf(this.engine, this.clock);
  }

  get isCurrent(): boolean {
    return !this.layer || layersOf(this.target).some(({ runner }) => engineOf(runner) === this.engine);
  }

  get snapshot(): AnyMachineSnapshot {
    return snapshotWith(this.engine.snapshot(), { machine: this.machine });
  }

  get active(): readonly AnyStateNode[] {
    return this.engine.view().active;
  }

  get timers(): TimerView[] {
    const { clock } = this.engine;
    const views: TimerView[] = [];
    this.engine.syncClock();
    for (let timer = clock.timers; timer; timer = timer.next) {
      const { event, duration, source, callback } = timer.delayed;
      const remaining = Math.max(0, clock.until(timer).seconds);
      const state = event.type === 'clip.end' ? event.state : undefined;
      if (!source && !callback) views.push({ eventType: event.type, state, duration, remaining });
    }
    return views;
  }

  get refusal(): Refusal | undefined {
    return this.recorder?.refusal;
  }

  get refusals(): readonly Refusal[] {
    return this.recorder?.refusals ?? [];
  }

  get buffered(): Probe['buffered'] {
    const waiting = this.recorder?.waiting;
    const buffered = this.engine.extras?.buffered;
    return buffered && waiting && buffered.request === waiting.asked
      ? { ...waiting.refusal, remaining: buffered.seconds }
      : undefined;
  }

  private get recorder(): Recorder | undefined {
    return this.engine.extras?.watcher as Recorder | undefined;
  }

  timeIn(state: AnyStateNode): number {
    const { chart, active } = this.engine.view();
    return active.includes(state) ? this.engine.timeIn(chart.factsOf(state).slot) : 0;
  }

  verdict(transition: AnyTransitionDefinition): Verdict | undefined {
    return this.recorder?.verdicts.get(transition);
  }

  waitReason(transition: AnyTransitionDefinition): string | undefined {
    return transitionTraits(transition).level === undefined
      ? undefined
      : (this.engine as StateMachineEngine).waitReason(transition);
  }

  request(state: AnyStateNode): void {
    if (this.layer) {
      this.layer.request(state);
      return;
    }
    const { engine } = this;
    if ('requestNode' in engine) (engine as StateMachineEngine).requestNode(state);
    else if (state.parent) engine.setRequest(this.nameFor(state));
  }

  send(event: AnyEventObject): void {
    this.engine.send(event);
  }

  watch(listener: (note: Note) => void): () => void {
    const recorder = this.recorder ?? new Recorder(this.engine);
    const extras = this.engine.needExtras();
    const own = (note: Note): void => listener(note);
    extras.watcher = recorder;
    this.engine.markDirty();
    recorder.listeners.add(own);
    if (this.clock) recorder.clock = this.clock;
    return () => {
      if (recorder.clock === this.clock) recorder.clock = undefined;
      if (recorder.listeners.delete(own) && recorder.listeners.size === 0) extras.watcher = undefined;
    };
  }

  /** The name of a `next.<name>` that leads from the active states to this one, or else its key. */
  private nameFor(state: AnyStateNode): string {
    const names = this.active
      .flatMap((node) => [...node.transitions])
      .filter(([type, all]) => /^next\.(?!\*$)/.test(type) && all.some(({ target }) => target?.includes(state)))
      .map(([type]) => type.slice('next.'.length));
    return names.includes(state.key) ? state.key : (names.at(-1) ?? state.key);
  }
}

/** Whether `probesOf` takes a value. */
export function isInspectable(target: unknown): target is Inspectable {
  return typeof target === 'object' && target !== null && (LAYERS in target || !!Object(target)[ENGINE]?.view);
}

/** A probe for each chart that a target runs: one, or one for each of an animator's layers. `clock` numbers the frames. */
export function probesOf(target: Inspectable, clock?: () => number): Probe[] {
  if (!isInspectable(target)) {
    throw new FramechartError(
      'BAD_ARGUMENT',
      `Cannot inspect ${quote(target)}. Pass a Runner, FSM, StateMachine, Crowd member or Animator; ` +
        'the hand-rolled classes have no chart.',
    );
  }
  if (!(LAYERS in target)) return [new EngineProbe(target, clock)];
  return layersOf(target).map((handle) => new EngineProbe(target, clock, handle));
}
