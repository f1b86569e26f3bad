import type { AnyEventObject, AnyStateNode, AnyTransitionDefinition } from 'xstate';
import type { Candidate, Selection, Stay } from '../../runtime/chart/chart.js';
import type { Configuration } from '../../runtime/chart/configuration.js';
import { transitionsOf } from '../../runtime/chart/tree.js';
import { ActionArgs, attempt, type Call } from '../../runtime/engine/call.js';
import { STOP } from '../../runtime/engine/engine.js';
import { select } from '../../runtime/engine/select.js';
import { FramechartError, quote } from '../../runtime/errors.js';
import { frameHooksOf, linkAnimator } from '../../runtime/link/frame-hooks.js';
import type { Saved } from '../../runtime/saves/save.js';
import type { Args } from '../../runtime/xstate/internals.js';
import { ClassicEngine, type ClassicSave, TAKE_REQUEST } from '../classic-engine.js';
import type { StateMachineOptions } from '../options.js';
import { notStarted } from '../rules.js';
import { outgrow } from '../shared-charts.js';
import type { State } from '../state.js';
import type { StateId } from '../state-base.js';
import type { ChartContext } from './chart-context.js';
import { CAN_EXIT, nestedOf } from './chart-writer.js';
import type { UserTransition } from './configured-transition.js';
import { Level, notActive, type TreeState } from './level.js';
import { type CompiledState, nestedLayoutFor } from './tree-chart.js';
import { TreeOutline } from './tree-outline.js';
import { adaptTreeSave, historyOf, saveTree } from './tree-save.js';
import { UserHooks } from './user-hooks.js';

/**
 * Runs a `StateMachine`, flat or nested, on the chart that chart-writer.ts writes for it. The chart decides every
 * transition. This keeps the chart up to date with the states, and gives each machine of the tree its turn in a frame.
 */
export class StateMachineEngine extends ClassicEngine {
  // Copies of what a quiet frame reads, while the outermost machine is in a plain state. With 10,000 machines, fetching
  // these from the tree costs more in cache misses than all the rest of the frame.
  private plainState: State | undefined = undefined;
  private compiled = undefined as unknown as CompiledState;
  private conditions = undefined as unknown as UserHooks['conditions'];
  readonly root: Level;
  /** What the chart's guards and actions call. There are none until there is a chart. */
  hooks = undefined as unknown as UserHooks;

  constructor(options: StateMachineOptions) {
    super('StateMachine', options);
    this.root = new Level(false, this.title, options.names);
    this.root.engine = this;
    this.request = null;
    if (options.animator === undefined) return;
    // The link is made for a chart, though this one has no states yet.
    this.rebuild();
    linkAnimator(this, options.animator)?.claim();
  }

  /** `0` is a key like any other. */
  override isNoRequest(request: unknown): boolean {
    return request === null;
  }

  override eventFor(id: unknown): string | undefined {
    const member = this.root.find(id);
    return member && `next.${member.key}`;
  }

  override requestable(): Iterable<unknown> {
    return this.root.members.map(({ id }) => id);
  }

  /** Asks for one of the chart's states or, if its machine is not active, for the nearest around it. */
  requestNode(node: AnyStateNode): void {
    let member = this.hooks.members.find(({ compiled }) => compiled.node === node);
    while (member?.level.holder && !member.level.active) member = member.level.holder;
    if (member) this.writeRequest(member.level, member.id);
  }

  /** What a transition is waiting for, in words, if it is the one that its machine is holding back. */
  holdOn(transition: AnyTransitionDefinition): string | undefined {
    const { level: number, at, role } = nestedOf(transition);
    const level = this.hooks.levelAt(number);
    const { pending, current } = level;
    if (role || !pending || !current) return undefined;
    const isIt =
      at === undefined
        ? !pending.userTransition && transition.eventType === `next.${pending.to}`
        : this.hooks.transitionAt(at) === pending.userTransition;
    return isIt ? `${current.compiled.node.meta.nested.holds} in ${current.label}` : undefined;
  }

