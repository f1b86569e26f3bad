import { Runner } from 'framechart';
import { playerMachine } from '../../../machines/player.js';
import playerChartSource from '../../../machines/player.ts?raw';
import { type Body, type Controls, STILL } from './body.js';
import * as fighterAdapter from './ways/fighter-adapter.js';
import fighterAdapterSource from './ways/fighter-adapter.ts?raw';
import { fighterMachine } from './ways/fighter-chart.js';
import fighterChartSource from './ways/fighter-chart.ts?raw';
import * as fighterHandRolled from './ways/fighter-handrolled.js';
import fighterHandRolledSource from './ways/fighter-handrolled.ts?raw';
import * as playerAdapter from './ways/player-adapter.js';
import playerAdapterSource from './ways/player-adapter.ts?raw';
import * as playerHandRolled from './ways/player-handrolled.js';
import playerHandRolledSource from './ways/player-handrolled.ts?raw';

/** What all three ways' machines have. */
export interface Machine {
  readonly curState: unknown;
  nextState: unknown;
}

/** A machine on a body, and the controller's `Update`. */
export interface Character {
  readonly machine: Machine;
  update(controls: Controls, deltaTime: number): void;
}

/** One way of writing a character: its source, and what that very source makes. */
export interface Way {
  readonly source: string;
  create(body: Body): Character;
}

/** The character of one of the two Unity tutorials. */
export interface Original {
  readonly title: string;
  readonly summary: string;
  /** Hand-rolled, through the adapter, and as a config. */
  readonly ways: readonly [Way, Way, Way];
  /** Input that goes through every state, as runs of so many frames. */
  readonly tour: readonly (readonly [frames: number, controls: Controls])[];
}

/** The first tutorial's `PlayerControl`. The machine runs before the input is read, so a key takes two frames to act. */
function player(body: Body, machine: Machine & { FSMRun(deltaTime: number): void }): Character {
  return {
    machine,
    update(controls: Controls, deltaTime: number): void {
      machine.FSMRun(deltaTime);
      body.read(controls, deltaTime);
      const wanted = controls.jump !== 0 ? 'jump' : body.moving ? 'move' : 'idle';
      // Asking for the current state would change nothing, but the panel would list it as refused on every frame.
      machine.nextState = wanted === machine.curState ? 0 : wanted;
    },
  };
}

/** The second tutorial's controller only reads the input. The machine's conditions do the rest. */
function fighter(body: Body, machine: Machine, run: (deltaTime: number) => void): Character {
  return {
    machine,
    update(controls: Controls, deltaTime: number): void {
      body.read(controls, deltaTime);
      run(deltaTime);
    },
  };
}

function fighterOfClasses(source: string, { create }: typeof fighterHandRolled | typeof fighterAdapter): Way {
  return {
    source,
    create(body: Body): Character {
      const machine = create(body);
      return fighter(body, machine, (deltaTime) => machine.Update(deltaTime));
    },
  };
}

const RIGHT: Controls = { ...STILL, horizontal: 1 };

/** The first tutorial's player, on `FSM`. */
export const PLAYER: Original = {
  title: 'FSM',
  summary: 'The controller picks the state with nextState. As in the original, jump screams and diagonals are faster.',
  ways: [
    { source: playerHandRolledSource, create: (body) => player(body, playerHandRolled.create(body)) },
    { source: playerAdapterSource, create: (body) => player(body, playerAdapter.create(body)) },
    { source: playerChartSource, create: (owner) => player(owner, new Runner(playerMachine, { owner })) },
  ],
  tour: [
    [90, RIGHT],
    [90, { ...STILL, jump: 1 }],
    [90, STILL],
  ],
};

/** The second tutorial's six states, on `StateMachine`. */
export const FIGHTER: Original = {
  title: 'StateMachine',
  summary: 'Each state has its own transitions, and the machine asks their conditions on every frame.',
  ways: [
    fighterOfClasses(fighterHandRolledSource, fighterHandRolled),
    fighterOfClasses(fighterAdapterSource, fighterAdapter),
    {
      source: fighterChartSource,
      create(owner: Body): Character {
        const runner = new Runner(fighterMachine, { owner, order: 'switch-first' });
        return fighter(owner, runner, (deltaTime) => runner.FSMRun(deltaTime));
      },
    },
  ],
  tour: [
    [90, RIGHT],
    [1, { ...STILL, attack: true }],
    [90, STILL],
    [90, { ...STILL, defend: true }],
    [10, { ...STILL, skill: true }],
    [120, STILL],
    [1, { ...STILL, fall: true }],
    [180, STILL],
  ],
};

/** An original's tour, frame by frame. */
export function tourOf({ tour }: Original): Controls[] {
  return tour.flatMap(([frames, controls]) => Array<Controls>(frames).fill(controls));
}
