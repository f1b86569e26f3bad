import type { AnyActorLogic } from 'xstate';
import { actOf } from '../animated-state.js';
import { LIST } from '../state-node.js';
import type { Level, Member } from './level.js';
import { type Edge, EXIT, type LevelOutline, MISSING, type StateOutline } from './outline.js';
import { guardLabelOf, type Way } from './route.js';

/** The key under which a coroutine state has the logic that runs it, so that only games with one download that. */
export const COROUTINE: unique symbol = /* @__PURE__ */ Symbol('coroutine');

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
