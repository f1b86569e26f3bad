import type { Condition } from '../classic/condition.js';
import {
  checkState,
  duplicateState,
  MACHINE_RULES,
  machineAt,
  notStarted,
  type StateMachineOptions,
} from '../classic/rules.js';
import type { State } from '../classic/state.js';
import { appended, LIST, StateNode } from '../classic/state-node.js';
import { Transition } from '../classic/transition.js';
import {
  badDeltaTime,
  isDeltaTime,
  MAX_FAN_OUT,
  MAX_TRANSITIONS,
  quote,
  reentrantCall,
  transitionCycle,
  unknownState,
} from '../runtime/errors.js';
import { checkOptions, FLAG } from '../runtime/options.js';
import { coarsePart } from '../runtime/time/seconds.js';
import { StopOrError } from './stop-or-error.js';

type AnyTransition<TKey> = Transition<TKey> & { reenter?: boolean };

const NONE: readonly never[] = [];

/** The inside of the hand-rolled `StateMachine`: a map of nodes, and a loop over their transitions. */
export class StateMachineCore<TKey extends number | string, TOwner> {
  private node: StateNode<TKey, TOwner> | undefined = undefined;
  private any: readonly AnyTransition<TKey>[] = NONE;
  private next: TKey | null = null;
  /** A call is running. It is cleared in a `finally`, since a long chain of machines can overflow the stack anywhere. */
  private busy = false;
  private stopOrError: StopOrError | undefined = undefined;
  /** Keys that hooks have passed to `SetState`, each with how many switches in a row have led to it. */
  private waiting: [key: TKey, chain: number][] | undefined = undefined;
  private chain = 0;
  /** The time in state. See seconds.ts. */
  private coarse = 0;
  private fine = 0;
  private readonly nodes = new Map<TKey, StateNode<TKey, TOwner>>();
  private readonly title: string;

  constructor(options: StateMachineOptions) {
    checkOptions('StateMachine', options, MACHINE_RULES);
    this.title = options.name ?? 'StateMachine';
  }

  get curState(): TKey | null {
    return this.node ? this.node.Key : null;
  }

  get timeInState(): number {
    return this.coarse + this.fine;
  }

  get nextState(): TKey | null {
    return this.next;
  }

  set nextState(key: TKey | null) {
    if (key !== null) this.stopOrError?.ignore(this.where(), 'nextState');
    this.next = key;
  }

  AddState(key: TKey, state: State<TOwner>): StateNode<TKey, TOwner> {
    checkState(() => this.where(), key, state, 'OnUpdate');
    if (this.nodes.has(key)) throw duplicateState(this.where(), key);
    this.nodes.set(key, new StateNode(key, state));
    return this.nodeOf(key);
  }

  AddTransition(from: TKey, to: TKey, condition: Condition): void {
    this.nodeOf(from).AddTransition(to, condition);
  }

  AddAnyTransition(to: TKey, condition: Condition, options: { reenter?: boolean }): void {
    checkOptions(() => this.where(), options, { reenter: FLAG });
    this.any = appended(this.any, Object.assign(new Transition(to, condition), { reenter: !!options.reenter }));
  }

  SetState(key: TKey): void {
    this.nodeOf(key);
    this.stopOrError?.ignore(this.where(), `SetState(${quote(key)})`);
    if (this.stopOrError?.stopping) return;
    this.waiting ??= [];
    this.waiting.push([key, this.chain]);
    this.endIfIdle();
  }

  Update(deltaTime: number): void {
    if (!this.begin('Update', deltaTime)) return;
    try {
      const part = coarsePart(deltaTime);
      this.coarse += part;
      this.fine += deltaTime - part;
      const request = this.next === null ? undefined : this.takeRequest();
      const node = this.node as StateNode<TKey, TOwner>;
      const to = this.firstToHold(this.any, node) ?? request ?? this.firstToHold(node[LIST], undefined);
      if (to !== undefined) this.switchTo(to);
      if (this.waiting !== undefined || this.stopOrError !== undefined) this.settle();
      this.chain = 0;
      try {
        if (this.stopOrError === undefined || !this.stopOrError.stopped) this.node?.State.OnUpdate(deltaTime);
      } catch (error) {
        this.needStopOrError().fail(error);
      }
      this.end();
    } finally {
      this.busy = false;
    }
  }

