import type { AnyActorLogic } from 'xstate';
import { actOf } from '../animated-state.js';
import { LIST } from '../state-node.js';
import type { Level, Member } from './level.js';
import { type Edge, EXIT, type LevelOutline, MISSING, type StateOutline } from './nested-layout.js';
import { guardLabelOf, type Way } from './route.js';

/** The key under which a coroutine state has the logic that runs it, so that only games with one download that. */
export const COROUTINE: unique symbol = /* @__PURE__ */ Symbol('coroutine');

/** One of the chart's transitions: its level, and its state unless it is from any. */
export interface Numbered {
  readonly way: Way;
  readonly level: Level;
  readonly from: Member | undefined;
}

/** What lets the transitions go that a state holds back. */
function holdOf({ holds, canExit, child }: Member): string | undefined {
  if (!holds) return undefined;
  if (canExit) return canExit.name && canExit.name !== 'canExit' ? `canExit [${canExit.name}]` : 'canExit';
  if (!child) return 'StateCanExit';
  return child.isParallel ? 'any region' : 'an exit transition';
}

/** A tree as plain data, with its states and transitions in the order in which the chart numbers them. */
export class TreeOutline {
  readonly members: Member[] = [];
  readonly ways: Numbered[] = [];
  coroutine: AnyActorLogic | undefined;
  readonly root: LevelOutline;

  constructor(
    root: Level,
    private readonly isAnimated: boolean,
  ) {
    this.root = this.level(root);
  }

  private level(level: Level): LevelOutline {
    const { members, isParallel, holder } = level;
    const positions = new Map<unknown, number>(members.map(({ id }, position) => [id, position]));
    const edgesOf = (ways: readonly Way[], from: Member | undefined): Edge[] =>
      ways.map((way) => {
        this.ways.push({ way, level, from });
        const target = way.isExit ? EXIT : (positions.get(way.To) ?? MISSING);
        return [way.trigger ?? (from ? 'frame' : 'interrupt'), target, guardLabelOf(way), !!way.force, !!way.reenter];
      });
    const any = edgesOf(level.any, undefined);
    const states = members.map((member): StateOutline => {
      const { key, label, isHooked, ghost, state, child } = member;
      const coroutine = (state as { [COROUTINE]?: AnyActorLogic })[COROUTINE];
      this.members.push(member);
      this.coroutine ??= coroutine;
      return {
        key,
        label,
        edges: edgesOf(member.node[LIST], member),
        isHooked,
        ghost,
        holds: holdOf(member),
        hasCoroutine: !!coroutine,
        act: this.isAnimated ? actOf(state) : undefined,
        child: child && this.level(child),
      };
    });
    return { isParallel, start: positions.get(level.start) ?? 0, remember: !!holder?.remember, any, states };
  }
}
