import type { AnyStateNode } from 'xstate';
import type { Chart } from '../chart/chart.js';
import { effectOf } from '../chart/effects.js';
import { runEffects } from '../engine/actions.js';
import { ActionArgs, attempt, type Call } from '../engine/call.js';
import type { Engine } from '../engine/engine.js';
import { FramechartError, quote, reentrantCall } from '../errors.js';
import type { Implementation } from '../xstate/internals.js';
import { type Plan, planMachine } from './plan.js';
import { References } from './references.js';
import { keyOf, RESTORE, RestoredActors } from './restored-actors.js';
import { isOrphanTimer } from './save.js';
import { type Refuse, type Saved, validateSave } from './saved.js';

/** What the classes and `Character` add: it checks and edits the save's copy, and returns its own part of the restore. */
export type SaveAdapter = (saved: Saved, refuse: Refuse) => () => void;

/** Ends a restore before it has changed anything. */
function refusalFor(engine: Engine): Refuse {
  return (problem) => {
    const message = `Machine ${quote(engine.logic().id)} cannot restore this save: ${problem}. Nothing was changed.`;
    throw new FramechartError('BAD_SAVE', message);
  };
}

/** Puts a machine back as a save had it, or refuses the save whole. No action runs. */
export function restoreEngine(engine: Engine, input: unknown, adapt?: SaveAdapter): void {
  if (engine.ownCall()) throw reentrantCall(engine.where(), 'restore');
  const { chart } = engine.view();
  const refuse = refusalFor(engine);
  const saved = validateSave(input, refuse);
  const restoreRest = adapt?.(saved, refuse);
  if (saved.states.length === 1 && chart.states.size > 1 && !(adapt && saved.classic))
    refuse('its "states" field names no state');
  // The owner is the machine's own, whatever the save says.
  const { owner: _forged, ...rest } = saved.context;
  saved.context = 'owner' in engine.context ? { owner: null, ...rest } : rest;
  const references = new References(saved);
  if ('owner' in engine.context) saved.context.owner = engine.context.owner;
  const restore = new Restore(engine, chart, saved, references);
  for (const each of [saved.nextState, ...(saved.buffered ? [saved.buffered.request] : [])]) {
    if (!engine.isNoRequest(each) && !engine.canRequest(each)) refuse(`its nextState, ${quote(each)}, is gone`);
  }
  restore.apply(restoreRest);
}

/** One restore. The constructor checks all that can be refused, and `apply` changes the machine. */
export class Restore {
  /** Says of an `after` that is not pending that the chart has only now gained it, even if its state has outlasted it. */
  isNewTimer: (type: string) => boolean = () => false;
  private readonly plan: Plan;
  private readonly actors: RestoredActors;
  /** Each timer of the save, as the ids that lead to its sender and then its event's type. */
  private readonly pending = new Set<string>();
  private readonly restoreAnimator: (() => void) | undefined;

  constructor(
    private readonly root: Engine,
    chart: Chart,
    private readonly saved: Saved,
    references: References,
  ) {
    const link = root.extras?.link;
    const refuse = refusalFor(root);
    this.plan = planMachine(chart, saved, [], refuse);
    this.actors = new RestoredActors(root, this.plan, references, refuse);
    for (const { event, from = [] } of saved.timers) {
      this.pending.add(keyOf([...from, event.type]));
      const nodes = this.actors.plans.get(keyOf(from))?.configuration.nodes;
      if (nodes && isOrphanTimer(event.type, nodes)) refuse(`no active state has the timer ${quote(event.type)}`);
    }
    if (saved.animator !== undefined && !link) {
      refuse('it holds the save of an animator, and this machine has no animator');
    }
    this.restoreAnimator = saved.animator === undefined ? undefined : link?.adapter.planRestore(saved.animator);
  }

  apply(restoreRest?: () => void): void {
    const { root, saved, plan } = this;
    // An error held from before the restore belongs to a history that is being thrown away.
    if (root.extras || plan.configuration.isDone || saved.buffered || plan.children.length > 0) {
      Object.assign(root.needExtras(), { error: undefined, hasWarned: false, buffered: saved.buffered });
    }
    root.during('restore', (call) => {
      root.reset(plan.configuration, saved.status === 'active');
      root.clock.set(0, 0);
      Object.assign(root, { context: saved.context, request: saved.nextState, isRequestNew: true });
      if (root.extras) root.extras.postponed = [];
      if (this.restoreAnimator) attempt(this.restoreAnimator);
      root.extras?.link?.[saved.status === 'stopped' ? 'release' : 'claim']();
      if (root.extras?.inspect) root.needActor();
      this.actors.make();
      this.setTimers();
      restoreRest?.();
      for (const [each, engine] of this.actors.engines) this.goOn(call, engine, each);
      this.actors.start(call);
      root.announceReset(call);
    });
  }

  private setTimers(): void {
    for (const { event, id, duration, remaining, from, to } of this.saved.timers) {
      const [source, target] = from && to ? [this.actors.at(from), this.actors.at(to)] : [];
      if (!from || (source && target)) this.root.clock.schedule({ event, id, duration, source, target }, ...remaining);
    }
  }

  /** Starts what the chart has gained since the save: its timers, and its clips. */
  private goOn(call: Call, engine: Engine, plan: Plan): void {
    const { configuration, saved, path } = plan;
    for (const node of engine.running ? configuration.nodes : []) {
      for (const action of node.entry as Implementation[]) {
        if (action.id?.startsWith('xstate.after.') && !this.pending.has(keyOf([...path, action.id])))
          this.startAfter(call, engine, plan, node, action);
      }
    }
    engine.extras?.clips?.resume((this.saved.animator !== undefined && saved.playing) || {});
  }

  /** An `after` that is not pending, and cannot have fired yet, is one that the chart has gained. */
  private startAfter(
    call: Call,
    engine: Engine,
    { configuration, times }: Plan,
    node: AnyStateNode,
    action: Implementation,
  ): void {
    const effect = effectOf(configuration.chart, action);
    const { delayed } = effect;
    const [seconds] = times.get(node) ?? [];
    if (seconds === undefined)
      runEffects(engine, call, configuration, [effect], new ActionArgs(engine, engine.context, RESTORE));
    else if (delayed && (delayed.duration > seconds + 1e-6 || this.isNewTimer(delayed.event.type))) {
      engine.schedule(delayed, Math.max(0, delayed.duration - seconds));
    }
  }
}
