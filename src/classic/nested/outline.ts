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

  /**
   * With `targets`, it is only the part that leads to those states and to the current ones. That has numbers for names,
   * so that the same few parts come up again and again.
   */
  constructor(
    root: Level,
    private readonly isAnimated: boolean,
    private readonly targets?: readonly Member[],
  ) {
    this.root = this.level(root);
  }

  private membersOf(level: Level): readonly Member[] {
    if (!this.targets || level.isParallel) return level.members;
    const start = level.holder && level.find(level.start);
    const wanted = [level.current, start, ...this.targets.filter((member) => member.level === level)];
    return [...new Set(wanted)].filter((member) => member !== undefined);
  }

  private level(level: Level): LevelOutline {
    const { isParallel, holder } = level;
    const isWhole = !this.targets;
    const members = this.membersOf(level);
    const positions = new Map<unknown, number>(members.map(({ id }, position) => [id, position]));
    const edgesOf = (ways: readonly Way[], from: Member | undefined): Edge[] =>
      ways.map((way) => {
        this.ways.push({ way, level, from });
        const target = way.isExit ? EXIT : (positions.get(way.To) ?? MISSING);
        const label = isWhole ? guardLabelOf(way) : 'condition';
        return [way.trigger ?? (from ? 'frame' : 'interrupt'), target, label, !!way.force, !!way.reenter];
      });
    const any = edgesOf(level.any, undefined);
    const states = members.map((member): StateOutline => {
      const { key, label, isHooked, ghost, state, child } = member;
      const coroutine = (state as { [COROUTINE]?: AnyActorLogic })[COROUTINE];
      const number = `${this.members.push(member) - 1}`;
      this.coroutine ??= coroutine;
      return {
        key: isWhole ? key : number,
        label: isWhole ? label : number,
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
