// A tree of machines as plain data: all that its chart depends on. Machines with the same outline share one chart.
import { animationOf, type StateAnimation } from '../animated-state.js';
import { LIST } from '../state-node.js';
import { guardLabelOf, type UserTransition } from './configured-transition.js';
import type { Level, TreeState } from './level.js';

/** One of the user's transitions. */
export interface TransitionOutline {
  /** Its position among all the tree's transitions. */
  number: number;
  /** Its event: `frame`, `interrupt` for one from any state, or its trigger. */
  type: string;
  /** Its target's position in its machine, unless it is an exit or that state has not been added. */
  target: number | undefined;
  isExit: boolean;
  /** What it waits for, in words, if anything. */
  label: string | undefined;
  force: boolean;
  reenter: boolean;
}

/** A machine, or parallel states. */
export interface LevelOutline {
  path: string;
  isParallel: boolean;
  start: number;
  remember: boolean;
  /** Some state of it holds transitions back. */
  canHold: boolean;
  /** It has listeners, or transitions with callbacks. */
  hasCallbacks: boolean;
  any: TransitionOutline[];
  states: StateOutline[];
}

/** A state. */
export interface StateOutline {
  /** Its position among all the tree's states. */
  number: number;
  path: string;
  key: string;
  label: string;
  transitions: TransitionOutline[];
  hasHooks: boolean;
  ghost: boolean;
  /** What lets its waiting transitions go, in words, if it holds them back. */
  holds: string | undefined;
  hasCanExit: boolean;
  animation: StateAnimation | undefined;
  child: LevelOutline | undefined;
}

function holdOf({ hasExitTime, canExit, child }: TreeState): string | undefined {
  if (!hasExitTime) return undefined;
  if (canExit) return canExit.name && canExit.name !== 'canExit' ? `canExit [${canExit.name}]` : 'canExit';
  if (!child) return 'StateCanExit';
  return child.isParallel ? 'any region' : 'an exit transition';
}

/** A tree's outline, and the states and transitions that its numbers stand for. */
export class Outline {
  readonly states: TreeState[] = [];
  readonly transitions: UserTransition[] = [];
  /** Where each of those starts: a state or, for one from any state, a machine. */
  readonly sources: (TreeState | Level)[] = [];
  readonly root: LevelOutline;

  constructor(
    root: Level,
    private readonly isAnimated: boolean,
  ) {
    this.root = this.level(root);
  }

  private level(level: Level): LevelOutline {
    const { path, isParallel, parentState, states, any, listeners } = level;
    const all = [any, ...states.map(({ node }) => node[LIST])].flat() as UserTransition[];
    return {
      path,
      isParallel,
      start: level.find(level.start)?.position ?? 0,
      remember: !!parentState?.remember,
      canHold: !isParallel && states.some(({ hasExitTime }) => hasExitTime),
      hasCallbacks: !!listeners || all.some(({ onTransition, afterTransition }) => onTransition || afterTransition),
      any: any.map((each) => this.transition(each, level, undefined)),
      states: states.map((each) => this.state(each)),
    };
  }

  private state(state: TreeState): StateOutline {
    const { path, key, label, hasHooks, ghost, node, level, child } = state;
    return {
      number: this.states.push(state) - 1,
      path,
      key,
      label,
      transitions: node[LIST].map((each) => this.transition(each, level, state)),
      hasHooks,
      ghost,
      holds: holdOf(state),
      hasCanExit: !!state.canExit,
      animation: this.isAnimated ? animationOf(state.hooks) : undefined,
      child: child && this.level(child),
    };
  }

  private transition(transition: UserTransition, level: Level, from: TreeState | undefined): TransitionOutline {
    this.sources.push(from ?? level);
    return {
      number: this.transitions.push(transition) - 1,
      type: transition.trigger ?? (from ? 'frame' : 'interrupt'),
      target: level.find(transition.To)?.position,
      isExit: !!transition.isExit,
      label: guardLabelOf(transition),
      force: !!transition.force,
      reenter: !!transition.reenter,
    };
  }
}
