import type { AnyEventObject, AnyStateNode } from 'xstate';
import type { Candidate, Selection } from '../../runtime/chart/chart.js';
import type { Configuration } from '../../runtime/chart/configuration.js';
import { attempt, type Call } from '../../runtime/engine/call.js';
import { STOP } from '../../runtime/engine/engine.js';
import { firstToPass } from '../../runtime/engine/select.js';
import { FramechartError, quote } from '../../runtime/errors.js';
import type { Refuse, Saved } from '../../runtime/saves/saved.js';
import type { Args } from '../../runtime/xstate/internals.js';
import { ClassicEngine, type ClassicSave, TAKE_REQUEST } from '../classic-engine.js';
import type { StateMachineOptions } from '../options.js';
import { notStarted } from '../rules.js';
import { outgrow } from '../shared-charts.js';
import type { StateId } from '../state-base.js';
import { eventType, keyOf, requestFor, VIA } from './events.js';
import { Level, type TreeState } from './level.js';
import { Outline } from './outline.js';
import { type TreeChart, treeChartFor } from './tree-chart.js';
import { adaptTreeSave, saveTree } from './tree-save.js';
import { UserCode } from './user-code.js';

/**
 * Runs a `StateMachine`, flat or nested, on the chart that chart-writer.ts writes for it. The chart decides every
 * transition. This keeps the chart up to date with the states, and gives each machine of the tree its turn in a frame.
 */
export class StateMachineEngine extends ClassicEngine {
  readonly root: Level;
  /** What the chart's guards and actions call. There is none until there is a chart. */
  user = undefined as unknown as UserCode;

  constructor(options: StateMachineOptions) {
    super('StateMachine', options);
    this.root = new Level(false, this.name);
    this.root.engine = this;
    this.request = null;
  }

  // The frame, in the order Time, Switch, Stay. As in UnityHFSM, switching and updating alternate level by level, so both
  // happen in `stay`: each machine has a turn, in which it takes at most one transition and then updates its current state.

  override frame(call: Call, deltaTime: number): void {
    if (this.running) this.prepare();
    super.frame(call, deltaTime);
  }

  protected override fixedStay(call: Call): void {
    this.prepare();
    super.fixedStay(call);
  }

  private prepare(): void {
    if (this.id === null) throw notStarted(this.where());
    this.refresh();
  }

  /** Only hands `nextState` to the outermost machine, for its turn. */
  protected override switch(_call: Call, request: unknown): void {
    if (this.isStillWanted(request)) this.root.request = request as StateId;
    if (!this.isRequestNew) this.request = null;
  }

  protected override stay(call: Call, deltaTime: number): void {
    this.turn(call, this.root, deltaTime);
  }

  private turn(call: Call, level: Level, deltaTime: number): void {
    if (level.isParallel) {
      for (const region of level.states) this.update(call, region, deltaTime);
      return;
    }
    if (level.current) this.poll(call, level, level.current);
    // What the hooks of a switch have asked for is handled once it is over.
    this.drain(call);
    if (level.current) this.update(call, level.current, deltaTime);
  }

  private update(call: Call, state: TreeState, deltaTime: number): void {
    if (state.isActive && state.hasHooks) {
      call.slot = state.compiled.slot;
      try {
        state.hooks.OnUpdate(deltaTime);
      } catch (error) {
        call.fail(error);
      }
      this.drain(call);
    }
    if (state.child && state.isActive) this.turn(call, state.child, deltaTime);
    if (state.compiled.updated.length === 0 || !state.isActive) return;
    this.refresh();
    this.takeFirst(call, state.compiled.updated);
    this.drain(call);
  }

  /** Polls a machine's transitions from any state, then its `nextState`, then those of its current state. */
  private poll(call: Call, level: Level, state: TreeState): void {
    const watcher = this.extras?.watcher;
    const { request } = level;
    const asked = request === null ? undefined : this.takeUp(level);
    this.refresh();
    if (state.compiled.recheck.length > 0) this.takeFirst(call, state.compiled.recheck);
    watcher?.polling(request ?? undefined, asked && `next.${asked.key}`);
    let candidate = this.first(call, state.compiled.any);
    // A condition may have added transitions.
    if (!candidate) this.refresh();
    if (!candidate && asked && asked !== state) {
      if (level === this.root) this.extras?.granted(asked.id);
      watcher?.polled(asked.compiled.node.parent?.transitions.get(`next.${asked.key}`));
      const { waiting } = level;
      if (waiting && !waiting[VIA] && keyOf(waiting) === asked.key) this.askAgain(call, state);
      else this.requestNow(call, asked);
      return;
    }
    candidate ??= this.first(call, state.compiled.own);
    watcher?.polled(candidate?.transitions);
    if (!candidate) return;
    if (state.hasExitTime && this.isAlreadyWaiting(level, candidate)) this.askAgain(call, state);
    else this.take(call, candidate, candidate.transition.eventType);
  }

