import { expect, test } from 'vitest';
import { transition } from 'xstate';
import { ACTOR_TIMES } from '../support/random-chart.js';
import { pathOf, recorded, recordings } from './recorded-machine.js';

const outcome = ({ calls, path }) => ({ calls, path });

test.each(ACTOR_TIMES)('a StateMachine with %s matches every recording of UnityHFSM, call for call', (_, from) => {
  expect(recordings).toHaveLength(60);
  for (const [run, { machine: definition, steps }] of recordings.entries()) {
    const { machine, play } = recorded(definition);
    for (const [index, step] of steps.entries()) {
      const actor = index >= from && machine.actor;
      expect(play(step), `run ${run}, step ${index}`).toEqual(outcome(step));
      expect(machine.GetActiveHierarchyPath()).toBe(`/${step.path.join('/')}`);
      if (actor) expect(pathOf(actor.getSnapshot().value)).toEqual(step.path);
    }
  }
});

test("at every trigger of every recording, XState's pure transition() foretells the state, and runs no hook", () => {
  let moves = 0;
  for (const [run, { machine: definition, steps }] of recordings.entries()) {
    const { machine, play } = recorded(definition);
    for (const [index, step] of steps.entries()) {
      if (step.op === 'trigger') {
        const { calls, path } = play({ flags: step.flags });
        const [next] = transition(machine.machine, machine.getSnapshot(), { type: step.name });
        expect([pathOf(next.value), calls], `run ${run}, step ${index}`).toEqual([step.path, []]);
        expect(pathOf(machine.value)).toEqual(path);
        expect(play(step)).toEqual(outcome(step));
        // What is left waiting is the same too.
        expect(machine.getSnapshot().context).toEqual(next.context);
        if (`${path}` !== `${step.path}`) moves++;
      } else play(step);
    }
  }
  expect(moves).toBeGreaterThan(10);
});

test('a save at any step of a recording, restored into a new machine, gives the same calls from there on', () => {
  for (const [run, { machine: definition, steps }] of recordings.entries()) {
    const first = recorded(definition);
    for (const [index, step] of steps.entries()) {
      const second = recorded(definition);
      second.machine.restore(JSON.parse(JSON.stringify(first.machine.save())));
      const rest = steps.slice(index);
      // Comparing text is many times quicker, and there are 50,000 steps.
      expect(JSON.stringify(rest.map(second.play)), `run ${run}, step ${index}`).toBe(
        JSON.stringify(rest.map(outcome)),
      );
      first.play(step);
    }
  }
});

test('a machine that is rolled back to an earlier save, and has its chart made again, plays the same', () => {
  for (const { machine: definition, steps } of recordings.slice(30)) {
    const { machine, play } = recorded(definition);
    for (const [index, step] of steps.entries()) {
      const saved = machine.save();
      for (const later of steps.slice(index, index + 3)) play(later);
      machine.restore(saved);
      if (index % 8 === 4) machine.AddAnyTransition(definition.start, null, { trigger: `unused ${index}` });
      expect(play(step)).toEqual(outcome(step));
    }
  }
});