  FixedUpdate(deltaTime: number): void {
    if (!this.begin('FixedUpdate', deltaTime)) return;
    try {
      try {
        this.node?.State.OnFixedUpdate(deltaTime);
      } catch (error) {
        this.needStopOrError().fail(error);
      }
      this.end();
    } finally {
      this.busy = false;
    }
  }

  stop(): void {
    this.needStopOrError().stopping = true;
    this.endIfIdle();
  }

  private where(): string {
    return machineAt(this.title, this.curState);
  }

  private needStopOrError(): StopOrError {
    this.stopOrError ??= new StopOrError();
    return this.stopOrError;
  }

  /** Begins a frame, unless the machine has stopped. */
  private begin(method: string, deltaTime: number): boolean {
    if (!isDeltaTime(deltaTime)) throw badDeltaTime(this.where(), deltaTime);
    if (this.busy === true) throw reentrantCall(this.where(), method);
    if (this.stopOrError?.stopped) return false;
    if (this.node === undefined) throw notStarted(this.where());
    this.busy = true;
    return true;
  }

  /** Does what has just been asked for, unless a running call will. */
  private endIfIdle(): void {
    if (this.busy) return;
    this.busy = true;
    try {
      this.end();
    } finally {
      this.busy = false;
    }
  }

  /** Ends a call, and throws its first error. */
  private end(): void {
    if (this.waiting !== undefined || this.stopOrError !== undefined) this.settle();
    this.stopOrError?.raise();
  }

  /** Does what hooks have asked for and had to wait. */
  private settle(): void {
    const waiting = this.waiting;
    if (waiting) {
      const { length } = waiting;
      const cycle = new Set<TKey>();
      for (const [key, chain] of waiting) {
        // A cycle that branches would fill the memory before any of its chains grew long.
        this.chain = waiting.length - length > MAX_FAN_OUT ? Math.max(this.chain, MAX_TRANSITIONS / 2) : chain;
        if (this.chain >= MAX_TRANSITIONS) {
          this.needStopOrError().fail(transitionCycle(this.where(), cycle));
          break;
        }
        if (this.chain >= MAX_TRANSITIONS / 2) cycle.add(key);
        this.switchTo(key);
      }
      this.waiting = undefined;
      this.chain = 0;
    }
    if (this.stopOrError?.stopping) this.stopOrError.settle(this.exit.bind(this));
  }

  private nodeOf(key: TKey): StateNode<TKey, TOwner> {
    const node = this.nodes.get(key);
    if (!node) throw unknownState(this.where(), key, this.nodes.keys());
    return node;
  }

  private find(key: TKey): StateNode<TKey, TOwner> | undefined {
    const node = this.nodes.get(key);
    if (!node) this.needStopOrError().fail(unknownState(this.where(), key, this.nodes.keys()));
    return node;
  }

  private takeRequest(): TKey | undefined {
    const node = this.find(this.next as TKey);
    this.next = null;
    return node === this.node ? undefined : node?.Key;
  }

  /** The target of the first transition that holds. One to `skipped` is not asked, unless it re-enters. */
  private firstToHold(
    list: readonly AnyTransition<TKey>[],
    skipped: StateNode<TKey, TOwner> | undefined,
  ): TKey | undefined {
    for (let index = 0, { length } = list; index < length; index++) {
      const transition = list[index];
      if (skipped !== undefined && transition.To === skipped.Key && !transition.reenter) continue;
      try {
        if (transition.Condition.Evaluate()) return transition.To;
      } catch (error) {
        this.needStopOrError().fail(error);
      }
    }
    return undefined;
  }

  private exit(): void {
    try {
      this.node?.State.OnExit();
    } catch (error) {
      this.needStopOrError().fail(error);
    }
  }

  private switchTo(key: TKey): void {
    const node = this.find(key);
    if (!node) return;
    this.chain++;
    this.exit();
    this.node = node;
    this.coarse = this.fine = 0;
    try {
      node.State.OnEnter();
    } catch (error) {
      this.needStopOrError().fail(error);
    }
  }
}
