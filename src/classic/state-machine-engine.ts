import type { AnyEventObject, AnyStateNode } from 'xstate';
import type { Choice, Question } from '../runtime/chart/chart.js';
import type { Place } from '../runtime/chart/place.js';
import type { Call } from '../runtime/engine/call.js';
import { unknownState } from '../runtime/errors.js';
import type { Saved } from '../runtime/saves/save.js';
import type { Args } from '../runtime/xstate/internals.js';
import { ClassicEngine, NONE, SET_STATE } from './classic-engine.js';
import { type Edge, type Layout, layoutFor, type Outline } from './classic-machine.js';
import type { Condition } from './condition.js';
import { type ConditionRef, type Conditions, guarded } from './guarded.js';
import type { StateMachineOptions } from './options.js';
import { notStarted } from './rules.js';
import type { State } from './state.js';
import type { StateId } from './state-base.js';
import { LIST, type StateNode } from './state-node.js';
import type { Transition } from './transition.js';

/** A guarded transition as a machine holds it. */
type Link = Transition<StateId> & { reenter?: boolean };

const BETWEEN_STEPS = 'framechart.betweenSteps';

/** What is particular to a `StateMachine`: its conditions, and that it has no state until it is given one. */
export class StateMachineEngine<TOwner> extends ClassicEngine<State<TOwner>> implements Conditions {
  /** What the chart's guards stand for. */
  private conditions: readonly Condition[] = NONE;
  /** The transitions that they are in, if the chart lacks the target of any. */
  private links: readonly Link[] = NONE;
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

  /** Switches to a state now, or after the running step. */
  setState(id: StateId): void {
    if (!this.extras) {
      this.post({ type: SET_STATE, id });
      return;
    }
    // Those who watch or save the machine see its own event.
    const { events, positions } = !this.isOutdated && this.layout.isWhole ? this.layout : this.wholeLayout();
    this.send({ type: events[positions.get(id) as number] });
  }

  /** The transitions out of a state, or with null those out of any. */
  private linksOf(id: StateId | null): readonly Link[] {
    return id === null ? this.any : this.nodeOf(id)[LIST];
  }

  /** Adds the transitions. A part gains a state for the target of each, even one that is missing. */
  protected override layoutOf(outline: Outline, ids: StateId[], isWhole: boolean, isAdopted: boolean): Layout {
    const links: Link[] = [];
    const { id } = this;
    if (isWhole) {
      const positions = new Map(ids.map((each, position) => [each, position]));
      const edgesOf = (from: StateId | null): Edge[] =>
        this.linksOf(from).map((link) => {
          const { To, Condition, reenter = To === from } = link;
          links.push(link);
          return [positions.get(To) ?? -1, String(Condition.label ?? 'condition'), reenter];
        });
      outline.any = edgesOf(null);
      for (const state of outline.states) state[2] = edgesOf(state[0]);
    } else {
      const edgeOf = (link: Link): Edge => {
        const position = ids.push(link.To) - 1;
        links.push(link);
        outline.states.push([position, `${position}`, []]);
        return [position, 'condition', false];
      };
      outline.any = padded(this.any.filter(({ To, reenter }) => reenter || To !== id)).map(edgeOf);
      outline.states[0][2] = padded(id === null ? NONE : this.linksOf(id)).map(edgeOf);
    }
    if (isAdopted) {
      this.conditions = links.map(({ Condition }) => Condition);
      this.links = isWhole && links.every(({ To }) => this.nodes.has(To)) ? NONE : links;
    }
    return layoutFor(outline, guarded);
  }

  /** The check of a save wants some state, so one from before the start borrows the first. */
  protected override nodeFor(id: StateId | null, saved: Saved, refuse: (problem: string) => never): AnyStateNode {
    if (id !== null) return super.nodeFor(id, saved, refuse);
    const [node] = this.layout.nodes;
    saved.states = saved.states.filter(({ path }) => path.length === 0);
    if (node) saved.states.push({ path: [node.key], time: [0, 0] });
    return node;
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

  /** Each guard in this chart is one call of a condition, which is quicker made from here. */
  protected override select(
    call: Call,
    place: Place,
    questions: Question[],
    args: Args,
    passed: number,
  ): Choice | undefined {
    if (this.extras !== undefined) return super.select(call, place, questions, args, passed);
    const { conditions } = this;
    for (let index = 0; index < questions.length; index++) {
      const reference = questions[index].params as ConditionRef | undefined;
      try {
        if (reference === undefined || conditions[reference.at].Evaluate()) return questions[index];
      } catch (error) {
        call.fail(error);
      }
    }
    return undefined;
  }

  /** A transition whose target was missing when the chart was made has none there. */
  protected override take(call: Call, choice: Choice, type: string): void {
    const reference = (choice as Question).params as ConditionRef | undefined;
    if (reference === undefined || (choice.transitions[0].target !== undefined && this.layout.isWhole)) {
      super.take(call, choice, type);
      return;
    }
    const { To } = this.links[reference.at];
    if (this.nodes.has(To)) super.take(call, this.choiceFor(To), type);
    else call.fail(unknownState(this.where(), To, this.nodes.keys()));
  }
}

const SPARE = { Condition: { Evaluate: () => false } } as Link;

/** Links, with spare ones that never hold up to the next power of two, so that a growing list needs few sizes of part. */
function padded(links: readonly Link[]): Link[] {
  return Array.from({ length: links.length && 2 ** Math.ceil(Math.log2(links.length)) }, (_, at) => links[at] ?? SPARE);
}
