import type { AnyEventObject } from 'xstate';
import type { Choice, Question } from '../runtime/chart/chart.js';
import type { Call } from '../runtime/engine/call.js';
import { unknownState } from '../runtime/errors.js';
import { ClassicEngine, type Link, NO_LINKS } from './classic-engine.js';
import type { ConditionRef } from './classic-machine.js';
import type { Condition } from './condition.js';
import type { StateMachineOptions } from './options.js';
import { notStarted } from './rules.js';
import type { State } from './state.js';
import type { StateId } from './state-base.js';
import { LIST, type StateNode } from './state-node.js';

const BETWEEN_STEPS = 'framechart.betweenSteps';

/** What is particular to a `StateMachine`: its conditions, and that it has no state until it is given one. */
export class StateMachineEngine<TOwner> extends ClassicEngine<State<TOwner>> {
  /** What the chart's guards stand for, and the transitions that they are in. */
  private conditions: readonly Condition[] = NO_LINKS;
  private links: readonly Link[] = NO_LINKS;
  readonly nodes = new Map<StateId, StateNode<StateId, TOwner>>();
  readonly any: Link[] = [];
  initial: StateId | null = null;

  constructor(options: StateMachineOptions) {
    super('StateMachine', options);
    this.request = null;
  }

  protected get size(): number {
    return this.nodes.size;
  }

  /** A state's node. A key that it lacks throws. */
  nodeOf(key: StateId): StateNode<StateId, TOwner> {
    const node = this.nodes.get(key);
    if (!node) throw unknownState(this.where(), key, this.nodes.keys());
    return node;
  }

  /** `0` is a key like any other. */
  override isNoRequest(request: unknown): boolean {
    return request === null;
  }

  runStay(deltaTime: number): void {
    (this.state as State<TOwner>).OnUpdate(deltaTime);
  }

  override runFixedStay(deltaTime: number): void {
    (this.state as State<TOwner>).OnFixedUpdate(deltaTime);
  }

  evaluate(at: number): boolean {
    return this.conditions[at].Evaluate();
  }

  evaluateNow({ from, index }: ConditionRef): boolean {
    return this.linksOf(from)[index]?.Condition.Evaluate();
  }

  protected allIds(): StateId[] {
    return [...this.nodes.keys()];
  }

  protected firstId(): StateId | null {
    return this.initial;
  }

  stateOf(id: unknown): State<TOwner> | undefined {
    return this.nodes.get(id as StateId)?.State;
  }

  protected override linksOf(id: StateId | null): readonly Link[] {
    return id === null ? this.any : this.nodeOf(id)[LIST];
  }

  protected override holdLinks(links: Link[]): void {
    this.conditions = links.map(({ Condition }) => Condition);
    this.links = links.slice();
  }

  protected enter(state: State<TOwner>): void {
    state.OnEnter();
  }

  protected exit(state: State<TOwner>): void {
    state.OnExit();
  }

  protected override refresh(call: Call): void {
    if (!this.state) throw notStarted(this.where());
    super.refresh(call);
  }

  /** The request is cleared at once, so that one written from here on waits for the next frame. */
  protected override accept(call: Call, request: unknown): string | undefined {
    this.request = null;
    return super.accept(call, request);
  }

  protected override handle(call: Call, event: AnyEventObject): void {
    if (event.type === BETWEEN_STEPS) event.work();
    else super.handle(call, event);
  }

  /** Does some work now or, from a hook, as soon as the running step is over. */
  betweenSteps(work: () => void): void {
    if (this.depth === 0) work();
    else this.post({ type: BETWEEN_STEPS, work });
  }

  override requestable(): Iterable<unknown> {
    return this.nodes.keys();
  }

  protected override retire(): void {}

  /** A transition whose target was missing when the chart was made has none there. */
  protected override take(call: Call, choice: Choice, type: string): void {
    const reference = (choice as Question).params as ConditionRef | undefined;
    if (reference === undefined || (choice.transitions[0].target !== undefined && !this.isOnPart)) {
      super.take(call, choice, type);
      return;
    }
    const { To } = this.links[reference.at];
    if (this.nodes.has(To)) super.take(call, this.choiceFor(To), type);
    else call.fail(unknownState(this.where(), To, this.nodes.keys()));
  }
}
