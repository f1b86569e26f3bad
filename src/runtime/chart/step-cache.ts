import type { AnyEventObject, AnyMachineSnapshot, AnyTransitionDefinition } from 'xstate';
import { copyMachine, type MachineCopy } from '../machine-copy.js';
import { chooseTransitions, inertScope, marker, moveSnapshot } from '../xstate/internals.js';
import { type Chart, treeOf } from './chart.js';
import { type Effect, effectOf, raising } from './effects.js';
import type { Configuration } from './place.js';

/** Steps, found by their transitions one after another. */
interface Branch {
  step?: Step;
  next?: Map<AnyTransitionDefinition, Branch>;
}

/** Everything but context that decides what a transition does: the active states and the history. */
export interface Place extends Branch {
  readonly configuration: Configuration;
  /** A snapshot of the tracing machine. */
  readonly snapshot: AnyMachineSnapshot;
  /** Its case in the crowd's generated loop, or 0. */
  readonly loopCase: number;
  /** The machine has reached its top-level final state. */
  readonly isDone: boolean;
  /** `snapshot` on the machine that actors run. */
  onActor?: AnyMachineSnapshot;
}

/** One microstep, as XState took it. */
export interface Step {
  readonly effects: readonly Effect[];
  readonly to: Place;
  /** XState made a new snapshot, so it would ask the `always` guards again. */
  readonly moved: boolean;
  /** It is the whole macrostep, and leaves the context as it was. */
  readonly isSimple: boolean;
}

/** History multiplies a chart's places. Past this many steps and places, the cache starts afresh. */
export const MAX_CACHED = 5000;

/**
 * Has XState take each distinct microstep once, on a copy of the machine whose actions only write down that they
 * were reached, and keeps the result. No rule of statecharts is written here.
 */
export class StepCache {
  readonly initial: Step;
  /** Steps and places held. */
  size = 0;
  private readonly chart: Chart;
  private readonly caseOf: (configuration: Configuration) => number;
  private readonly tracer: MachineCopy;
  private readonly places = new Map<string, Place>();
  private readonly filled = new Set<Place>();
  private effects: Effect[] = [];
  private needsFullStep = false;
  private chosen: AnyTransitionDefinition[] | undefined;

  constructor(chart: Chart, caseOf: (configuration: Configuration) => number) {
    this.chart = chart;
    this.caseOf = caseOf;
    // XState queues `done.state` events between actions, and their place in the order must be kept.
    const noteRaised = (event: AnyEventObject): void => {
      this.needsFullStep = true;
      this.effects.push((replay) => raising(replay, event));
    };
    const noting = (effect: Effect) => (raised: AnyEventObject[]) => {
      this.needsFullStep ||= !!effect.needsFullStep;
      raised.splice(0).forEach(noteRaised);
      this.effects.push(effect);
    };
    this.tracer = copyMachine(chart.machine, {
      action: (reference) => marker(noting(effectOf(chart, reference))),
      guard: () => undefined,
      taking: (transition) => noting(({ member, call }) => member.took(call, transition)),
      entering(node) {
        const slot = chart.slotOf(node);
        return noting(({ member }) => member.entered(node, slot));
      },
    });
    const { machine } = this.tracer;
    machine.config = { ...machine.config, context: {} };
    for (const node of treeOf(machine.root)) node.always = undefined;
    chooseTransitions(machine, (event) => {
      const { chosen } = this;
      this.chosen = undefined;
      if (!chosen) noteRaised(event);
      return chosen ?? [];
    });
    this.initial = this.stepTo(machine.getInitialSnapshot(inertScope), undefined);
  }

  /** The step that these transitions make from a place. */
  step(place: Place, transitions: AnyTransitionDefinition[]): Step {
    let branch: Branch | undefined = place;
    for (let index = 0; branch && index < transitions.length; index++) branch = branch.next?.get(transitions[index]);
    return branch?.step ?? this.trace(place, transitions);
  }

  /** The place that a snapshot of the chart is in. */
  placeOf(snapshot: AnyMachineSnapshot): Place {
    const configuration = this.chart.configurationOf(snapshot);
    const history = Object.entries(snapshot.historyValue).map(([id, nodes]) => [id, nodes.map(({ order }) => order)]);
    const status = snapshot.status === 'done' ? 'done' : 'active';
    const key = status + configuration.key + JSON.stringify(history.sort());
    let place = this.places.get(key);
    if (!place) {
      if (++this.size > MAX_CACHED) this.clear();
      const traced = moveSnapshot(
        { ...snapshot, status, context: {}, children: {} } as AnyMachineSnapshot,
        this.tracer.machine,
      );
      place = {
        configuration,
        snapshot: traced,
        loopCase: this.caseOf(configuration),
        isDone: status === 'done',
        step: undefined,
        next: undefined,
      };
      this.places.set(key, place);
    }
    return place;
  }

  private clear(): void {
    for (const place of this.filled) place.next = undefined;
    this.filled.clear();
    this.places.clear();
    this.size = 1;
  }

  private trace(place: Place, transitions: AnyTransitionDefinition[]): Step {
    this.effects = [];
    this.needsFullStep = false;
    this.chosen = transitions.map(this.tracer.twin);
    const step = this.stepTo(this.tracer.machine.transition(place.snapshot, { type: 'step' }, inertScope), place);
    if (++this.size > MAX_CACHED) this.clear();
    let branch: Branch = place;
    for (const transition of transitions) {
      branch.next ??= new Map();
      const next: Branch = branch.next.get(transition) ?? { step: undefined, next: undefined };
      branch.next.set(transition, next);
      branch = next;
    }
    branch.step = step;
    this.filled.add(place);
    return step;
  }

  private stepTo(snapshot: AnyMachineSnapshot, from: Place | undefined): Step {
    const to = this.placeOf(snapshot);
    const isSimple = !this.needsFullStep && !to.isDone && to.configuration.always.length === 0;
    return { effects: this.effects, to, moved: snapshot !== from?.snapshot, isSimple };
  }
}
