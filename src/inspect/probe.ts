import type {
  AnyEventObject,
  AnyMachineSnapshot,
  AnyStateMachine,
  AnyStateNode,
  AnyTransitionDefinition,
} from 'xstate';
import type { AnimatorLayerHandle, LayerView } from '../animation/playback/layer-view-types.js';
import type { FrameEngine } from '../runtime/engine/engine.js';
import { FramechartError, quote } from '../runtime/errors.js';
import { timeSince } from '../runtime/time/clock.js';
import { moveSnapshot } from '../runtime/xstate/internals.js';
import { Recorder } from './probe-recorder.js';
import type { Note, Probe, Refusal, TimerView, Verdict } from './probe-types.js';

/** A Runner, FSM, StateMachine, Crowd member or Animator. */
export type Inspectable =
  | { FSMRun(deltaTime?: number): void; getSnapshot(): unknown }
  | { update(deltaTime: number): void; crossFade(...args: never[]): void };

const LAYERS = Symbol.for('framechart.layers');

class EngineProbe implements Probe {
  readonly layer: LayerView | undefined;
  private readonly engine: FrameEngine;
  private readonly layerName: string | undefined;

  constructor(engine: object, handle?: AnimatorLayerHandle) {
    this.engine = engine as FrameEngine;
    this.layer = handle?.view;
    this.layerName = handle?.name;
  }

  get name(): string {
    return this.layerName ?? this.machine.id;
  }

  get machine(): AnyStateMachine {
    return this.engine.settled().chart.machine;
  }

  get frame(): number {
    return this.engine.frameCount();
  }

  get snapshot(): AnyMachineSnapshot {
    return moveSnapshot(this.engine.getSnapshot(), this.machine);
  }

  get active(): readonly AnyStateNode[] {
    const { active } = this.engine.settled();
    // A StateMachine has no current state until its first SetState.
    return this.engine.curState === null ? active.slice(0, 1) : active;
  }

  get timers(): TimerView[] {
    const { times, at } = this.engine;
    const views: TimerView[] = [];
    for (let timer = this.engine.timers; timer; timer = timer.next) {
      const { event, duration, source } = timer.alarm;
      const remaining = Math.max(0, timer.coarse - times[at] + (timer.fine - times[at + 1]));
      if (!source) views.push({ eventType: event.type, duration, remaining });
    }
    return views;
  }

  get refusal(): Refusal | undefined {
    return this.recorder?.refusal;
  }

  private get recorder(): Recorder | undefined {
    return this.engine.audience?.watcher as Recorder | undefined;
  }

  timeIn(state: AnyStateNode): number {
    const { chart, active } = this.engine.settled();
    return active.includes(state) ? timeSince(this.engine.times, this.engine.at, chart.slotOf(state)) : 0;
  }

  verdict(transition: AnyTransitionDefinition): Verdict | undefined {
    return this.recorder?.verdicts.get(transition);
  }

  request(state: AnyStateNode): void {
    if (this.layer) {
      this.layer.request(state);
      return;
    }
    const { ids } = this.engine as { ids?: Map<string, unknown> };
    if (state.parent) this.engine.nextState = ids ? ids.get(state.key) : this.nameFor(state);
  }

  send(event: AnyEventObject): void {
    this.engine.send(event);
  }

  watch(listener: (note: Note) => void): () => void {
    const recorder = this.recorder ?? new Recorder(this.engine);
    const audience = this.engine.gather();
    const own = (note: Note): void => listener(note);
    audience.watcher = recorder;
    recorder.listeners.add(own);
    return () => {
      if (recorder.listeners.delete(own) && recorder.listeners.size === 0) audience.watcher = undefined;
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
  return typeof target === 'object' && target !== null && (LAYERS in target || 'settled' in target);
}

/** A probe for each chart that a target runs: one, or one for each of an animator's layers. */
export function probesOf(target: Inspectable): Probe[] {
  if (!isInspectable(target)) {
    throw new FramechartError(
      'BAD_ARGUMENT',
      `Cannot inspect ${quote(target)}. Pass a Runner, FSM, StateMachine, Crowd member or Animator; ` +
        'the hand-rolled classes have no chart.',
    );
  }
  if (!(LAYERS in target)) return [new EngineProbe(target)];
  const layers = (target[LAYERS] as () => AnimatorLayerHandle[]).call(target);
  return layers.map((handle) => new EngineProbe(handle.runner, handle));
}