  /** The user's own transition, for one of the chart's that is about to take it. Diagrams show no others. */
  shownAs(transition: AnyTransitionDefinition): AnyTransitionDefinition | undefined {
    const { level, role } = nestedOf(transition);
    if (role !== 'copy' && role !== 'release') return role ? undefined : transition;
    const userTransition = this.userTransitionOf(transition, this.context);
    const { source, target } = transition;
    const nearby =
      role === 'copy' ? [source, source.parent] : [source, this.hooks.levelAt(level).current?.compiled.node];
    return nearby
      .flatMap((node) => transitionsOf(node as AnyStateNode))
      .find((each) => {
        const { at, role } = nestedOf(each);
        return (
          !role &&
          (at === undefined
            ? !userTransition && target && each.target?.[0] === target[0]
            : this.hooks.transitionAt(at) === userTransition)
        );
      });
  }

  saveExtra(): ClassicSave {
    this.view();
    return saveTree(this.root);
  }

  adaptSave(saved: Saved, refuse: (problem: string) => never): () => void {
    const restoreTree = adaptTreeSave(this.root, saved, refuse);
    return () => {
      this.context = restoreTree(this.context);
      this.id = this.root.current?.id ?? null;
      this.stale = true;
      if (this.id === null) this.configuration = this.configurationNow();
    };
  }

  // The frame. After its Time, each machine has a turn: it takes at most one transition, and then updates its state.

  /** Hands `nextState` to the outermost machine, for its turn. */
  protected override switch(_call: Call, isRequested: boolean, request: unknown): void {
    if (!isRequested) return;
    if (!this.isRequested || this.request !== null) this.root.request = request as StateId | null;
    if (!this.isRequested) this.request = null;
    this.plainState = undefined;
  }

  protected override stay(call: Call, stays: Stay[], deltaTime: number): void {
    if (stays !== this.configuration.onStay) super.stay(call, stays, deltaTime);
    else if (this.plainState !== undefined && this.extras?.watcher === undefined) this.updatePlain(call, deltaTime);
    else {
      this.update(call, this.root, deltaTime);
      this.copyCurrent();
    }
  }

  /** The same turn as `update` gives, for a machine with no request whose state has no child and holds nothing back. */
  private updatePlain(call: Call, deltaTime: number): void {
    let selection = this.firstOf(call, this.compiled.any);
    if (selection === undefined && this.stale) this.refresh();
    selection ??= this.firstOf(call, this.compiled.own);
    if (selection !== undefined) this.takePolled(call, selection);
    if (call.chain > 0 || call.queue !== undefined) this.drain(call);
    if (this.plainState === undefined) this.updateState(call, this.root.current as TreeState, deltaTime);
    else if (this.running) this.runUpdate(call, this.plainState, this.compiled.slot, deltaTime);
  }

  private copyCurrent(): void {
    const { active, request } = this.root;
    this.plainState = active && !active.child && !active.holds && request === null ? active.state : undefined;
    if (active) this.compiled = active.compiled;
  }

  private runUpdate(call: Call, state: State, slot: number, deltaTime: number): void {
    call.slot = slot;
    try {
      state.OnUpdate(deltaTime);
    } catch (error) {
      call.fail(error);
    }
    if (call.queue !== undefined) this.drain(call);
  }

  private takePolled(call: Call, selection: Candidate): void {
    this.step(call, this.argsFor(call, selection, selection.transition.eventType), selection);
  }

  private update(call: Call, level: Level, deltaTime: number): void {
    if (level.isParallel) {
      for (const region of level.members) this.updateState(call, region, deltaTime);
      return;
    }
    this.poll(call, level);
    // What the hooks of a switch have asked for is handled once it is over.
    if (call.chain > 0 || call.queue !== undefined) this.drain(call);
    this.updateState(call, level.current as TreeState, deltaTime);
  }

  private updateState(call: Call, member: TreeState, deltaTime: number): void {
    if (member.isActive && member.isHooked) this.runUpdate(call, member.state, member.compiled.slot, deltaTime);
    if (member.child !== undefined && member.isActive) this.update(call, member.child, deltaTime);
    if (member.canExit === undefined || !member.isActive) return;
    this.pollPending(call, member.compiled.updated);
    this.drain(call);
  }

