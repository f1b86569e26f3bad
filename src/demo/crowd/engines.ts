import { Crowd, Runner } from 'framechart';
import type { Inspectable } from 'framechart/inspect';
import type { AnimatorCrowdMember } from 'framechart/three';
import { type Actor, createActor } from 'xstate';
import { soldierMachine } from '../../../machines/crowd.js';
import { handRolledSoldier } from './handrolled-soldier.js';
import { Doing, type Recruit } from './recruit.js';

/** One way of running a machine for each recruit. */
export interface Engine {
  /** Whether its machines run their bodies themselves, by `meta.play`. */
  readonly drives?: boolean;
  add(recruit: Recruit, body: AnimatorCrowdMember): void;
  removeLast(): void;
  /** Runs a frame for some members, starting at `from`, and returns the index of the first that it did not run. */
  run(from: number, deltaTime: number): number;
  /** A member's machine, if it is of a kind that the panel can show. */
  inspect?(index: number): Inspectable;
}

/** How many members run between two looks at the clock. */
const BATCH = 500;

function crowd(): Engine {
  const all = new Crowd(soldierMachine);
  const members: ReturnType<typeof all.add>[] = [];
  return {
    drives: true,
    add: (recruit, animator) => members.push(all.add(recruit, undefined, { animator })),
    removeLast: () => all.remove(members.pop() as (typeof members)[number]),
    run(_from, deltaTime) {
      all.FSMRun(deltaTime);
      return members.length;
    },
    inspect: (index) => members[index],
  };
}

// The three below each have their own loop: a shared one would be slower for every engine that had used it before.

function runners(): Engine {
  const members: Runner<typeof soldierMachine>[] = [];
  return {
    drives: true,
    add: (owner, animator) => members.push(new Runner(soldierMachine, { owner, animator })),
    removeLast: () => members.pop()?.stop(),
    run(from, deltaTime) {
      const end = Math.min(from + BATCH, members.length);
      for (let index = from; index < end; index++) members[index].FSMRun(deltaTime);
      return end;
    },
    inspect: (index) => members[index],
  };
}

function plainXState(): Engine {
  const members: { recruit: Recruit; actor: Actor<typeof soldierMachine> }[] = [];
  return {
    add: (recruit) =>
      members.push({ recruit, actor: createActor(soldierMachine, { input: { owner: recruit } }).start() }),
    removeLast: () => members.pop()?.actor.stop(),
    run(from, deltaTime) {
      const end = Math.min(from + BATCH, members.length);
      for (let index = from; index < end; index++) {
        const { recruit, actor } = members[index];
        // XState has no stay actions. Calling them directly costs it less than a second event would.
        if (recruit.doing === Doing.wander) recruit.stroll(deltaTime);
        else if (recruit.doing === Doing.flee) recruit.run(deltaTime);
        else if (recruit.doing === Doing.idle || recruit.doing === Doing.rest) recruit.wait(deltaTime);
        else recruit.stare(deltaTime);
        actor.send({ type: 'frame' });
      }
      return end;
    },
  };
}

function handRolled(): Engine {
  const members: ReturnType<typeof handRolledSoldier>[] = [];
  return {
    add: (recruit) => members.push(handRolledSoldier(recruit)),
    removeLast: () => members.pop(),
    run(from, deltaTime) {
      const end = Math.min(from + BATCH, members.length);
      for (let index = from; index < end; index++) members[index].FSMRun(deltaTime);
      return end;
    },
  };
}

/** The engines on offer, with their colours in the plot. */
export const ENGINES = {
  crowd: {
    title: 'Crowd',
    about: 'One Crowd replays the steps that XState has computed',
    colour: '#f5b942',
    create: crowd,
  },
  runners: {
    title: 'Runners',
    about: 'A Runner each, which replays the steps that XState has computed',
    colour: '#6cb6ff',
    create: runners,
  },
  xstate: {
    title: 'Plain XState',
    about: 'An XState actor each, sent an event every frame',
    colour: '#ff6b6b',
    create: plainXState,
  },
  handrolled: {
    title: 'Hand-rolled',
    about: 'A class for each state, and no XState',
    colour: '#5fd38d',
    create: handRolled,
  },
};

/** The key of one of {@link ENGINES}. */
export type EngineName = keyof typeof ENGINES;
