// The XState machine of a tree of levels. A child machine is a compound state, `remember` is a history state, and each
// of the user's transitions is one of the chart's, so that XState works out what every switch leaves and enters.
import type { AnyActorLogic, AnyEventObject, AnyStateNode, AnyTransitionDefinition } from 'xstate';
import * as xstate from 'xstate';
import type { Chart, Question } from '../../runtime/chart/chart.js';
import { stateKey } from '../../runtime/chart/state-key.js';
import { type StepCache, stepsOf } from '../../runtime/chart/step-cache.js';
import { ENGINE } from '../../runtime/engine/call.js';
import { timing } from '../../runtime/frame-types.js';
import { checkXState } from '../../runtime/xstate/compatibility.js';
import type { Args } from '../../runtime/xstate/internals.js';
import { type Act, metaOf } from '../animated-state.js';
import { type Shared, sharedLayout } from '../shared-layouts.js';

/** The target of an exit transition, and of one whose state has not been added. */
export const EXIT = -2;
export const MISSING = -1;

/** A transition: its event, its target's position in its level, its guard's label if it has one, and `force`. */
export type Edge = [type: string, target: number, label: string | null, force: boolean, reenter: boolean];

/** All that the chart depends on, of a level. */
export interface LevelOutline {
  isParallel: boolean;
  start: number;
  remember: boolean;
  any: Edge[];
  states: StateOutline[];
}

/** The same of a state. */
export interface StateOutline {
  key: string;
  label: string;
  edges: Edge[];
  isHooked: boolean;
  ghost: boolean;
  /** What lets its waiting transitions go, if it holds them back. */
  holds: string | undefined;
  hasCoroutine: boolean;
  act: Act | undefined;
  child: LevelOutline | undefined;
}

/** What `meta.nested` says of a transition. States and transitions are each numbered in the outline's order. */
export interface NestedMeta {
  /** Which level asks it, by the number of that level's state: -1 for the root. */
  readonly level: number;
  /** Its own number. The ones that `SetState` and `nextState` take have none. */
  readonly at?: number;
  readonly force?: boolean;
  readonly reenter?: boolean;
}

/** What the chart's actions and guards call. States and transitions go by their numbers. */
export interface TreeHooks {
  readonly layout: NestedLayout | undefined;
  runEnter(state: number): void;
  runExit(state: number): void;
  runClip(state: number, event: AnyEventObject): void;
  stateAt(state: number): { OnUpdate(deltaTime: number): void; OnFixedUpdate(deltaTime: number): void };
  isActive(state: number): boolean;
  evaluate(at: number): boolean;
  /** The same for a chart that it is not on. */
  evaluateIn(layout: NestedLayout | undefined, at: number): boolean;
}

/** The `meta.nested` of a transition. */
export const nestedOf = ({ meta }: AnyTransitionDefinition): NestedMeta => meta.nested;

/** One state of a shared chart, with the questions that its level asks while it is current. */
export class Part {
  readonly slot: number;
  /** The transition that `SetState` takes to it. A region has none. */
  readonly ask: Question;
  readonly own: Question[];
  private anyCache: Question[] | undefined;
  private readonly heard = new Map<string, Question[]>();

  constructor(
    private readonly chart: Chart,
    readonly node: AnyStateNode,
  ) {
    this.slot = chart.factsOf(node).slot;
    [this.ask] = this.list(node.parent as AnyStateNode, `next.${node.key}`);
    this.own = this.list(node, 'frame').filter((question) => !this.isInner(question));
  }

  /** The polled transitions from any state. They are listed when first needed, since every state has its own list. */
  get any(): Question[] {
    this.anyCache ??= this.fromAny('interrupt');
    return this.anyCache;
  }

  /** Those from any state and then its own, for a trigger. */
  on(type: string): Question[] {
    let questions = this.heard.get(type);
    if (questions) return questions;
    questions = [...this.fromAny(type), ...this.list(this.node, type).filter((each) => !this.isInner(each))];
    // Triggers can be made up without end, so only those that it knows are kept.
    if (questions.length > 0) this.heard.set(type, questions);
    return questions;
  }

  /** A compound state's list holds both its own transitions and those from any state inside it. */
  private isInner({ transition }: Question): boolean {
    return nestedOf(transition).level === transition.source.meta.nested.number;
  }

  private fromAny(type: string): Question[] {
    return this.list(this.node.parent as AnyStateNode, type).filter((question) => {
      const { transition } = question;
      return this.isInner(question) && (nestedOf(transition).reenter || transition.target?.[0] !== this.node);
    });
  }

  private list(node: AnyStateNode, type: string): Question[] {
    return (node.transitions.get(type) ?? []).map((each) => this.chart.questionOf(each));
  }
}

/** The chart that all trees of one outline share. */
export interface NestedLayout extends Shared {
  readonly steps: StepCache;
  /** By number. */
  readonly parts: readonly Part[];
}

type Keyed = { [ENGINE]?: { current(): Partial<TreeHooks> } };

/** Where XState makes the arguments, as under `can()`, the engine is found through the owner. */
function engineOf(args: Args): Partial<TreeHooks> | undefined {
  return ((args as Keyed)[ENGINE] ?? (args.context.owner as Keyed | undefined)?.[ENGINE])?.current();
}

/** Writes a machine's config, and numbers its states and transitions as it goes. */
class Builder {
  layout: NestedLayout | undefined;
  readonly paths: string[][] = [];
  readonly guards = new Map<string, unknown>();
  edges = 0;

