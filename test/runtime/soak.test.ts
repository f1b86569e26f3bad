import * as framechart from 'framechart';
import { describe, expect, test } from 'vitest';
import { chart, seeded } from '../support/calls.js';
import { fsmProgram, stateMachineProgram } from '../support/random-program.js';

const { Condition, Crowd, FSM, Runner, State, StateBase, StateMachine } = framechart;

/** `SOAK=full` runs a million frames and 100,000 machines of each kind. */
const SCALE = process.env.SOAK === 'full' ? 1 : 0.1;
const FRAMES = 1_000_000 * SCALE;
const MACHINES = 100_000 * SCALE;
const TIMEOUT = 600_000;

function heap() {
  gc();
  gc();
  return process.memoryUsage().heapUsed;
}

/** Runs `work` `count` times, and returns how much the heap grew over the second half. */
function growth(count, work) {
  for (let index = 0; index < count / 2; index++) work();
  const before = heap();
  for (let index = 0; index < count / 2; index++) work();
  return heap() - before;
}

/** Checks that no state is entered twice or left twice running. */
function ledger() {
  const inside = new Set();
  const tally = { inside, entries: 0, faults: 0 };
  tally.enter = (name) => {
    tally.entries++;
    if (inside.has(name)) tally.faults++;
    inside.add(name);
  };
  tally.exit = (name) => {
    if (!inside.delete(name)) tally.faults++;
  };
  return tally;
}

const ignoringErrors = (work) => {
  try {
    work();
  } catch {}
};

describe('under throwing hooks, bad deltas and requests from hooks, every enter has one exit and the heap is flat', () => {
  test.each([
    ['an FSM whose states come and go', (see) => fsmProgram(framechart, 1, see, { enterInitial: true })],
    ['a StateMachine whose transitions come and go', (see) => stateMachineProgram(framechart, 2, see, 12)],
  ])('%s', { timeout: TIMEOUT }, (_, program) => {
    const tally = ledger();
    let stays = 0;
    const { machine, frame } = program((text) => {
      const [hook, name] = text.split(' ', 2);
      if (hook === 'OnEnter') tally.enter(name);
      else if (hook === 'OnExit') tally.exit(name);
      else if (hook === 'OnStay' || hook === 'OnUpdate') stays++;
    });
    // The chart of every shape that it passes through is remembered, up to a bound of a few megabytes.
    expect(growth(FRAMES, frame)).toBeLessThan(12e6);
    const before = stays;
    ignoringErrors(() => machine.FSMRun(0.1));
    ignoringErrors(() => machine.stop());
    expect([stays - before, tally.faults, tally.inside.size]).toEqual([1, 0, 0]);
    expect(tally.entries).toBeGreaterThan(FRAMES / 20);
  });

  test.each(['Runner', 'Crowd'])('a nested chart in a %s', { timeout: TIMEOUT }, (kind) => {
    const random = seeded(3);
    const tally = ledger();
    const started = [];
    const meddle = () => {
      if (random.chance(0.1))
        started.forEach((each) => {
          each.nextState = random.pick(['a', 'b', 'c', 'd', 'nowhere']);
        });
      if (random.chance(0.02)) started[0]?.send({ type: 'next.d' });
      if (started.length > 0 && random.chance(0.05)) throw new Error('boom');
      return random.chance(0.02);
    };
    const state = (id, target, rest?) => ({
      id,
      entry: [() => tally.enter(id), meddle],
      exit: [meddle, () => tally.exit(id)],
      meta: { onStay: meddle },
      on: { frame: { guard: meddle, target } },
      after: { 400: target },
      ...rest,
    });
    const machine = chart({
      initial: 'both',
      on: {
        interrupt: { guard: meddle, target: '#d' },
        ...Object.fromEntries([...'abcd'].map((id) => [`next.${id}`, `#${id}`])),
      },
      states: {
        both: state('both', '#d', {
          type: 'parallel',
          states: {
            left: { initial: 'a', states: { a: state('a', 'b'), b: state('b', 'a'), last: { type: 'history' } } },
            c: state('c', 'c'),
          },
        }),
        d: state('d', 'both.left.last'),
      },
    });
    const driver = kind === 'Crowd' ? new Crowd(machine) : new Runner(machine);
    started.push(kind === 'Crowd' ? driver.add({}) : driver);
    const frame = () => ignoringErrors(() => driver.FSMRun(random.chance(0.01) ? Number.NaN : 1 / 60));
    expect(growth(FRAMES, frame)).toBeLessThan(1e6);
    const [running] = started.splice(0);
    running.send({ type: 'next.b' });
    expect(running.matches('both.left.b')).toBe(true);
    running.stop();
    expect([tally.faults, tally.inside.size]).toEqual([0, 0]);
    expect(tally.entries).toBeGreaterThan(FRAMES / 20);
  });
});

describe('machines that are made and stopped leave nothing behind', () => {
  const machine = chart({
    initial: 'a',
    states: { a: { meta: { onStay() {} }, on: { frame: 'b' } }, b: { after: { 5000: 'a' } } },
  });
  const crowd = new Crowd(machine);
  const makers = {
    Runner: (owner) => new Runner(machine, { owner }),
    member: (owner) => crowd.add(owner),
    FSM(owner) {
      const fsm = new FSM(1);
      fsm.AddState(1, new StateBase(1, owner));
      return fsm;
    },
    StateMachine(owner) {
      const made = new StateMachine();
      made.AddState(0, new State(owner)).AddTransition(0, new Condition(() => !!owner));
      made.SetState(0);
      return made;
    },
  };

  test.each(Object.keys(makers))('%s', { timeout: TIMEOUT }, async (kind) => {
    const live = (owner = {}) => {
      const made = makers[kind](owner);
      made.FSMRun(0.1);
      if (!crowd.remove(made)) made.stop();
      return owner;
    };
    const first = new WeakRef(live());
    expect(growth(MACHINES, live)).toBeLessThan(300_000);
    const last = new WeakRef(live());
    // While V8 compiles a function in the background, it holds on to objects that the function has seen.
    for (let tries = 0; tries < 50; tries++) {
      await new Promise((resolve) => setTimeout(resolve, tries));
      heap();
      if (!first.deref() && !last.deref()) break;
    }
    expect([first.deref(), last.deref()]).toEqual([undefined, undefined]);
  });
});
