import { CALLBACK, checkArgument, checkOptions, orNone, type Rule } from '../../runtime/options.js';
import type { AnimatedState, ClipNotice } from '../animated-state.js';
import { checkStay } from '../rules.js';
import { State } from '../state.js';

/** The functions that a `FunctionState` is made of. */
export interface StateFunctions {
  onEnter?: () => void;
  /** Runs on every `Update`. */
  onLogic?: (deltaTime: number) => void;
  onFixedUpdate?: (deltaTime: number) => void;
  onExit?: () => void;
  /** If its machine has an `animator`: what it plays, and what hears of that. */
  meta?: AnimatedState['meta'];
  onClip?: (name: string, event: ClipNotice) => void;
}

/** The checks of `StateFunctions`. */
export const FUNCTION_RULES: Record<keyof StateFunctions, Rule> = /* @__PURE__ */ orNone({
  onEnter: CALLBACK,
  onLogic: CALLBACK,
  onFixedUpdate: CALLBACK,
  onExit: CALLBACK,
  meta: [(value) => typeof value === 'object', 'an object'],
  onClip: CALLBACK,
});

const FUNCTIONS: unique symbol = /* @__PURE__ */ Symbol('functions');
const ACTIONS: unique symbol = /* @__PURE__ */ Symbol('actions');

/** A state of a `StateMachine` that is made of plain functions, with no class to write. It has no `Owner`. */
export class FunctionState extends State<never> implements AnimatedState {
  readonly meta: AnimatedState['meta'];
  readonly OnClip: StateFunctions['onClip'];
  /** @internal */
  readonly [FUNCTIONS]: StateFunctions;
  /** @internal */
  [ACTIONS]: Map<unknown, (data: never) => void> | undefined;

  constructor(functions: StateFunctions = {}) {
    super(undefined as never);
    checkOptions('FunctionState', functions, FUNCTION_RULES);
    checkStay(() => 'FunctionState: onLogic', functions.onLogic);
    this[FUNCTIONS] = functions;
    this.meta = functions.meta;
    this.OnClip = functions.onClip;
  }

  override OnEnter(): void {
    this[FUNCTIONS].onEnter?.();
  }

  override OnUpdate(deltaTime: number): void {
    this[FUNCTIONS].onLogic?.(deltaTime);
  }

  override OnFixedUpdate(deltaTime: number): void {
    this[FUNCTIONS].onFixedUpdate?.(deltaTime);
  }

  override OnExit(): void {
    this[FUNCTIONS].onExit?.();
  }

  /** Sets what the machine's `OnAction` of this name does while the state is active. It returns the state. */
  AddAction<TData>(name: string | number, action: (data: TData) => void): this {
    checkArgument('AddAction', 'the action', action, CALLBACK);
    this[ACTIONS] ??= new Map();
    this[ACTIONS].set(name, action);
    return this;
  }

  /** Runs the action of this name, if it has one. */
  OnAction(name: string | number, data?: unknown): void {
    this[ACTIONS]?.get(name)?.(data as never);
  }
}