  /** There are none when a visualizer or a test runs the chart by itself, or when the machine is on another chart. */
  readonly hooksOf = (args: Args): TreeHooks | undefined => {
    const hooks = engineOf(args);
    return hooks?.layout === this.layout ? (hooks as TreeHooks) : undefined;
  };

  private readonly guard = (args: Args, at: number): boolean => {
    const hooks = this.hooksOf(args);
    return !!(hooks ? hooks.evaluate(at) : engineOf(args)?.evaluateIn?.(this.layout, at));
  };

  /** A level's part of the config of its state, whose own transitions are in `on` already. */
  level(outline: LevelOutline, number: number, path: string[], on: Map<string, object[]>): object {
    const { isParallel, start, remember, any, states } = outline;
    const keys = states.map(({ key }) => key);
    this.transitions(on, any, number, (target) => ({ target: `.${keys[target]}` }));
    for (const key of isParallel ? [] : keys)
      on.set(`next.${key}`, [{ target: `.${key}`, meta: { nested: { level: number } } }]);
    const configs = states.map((state) => [state.key, this.state(state, number, path, keys)]);
    let initial = keys[start];
    if (remember && initial !== undefined) {
      const history = stateKey('history', new Set(keys));
      configs.push([history, { type: 'history', target: initial }]);
      initial = history;
    }
    const kind = isParallel && keys.length > 0 ? { type: 'parallel' } : { initial };
    return { ...kind, on: Object.fromEntries(on), states: Object.fromEntries(configs) };
  }

  private state(outline: StateOutline, level: number, around: string[], siblings: string[]): object {
    const { key, label, edges, isHooked, ghost, holds, hasCoroutine, act, child } = outline;
    const { hooksOf } = this;
    const path = [...around, key];
    const number = this.paths.push(path) - 1;
    const stateOf = (args: Args): ReturnType<TreeHooks['stateAt']> | undefined => hooksOf(args)?.stateAt(number);
    // Diagrams show the functions' names.
    const { OnEnter, OnExit, OnUpdate, OnFixedUpdate, OnClip }: Record<string, (args: Args) => void> = {
      OnEnter: (args) => hooksOf(args)?.runEnter(number),
      OnExit: (args) => hooksOf(args)?.runExit(number),
      OnUpdate: (args) => stateOf(args)?.OnUpdate(timing(args.event).deltaTime),
      OnFixedUpdate: (args) => stateOf(args)?.OnFixedUpdate(timing(args.event).deltaTime),
      OnClip: (args) => hooksOf(args)?.runClip(number, args.event),
    };
    // A coroutine gets its state through a function, so that inspectors do not copy it.
    const input = (args: Args) => () => hooksOf(args)?.isActive(number) && stateOf(args);
    const on = new Map<string, object[]>();
    this.transitions(on, edges, level, (target) => ({ target: siblings[target], reenter: siblings[target] === key }));
    if (act?.[1]) on.set('clip.*', [{ actions: OnClip, meta: { nested: { level } } }]);
    return {
      entry: OnEnter,
      exit: OnExit,
      meta: {
        ...(isHooked && { onStay: OnUpdate, onFixedStay: OnFixedUpdate }),
        ...(act && metaOf(act, stateOf)),
        ...(label !== key && { label }),
        nested: { number, ghost, holds },
      },
      ...(hasCoroutine && { invoke: { src: 'coroutine', input } }),
      ...(child ? this.level(child, number, path, on) : { on: Object.fromEntries(on) }),
    };
  }

  private transitions(on: Map<string, object[]>, edges: Edge[], level: number, aim: (target: number) => object): void {
    for (const [type, target, label, force, reenter] of edges) {
      const at = this.edges++;
      if (label !== null) this.guards.set(label, this.guard);
      const transition = {
        ...(label !== null && { guard: { type: label, params: at } }),
        ...(target >= 0 && aim(target)),
        ...(target === EXIT && { actions: 'exit' }),
        meta: { ...(label !== null && { label }), nested: { level, at, force, reenter } },
      };
      if (!on.get(type)?.push(transition)) on.set(type, [transition]);
    }
  }
}

/** The layout of an outline. `coroutine` is the logic that runs a state's coroutine, if any state has one. */
export function nestedLayoutFor(root: LevelOutline, coroutine: AnyActorLogic | undefined): NestedLayout {
  return sharedLayout(root, (outline, text) => {
    checkXState();
    const builder = new Builder();
    const config = {
      id: 'StateMachine',
      context: ({ input }: { input?: { owner?: unknown } }) => ({ owner: input?.owner }),
      meta: { nested: { number: -1 } },
      ...builder.level(outline, -1, [], new Map()),
    };
    const machine = xstate.createMachine(config, {
      // An exit transition goes nowhere. What it does is the parent's own transition, which is the next step.
      actions: { exit: () => {} },
      guards: Object.fromEntries(builder.guards) as never,
      actors: coroutine ? { coroutine } : {},
    });
    const steps = stepsOf(machine);
    const nodeAt = (path: string[]): AnyStateNode =>
      path.reduce((node, key) => node.states[key], machine.root as AnyStateNode);
    const parts = builder.paths.map((path) => new Part(steps.chart, nodeAt(path)));
    builder.layout = { text, steps, parts, weight: 1 + parts.length + builder.edges, uses: 0 };
    return builder.layout;
  });
}
