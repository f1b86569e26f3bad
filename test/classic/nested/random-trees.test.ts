import { Condition, FunctionState, ParallelStates, StateMachine } from 'framechart';
import { expect, test } from 'vitest';
import { transition } from 'xstate';
import { seeded } from '../../support/calls.js';

const TRIGGERS = ['t', 'u'];
const RUNS = Number(process.env.RUNS ?? 40);

/** A tree of machines and parallel states, with every option. Its conditions read the bits of `world.flags`. */
function randomTree(seed: number) {
  const { below, chance, pick } = seeded(seed);
  const world = { flags: 0, hooks: [] };
  const machines = [];
  const flag = () => {
    const bit = 1 << below(6);
    return () => (world.flags & bit) > 0;
  };
  const say = (text) => () => world.hooks.push(text);
  const leaf = (name) =>
    new FunctionState({ onEnter: say(`+${name}`), onLogic: say(`=${name}`), onExit: say(`-${name}`) });
  const add = (parent, key, name, depth, options) => {
    if (depth > 1 || chance(0.55)) parent.AddState(key, leaf(name), options);
    else {
      const isMachine = chance(0.65);
      const child = (isMachine ? machine : parallel)(name, depth + 1);
      parent.AddState(key, child, { ...options, hooks: leaf(name), remember: isMachine && chance(0.4) });
    }
  };
  const parallel = (name, depth) => {
    const made = new ParallelStates();
    for (const key of 'pq') add(made, key, name + key, depth - 1, { canExit: chance(0.25) ? flag() : undefined });
    return made;
  };
  const machine = (name, depth) => {
    const made = new StateMachine();
    const keys = [...'abcd'].slice(0, 2 + below(3));
    const ghosts = keys.slice(0, -1).filter(() => chance(0.25));
    for (const key of keys) {
      const exitTime = { canExit: chance(0.25) ? flag() : undefined, needsExitTime: chance(0.2) };
      add(made, key, name + key, depth, { ...exitTime, ghost: ghosts.includes(key) });
    }
    for (let count = 0; count <= keys.length * 2; count++) {
      const from = pick(keys);
      // Ghosts lead on to later states, so that they make no cycle.
      const to = pick(ghosts.includes(from) ? keys.filter((key) => key > from) : keys);
      const condition = chance(0.8) ? new Condition(flag()) : null;
      const options = {
        trigger: chance(0.5) ? pick(TRIGGERS) : undefined,
        after: chance(0.15) ? 0.5 : undefined,
        force: chance(0.15),
        recheck: chance(0.25),
        onTransition: chance(0.15) ? say(`(${name}${count}`) : undefined,
      };
      if (chance(0.6)) made.AddTransition(from, to, condition, options);
      else if (chance(0.45)) made.AddAnyTransition(to, condition, options);
      else made.AddExitTransition(from, condition, options);
    }
    made.SetStartState(pick(keys));
    machines.push(made);
    return made;
  };
  const root = machine('', 0);
  root.Init();
  world.hooks.length = 0;
  return { root, world, machines };
}

/** Makes one random call, and returns the hooks that ran. */
function play({ root, world, machines }, seed: number) {
  const { below, chance, pick } = seeded(seed);
  const machine = pick(machines.filter(({ curState }) => curState !== null));
  world.flags = below(64);
  if (chance(0.6)) root.Update(0.25);
  else if (chance(0.5)) machine.Trigger(pick(TRIGGERS));
  else if (chance(0.4)) machine.RequestStateChange(pick(['a', 'b']));
  else machine.StateCanExit();
  return world.hooks.splice(0);
}

test("XState's pure transition() foretells every trigger, in parallel states too, and runs no hook", () => {
  let moves = 0;
  for (let run = 0; run < RUNS; run++) {
    const tree = randomTree(run);
    const { root, world } = tree;
    for (let step = 0; step < 30; step++) {
      play(tree, run * 100 + step);
      const [type, before] = [TRIGGERS[step % 2], root.GetActiveHierarchyPath()];
      const [next] = transition(root.machine, root.getSnapshot(), { type });
      expect(world.hooks).toEqual([]);
      root.Trigger(type);
      expect([root.value, root.getSnapshot().context], `run ${run}, step ${step}`).toEqual([next.value, next.context]);
      if (root.GetActiveHierarchyPath() !== before) moves++;
    }
  }
  expect(moves).toBeGreaterThan(RUNS * 3);
});

test('a tree that is restored from another before every call runs the same hooks', () => {
  for (let run = 0; run < RUNS; run++) {
    const [first, second] = [randomTree(run), randomTree(run)];
    for (let step = 0; step < 30; step++) {
      second.root.restore(JSON.parse(JSON.stringify(first.root.save())));
      expect(play(second, run * 100 + step), `run ${run}, step ${step}`).toEqual(play(first, run * 100 + step));
      play(second, step);
      second.world.hooks.length = 0;
    }
  }
});