  /** Polls a machine's transitions from any state, then its `nextState`, then those of its current state. */
  private poll(call: Call, level: Level): void {
    if (this.stale) this.refresh();
    const current = level.current as TreeState;
    if (current.holds) this.pollPending(call, current.compiled.recheck);
    const watcher = this.extras?.watcher;
    const { request } = level;
    if (request !== null) level.request = null;
    const asked = request === null ? undefined : this.memberOrFail(level, request);
    watcher?.polling(asked?.id, asked && `next.${asked.key}`);
    let selection = this.firstOf(call, current.compiled.any);
    // A condition may have added transitions.
    if (selection === undefined && this.stale) this.refresh();
    if (selection === undefined && asked !== undefined && asked !== current) {
      if (level === this.root) this.extras?.frameHooks?.granted(request);
      this.takeRequest(call, asked);
      return;
    }
    selection ??= this.firstOf(call, current.compiled.own);
    watcher?.polled(selection?.transitions);
    if (selection !== undefined) this.takePolled(call, selection);
  }

  /**
   * The first transition whose guard passes. A guard that is only a condition is asked from here: going by way of the
   * chart reads so much more memory that a frame of 10,000 machines takes several times as long.
   */
  private firstOf(call: Call, candidates: Candidate[]): Candidate | undefined {
    const watcher = this.extras?.watcher;
    const { conditions } = this;
    call.args.context = this.context;
    for (let index = 0; index < candidates.length; index++) {
      const candidate = candidates[index];
      const { run, params } = candidate;
      const condition = typeof params === 'number' ? conditions[params] : undefined;
      call.slot = candidate.slot;
      try {
        if (watcher) {
          if (watcher.ask(call, candidate, call.args)) return candidate;
        } else if (condition ? condition.Evaluate() : run(call.args, params)) return candidate;
      } catch (error) {
        call.fail(error);
      }
    }
    return undefined;
  }

  /** Polls the transitions that drop or release a pending one. */
  private pollPending(call: Call, candidates: Candidate[]): void {
    const selection = this.firstOf(call, candidates);
    if (selection) this.takePolled(call, selection);
  }

  /** A machine's state. If there is none of that id, the call fails. */
  private memberOrFail(level: Level, id: unknown): TreeState | undefined {
    return attempt(() => level.memberOf(id));
  }

  private takeRequest(call: Call, { level, key }: TreeState): void {
    const event = { type: `next.${key}`, ...level.address, ...(level.current?.holds && { waits: true }) };
    const args = new ActionArgs(this, this.context, event);
    const selection = select(
      call,
      this.configuration,
      this.configuration.onEvent(event.type),
      args,
      this.extras?.watcher,
    );
    this.extras?.watcher?.polled(selection?.transitions);
    this.extras?.live?.inspect('event', { sourceRef: undefined, event });
    this.step(call, args, selection);
  }

  private writeRequest(level: Level, id: StateId | null): void {
    if (level === this.root) this.setRequest(id);
    else level.request = id;
  }

  // Events and steps.

  override handle(call: Call, event: AnyEventObject): void {
    const { type, within } = event;
    if (this.isOutdated && this.running) this.rebuild();
    const level = Array.isArray(within) ? this.root.at(within) : this.root;
    if (event === STOP || type.startsWith('xstate.') || !this.running) super.handle(call, event);
    else if (!level?.timing.active && !(level === this.root && type.startsWith('next.'))) {
      if (level && type.startsWith('next.')) call.fail(notActive(level, 'SetState'));
    } else if (type === TAKE_REQUEST) this.takeClipRequest(call, level as Level);
    // A `StateCanExit` that had to wait its turn was not meant for a state that has been entered since.
    else if (type !== CAN_EXIT || event.entries === level?.entries) {
      if (type.startsWith('clip.')) this.tellOfClip(call, event);
      super.handle(call, event);
    }
  }

  /** The guards themselves say which states hear a clip event. */
  protected override candidatesFor(configuration: Configuration, { type }: AnyEventObject): Candidate[] {
    return configuration.onEvent(type);
  }

  /** Calls the `OnClip` of each active state that hears a clip event, before any transition is tried. */
  private tellOfClip(call: Call, event: AnyEventObject): void {
    for (const candidate of super.candidatesFor(this.configuration, event)) {
      const { eventType, source } = candidate.transition;
      if (eventType !== 'clip.*') continue;
      this.step(call, new ActionArgs(this, this.context, { ...event, tell: source.meta.nested.number }), candidate);
    }
  }

