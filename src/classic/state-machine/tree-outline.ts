import type { AnyActorLogic } from 'xstate';
import { animationOf } from '../animated-state.js';
import { LIST } from '../state-node.js';
import { guardLabelOf, type UserTransition } from './configured-transition.js';
import type { Level, TreeState } from './level.js';
import { type Edge, EXIT, type LevelOutline, MISSING, type StateOutline } from './outline.js';

/** The key under which a coroutine state has the logic that runs it, so that only games with one download that. */
export const COROUTINE: unique symbol = /* @__PURE__ */ Symbol('coroutine');

/** One of the chart's transitions: its level, and its state unless it is from any. */
export interface Numbered {
  readonly userTransition: UserTransition;
  readonly level: Level;
  readonly from: TreeState | undefined;
}

function holdOf({ holds, canExit, child }: TreeState): string | undefined {
  if (!holds) return undefined;
  if (canExit) return canExit.name && canExit.name !== 'canExit' ? `canExit [${canExit.name}]` : 'canExit';
  if (!child) return 'StateCanExit';
  return child.isParallel ? 'any region' : 'an exit transition';
}

/** A tree's outline, with its states and transitions by their numbers. */
export class TreeOutline {
  readonly members: TreeState[] = [];
  readonly userTransitions: Numbered[] = [];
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
    const edgesOf = (userTransitions: readonly UserTransition[], from: TreeState | undefined): Edge[] =>
      userTransitions.map((userTransition) => ({
        at: this.userTransitions.push({ userTransition, level, from }) - 1,
        type: userTransition.trigger ?? (from ? 'frame' : 'interrupt'),
        target: userTransition.isExit ? EXIT : (positions.get(userTransition.To) ?? MISSING),
        label: guardLabelOf(userTransition),
        force: !!userTransition.force,
        reenter: !!userTransition.reenter,
        hasAfterTransition: !!userTransition.afterTransition,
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
        animation: this.isAnimated ? animationOf(state) : undefined,
        child: child && this.level(child),
        rank: this.ranked++,
      };
    });
    const start = positions.get(level.start) ?? 0;
    return { isParallel, start, remember: !!holder?.remember, hasListeners: !!level.listeners, any, states };
  }
}