  /**
   * For a request that is waiting already: polls the `canExit` of a state and then of those inside it, so the request may go
   * before `OnUpdate`. Making the request again would ask the same, in a step that allocates and wakes subscribers.
   */
  private askAgain(call: Call, state: TreeState): void {
    const { level, child } = state;
    const { waiting } = level.nearestMachine;
    if (level.isParallel && !waiting) return;
    const candidate = this.first(call, state.compiled.canExit);
    if (candidate) {
      if (waiting) this.take(call, candidate, candidate.transition.eventType);
    } else if (child?.isParallel) {
      if (!state.canExit) for (const region of child.states) if (region.isActive) this.askAgain(call, region);
    } else if (child?.active?.hasExitTime) this.askAgain(call, child.active);
  }

  private isAlreadyWaiting({ waiting }: Level, { transition }: Candidate): boolean {
    return !transition.target && waiting?.[VIA] === this.user.transitionAt(transition.meta.nested.number);
  }

  private first(call: Call, candidates: Candidate[]): Candidate | undefined {
    if (candidates.length === 0) return undefined;
    call.args.context = this.context;
    const index = firstToPass(call, candidates, call.args, this.extras?.watcher);
    return index < 0 ? undefined : candidates[index];
  }

  private takeFirst(call: Call, candidates: Candidate[]): void {
    const candidate = this.first(call, candidates);
    if (candidate) this.take(call, candidate, candidate.transition.eventType);
  }

  // Requests.

  /** `0` is a key like any other. */
  override isNoRequest(request: unknown): boolean {
    return request === null;
  }

  override canRequest(id: unknown): boolean {
    return this.root.byId.has(id);
  }

  override requestable(): Iterable<unknown> {
    return this.root.byId.keys();
  }

  /** Writes a machine's `nextState`. */
  writeRequest(level: Level, id: StateId | null): void {
    if (level === this.root) this.setRequest(id);
    else level.request = id;
  }

  /** Asks for one of the chart's states or, if its machine is not active, for the nearest around it. */
  requestNode(node: AnyStateNode): void {
    let state = this.user.states.find(({ compiled }) => compiled.node === node);
    while (state?.level.parentState && !state.level.active) state = state.level.parentState;
    if (state) this.writeRequest(state.level, state.id);
  }

  /** Clears a machine's `nextState`, and gives the state that it named. If there is none of that id, the call fails. */
  private takeUp(level: Level): TreeState | undefined {
    const { request } = level;
    level.request = null;
    return attempt(() => level.stateOf(request));
  }

  private requestNow(call: Call, { level, key }: TreeState): void {
    const event = requestFor(level.path, key, level.current?.hasExitTime ? { waits: true } : undefined);
    this.extras?.live?.inspect('event', { sourceRef: undefined, event });
    super.handle(call, event);
  }

  /** Tells the chart that a machine's current state may be left. */
  allowExit({ active, path, entries }: Level): void {
    if (active?.hasExitTime) this.post({ type: eventType('exitAllowed', path), machinePath: path, entries });
  }

  /** What a transition is waiting for, in words, if it is the one that its machine is holding back. */
  waitReason({ meta, target }: Candidate['transition']): string | undefined {
    const { waiting, current } = this.root.at(meta.nested.level) ?? {};
    if (!waiting || !current) return undefined;
    const { number } = meta.nested;
    const isIt =
      number === undefined
        ? !waiting[VIA] && keyOf(waiting) === target?.[0].key
        : waiting[VIA] === this.user.transitionAt(number);
    return isIt ? `${current.compiled.node.meta.nested.holds} in ${current.label}` : undefined;
  }

  // Events.

  override handle(call: Call, event: AnyEventObject): void {
    const { type, machinePath, entries } = event;
    const level = this.root.at(typeof machinePath === 'string' ? machinePath : '');
    const isRequest = type.startsWith('next.');
    if (event === STOP || !this.running || (isRequest && level === this.root)) super.handle(call, event);
    else if (!level?.active) {
      if (level && isRequest) call.fail(level.notActive('SetState'));
    } else if (type === TAKE_REQUEST) this.takeClipRequest(call, level);
    // A `StateCanExit` that had to wait its turn was not meant for a state that has been entered since.
    else if (type !== eventType('exitAllowed', level.path) || entries === level.entries) {
      if (type.startsWith('clip.') && !call.halted) this.tellOfClip(event);
      super.handle(call, event);
    }
  }