  /** Takes the `nextState` that an `OnClip` has written. */
  private takeClipRequest(call: Call, level: Level): void {
    const id = level === this.root ? this.request : level.request;
    this.writeRequest(level, null);
    const member = id === null ? undefined : this.memberOrFail(level, id);
    if (member && member !== level.current && !call.halted) this.takeRequest(call, member);
  }

  /** Hooks and callbacks see the states of the last microstep. `onTransition` comes before any exit action can. */
  override beginMicrostep(call: Call, configuration: Configuration, args: Args, selection: Selection): void {
    const { context } = args;
    this.configuration = configuration;
    this.context = context;
    super.beginMicrostep(call, configuration, args, selection);
    for (const transition of selection.transitions) {
      const onTransition = this.userTransitionOf(transition, context)?.onTransition;
      if (onTransition) attempt(onTransition);
    }
  }

  /** Only the transitions that enter a state can make a cycle. */
  protected override isInChain({ transitions }: Selection): boolean {
    return transitions[0].target !== undefined;
  }

  /** Subscribers hear of a macrostep only if it entered a state. */
  protected override move(call: Call, args: Args, selection: Selection | undefined): boolean {
    const { hooks } = this;
    const { entries } = hooks;
    super.move(call, args, selection);
    this.copyCurrent();
    const { tasks }: ChartContext = this.context;
    if (tasks?.length) {
      // A cycle was broken, and must not go on with the next event.
      this.context = { ...this.context, tasks: [] };
      if (tasks[0].kind === 'ghost' && (call.error as FramechartError)?.code === 'TRANSITION_CYCLE') {
        call.error = ghostCycle(this.where(), call.cycle ?? []);
      }
    }
    return hooks.entries > entries;
  }

  /** The user's transition that one of the chart's takes, if any. */
  private userTransitionOf(transition: AnyTransitionDefinition, { pending }: ChartContext): UserTransition | undefined {
    const { level, at, role } = nestedOf(transition);
    if (role === 'release') return pending?.[this.hooks.levelAt(level).keyPath]?.userTransition;
    return at === undefined || role === 'wait' ? undefined : this.hooks.transitionAt(at);
  }

  // The chart.

  protected override refresh(): void {
    if (!this.root.current) throw notStarted(this.where());
    if (this.isOutdated) this.rebuild();
    this.stale = false;
    this.copyCurrent();
  }

  protected rebuild(): void {
    const { members, userTransitions, root, coroutine } = new TreeOutline(this.root, !!frameHooksOf(this)?.link);
    const old = this.hooks?.layout;
    const layout = nestedLayoutFor(root, coroutine);
    // The active states keep their times, though their slots may move.
    const { clock } = this;
    const active = this.root.line();
    const times = active.map(({ compiled }) =>
      clock.times.slice(clock.at + compiled.slot, clock.at + compiled.slot + 2),
    );
    for (const [number, member] of members.entries()) member.compiled = layout.compiledStates[number];
    clock.reserve(layout.steps.chart.timesLength);
    for (const [index, { compiled }] of active.entries()) clock.times.set(times[index], clock.at + compiled.slot);
    this.hooks = new UserHooks(this, this.root, layout, members, userTransitions);
    this.conditions = this.hooks.conditions;
    this.copyCurrent();
    this.configuration = this.configurationNow();
    this.isOutdated = false;
    if (old === layout) return;
    if (old) outgrow(old);
    const link = frameHooksOf(this)?.link;
    link?.resume(link.save());
    this.announceChart();
  }

  /** The chart's place for what the tree has active, and remembers. */
  private configurationNow(): Configuration {
    const { layout, members } = this.hooks;
    const { root } = layout.steps.chart.machine;
    const active = this.root.line().map(({ compiled }) => compiled.node);
    if (active.length === 0) return layout.steps.configurationIn(root);
    const history = members.flatMap(({ child, compiled }): [string, AnyStateNode[]][] => {
      const node = historyOf(compiled);
      return node && child?.current ? [[node.id, [child.current.compiled.node]]] : [];
    });
    return layout.steps.configurationWith([root, ...active], history, false);
  }
}

function ghostCycle(where: string, states: Iterable<string>): FramechartError {
  return new FramechartError(
    'TRANSITION_CYCLE',
    `${where}: the ghost states ${[...states].map(quote).join(', ')} lead to each other in a cycle that never ends. ` +
      'Give one of their transitions a condition that turns false, or make one of them an ordinary state.',
  );
}
