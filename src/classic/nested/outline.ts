// A tree of machines as plain data: all that its chart depends on. Machines with the same outline share one chart.
import type { AnyActorLogic } from 'xstate';
import { type Act, actOf } from '../animated-state.js';
import type { StateId } from '../state-base.js';
import { LIST } from '../state-node.js';
import type { Level, Member } from './level.js';
import { guardLabelOf, type Way } from './route.js';

/** The key under which a coroutine state has the logic that runs it, so that only games with one download that. */
export const COROUTINE: unique symbol = /* @__PURE__ */ Symbol('coroutine');

/** The target of an exit transition, and of one whose state has not been added. */
export const EXIT = -2;
export const MISSING = -1;

/** One of the user's transitions. */
export interface Edge {
  /** Its number among all the tree's transitions. */
  at: number;
  /** Its event: `frame`, `interrupt` for one from any state, or its trigger. */
  type: string;
  /** Its target's position in its machine. */
  target: number;
  /** What it waits for, in words, if anything. */
  label: string | null;
  force: boolean;
  reenter: boolean;
  hasAfterTransition: boolean;
}

/** A machine, or parallel states. */
export interface LevelOutline {
  isParallel: boolean;
  start: number;
  remember: boolean;
  hasListeners: boolean;
  any: Edge[];
  states: StateOutline[];
}

/** A state. */
export interface StateOutline {
  /** Its place in a walk of the tree that visits parents first, and in one that visits children first. */
  number: number;
  rank: number;
  id: StateId;
  key: string;
  label: string;
  edges: Edge[];
  isHooked: boolean;
  ghost: boolean;
  /** What lets its waiting transitions go, in words, if it holds them back. */
  holds: string | undefined;
  hasCanExit: boolean;
  hasCoroutine: boolean;
  act: Act | undefined;
  child: LevelOutline | undefined;
}

/** One of the chart's transitions: its level, and its state unless it is from any. */
export interface Numbered {
  readonly way: Way;
  readonly level: Level;
  readonly from: Member | undefined;
}

function holdOf({ holds, canExit, child }: Member): string | undefined {
  if (!holds) return undefined;
  if (canExit) return canExit.name && canExit.name !== 'canExit' ? `canExit [${canExit.name}]` : 'canExit';
  if (!child) return 'StateCanExit';
  return child.isParallel ? 'any region' : 'an exit transition';
}

/** A tree's outline, with its states and transitions by their numbers. */
export class TreeOutline {
  readonly members: Member[] = [];
  readonly ways: Numbered[] = [];
  coroutine: AnyActorLogic | undefined;
  readonly root: LevelOutline;
  private ranked = 0;

  constructor(
    root: Level,
    private readonly isAnimated: boolean,
  ) {
    this.root = this.level(root);
  }

  private level(level: Level): LevelOutline {
    const { isParallel, holder, members } = level;
    const positions = new Map<unknown, number>(members.map(({ id }, position) => [id, position]));
    const edgesOf = (ways: readonly Way[], from: Member | undefined): Edge[] =>
      ways.map((way) => ({
        at: this.ways.push({ way, level, from }) - 1,
        type: way.trigger ?? (from ? 'frame' : 'interrupt'),
        target: way.isExit ? EXIT : (positions.get(way.To) ?? MISSING),
        label: guardLabelOf(way),
        force: !!way.force,
        reenter: !!way.reenter,
        hasAfterTransition: !!way.afterTransition,
      }));
    const any = edgesOf(level.any, undefined);
    const states = members.map((member): StateOutline => {
      const { id, key, label, isHooked, ghost, state, child } = member;
      const coroutine = (state as { [COROUTINE]?: AnyActorLogic })[COROUTINE];
      this.coroutine ??= coroutine;
      return {
        number: this.members.push(member) - 1,
        id,
        key,
        label,
        edges: edgesOf(member.node[LIST], member),
        isHooked,
        ghost,
        holds: holdOf(member),
        hasCanExit: !!member.canExit,
        hasCoroutine: !!coroutine,
        act: this.isAnimated ? actOf(state) : undefined,
        child: child && this.level(child),
        rank: this.ranked++,
      };
    });
    const start = positions.get(level.start) ?? 0;
    return { isParallel, start, remember: !!holder?.remember, hasListeners: !!level.listeners, any, states };
  }
}