  /** Calls the `OnClip` of each active state that hears a clip's event, innermost first, before any transition is tried. */
  private tellOfClip(event: AnyEventObject): void {
    const clips = this.extras?.clips;
    if (!clips) return;
    this.refresh();
    const listening = this.root.activeStates().filter(({ hooks }) => hooks.OnClip);
    for (const node of this.configuration.chart.innermostFirst(listening.map(({ compiled }) => compiled.node))) {
      if (clips.isHeardBy(node, event)) this.runClip(this.user.states[node.meta.nested.number], event);
    }
  }

  /** A `nextState` that `OnClip` writes, in any active machine, is taken at this instant. */
  private runClip({ hooks }: TreeState, event: AnyEventObject): void {
    const children = this.root.levels().filter((level) => level.parentState && level.active);
    const before = children.map(({ request }) => request);
    for (const level of children) level.request = null;
    this.callOnClip(hooks, event);
    for (const [index, level] of children.entries()) {
      if (level.request === null) level.request = before[index];
      else this.post({ type: TAKE_REQUEST, machinePath: level.path });
    }
  }

  private takeClipRequest(call: Call, level: Level): void {
    if (level === this.root) level.request = this.request as StateId | null;
    const state = level.request === null ? undefined : this.takeUp(level);
    this.writeRequest(level, null);
    if (state && state !== level.current) this.requestNow(call, state);
  }

  protected override step(call: Call, args: Args, selection: Selection | undefined): void {
    const transition = this.isOutdated ? selection?.transitions[0] : undefined;
    const { level, number } = transition?.meta.nested ?? {};
    // A condition that changes the states leaves its own transition outdated, so that is made as a request instead.
    if (transition?.target && number !== undefined) {
      super.handle(call, requestFor(level, transition.target[0].key, { [VIA]: this.user.transitionAt(number) }));
    } else super.step(call, args, selection);
    if (call.halted) this.explainGhostCycle(call);
  }

  /** A cycle that is all ghosts gets an error of its own. */
  private explainGhostCycle(call: Call): void {
    if (!call.cycle || (call.error as FramechartError)?.code !== 'TRANSITION_CYCLE') return;
    const paths = [...call.cycle];
    if (!paths.every((path) => this.user.states.some((state) => state.ghost && state.path === path))) return;
    call.error = new FramechartError(
      'TRANSITION_CYCLE',
      `${this.where()}: the ghost states ${paths.map(quote).join(', ')} lead to each other in a cycle that never ends. ` +
        'Give one of their transitions a condition that turns false, or make one of them an ordinary state.',
    );
  }

  // Saves, and the chart.

  saveExtra(): ClassicSave {
    this.view();
    return saveTree(this.root);
  }

  adaptSave(saved: Saved, refuse: Refuse): () => void {
    const restoreTree = adaptTreeSave(this.root, saved, refuse);
    return () => {
      restoreTree();
      this.configuration = this.activeConfiguration();
    };
  }

  protected rebuild(): void {
    const { clock, extras } = this;
    const outline = new Outline(this.root, !!extras?.clips);
    const chart = treeChartFor(outline.root);
    if (this.user && this.user.chart !== chart) outgrow(this.user.chart as TreeChart);
    // The active states keep their times, though their slots may move.
    const active = this.root.activeStates().filter(({ compiled }) => compiled);
    const times = active.map(({ compiled }) => clock.exactTimeIn(compiled.slot));
    for (const [number, state] of outline.states.entries()) state.compiled = chart.states[number];
    clock.reserve(chart.steps.chart.timesLength);
    for (const [index, { compiled }] of active.entries()) clock.setTimeIn(compiled.slot, times[index]);
    this.user = new UserCode(this, chart, outline);
    this.configuration = this.activeConfiguration();
    extras?.clips?.resume(extras.clips.save());
  }

  /** The chart's configuration for what the tree has active, and remembers. */
  private activeConfiguration(): Configuration {
    const { steps } = this.user.chart as TreeChart;
    const { root } = steps.chart.machine;
    const active = this.root.activeStates().map(({ compiled }) => compiled.node);
    if (active.length === 0) return steps.configurationIn(root);
    const history = this.user.states.flatMap(({ child, compiled }) =>
      child?.current && compiled.history ? [[compiled.history.id, [child.current.compiled.node]]] : [],
    );
    return steps.configurationWith([root, ...active], Object.fromEntries(history));
  }
}
