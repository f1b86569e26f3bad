import { Crowd, Runner } from 'framechart';
import { Animator } from 'framechart/three';
import { createMachine } from 'xstate';
import { clips, makeModel, parameters } from '../three/rig.js';

export const machineOf = (config) =>
  createMachine({ id: 'hero', context: ({ input }) => ({ owner: input.owner }), ...config });

/** The ways to run a chart, each from the chart and its options. `run` plays a frame. */
export const drivers = {
  'a Runner': (chart, options) => {
    const machine = new Runner(chart, options);
    return { machine, run: (deltaTime) => machine.FSMRun(deltaTime) };
  },
  'a Runner with an actor': (chart, options) => {
    const made = drivers['a Runner'](chart, options);
    made.machine.actor.getSnapshot();
    return made;
  },
  'a crowd member': (chart, { owner, animator, order }) => {
    const crowd = new Crowd(chart, { order });
    return { machine: crowd.add(owner, undefined, { animator }), run: (deltaTime) => crowd.FSMRun(deltaTime) };
  },
};

/** A chart that drives an animator on the test rig. `layers` are its controller's, if it has one. Its owner is a list. */
export function stage(config, { layers = undefined, extraClips = [], drive = drivers['a Runner'], ...options } = {}) {
  const nodes = makeModel();
  const animator = new Animator(nodes.model, [...extraClips, ...clips], layers && { version: 1, parameters, layers });
  const log = [];
  const { machine, run } = drive(config.root ? config : machineOf(config), { owner: log, animator, ...options });
  const play = (frames, deltaTime = 1 / 60) => {
    for (let i = 0; i < frames; i++) run(deltaTime);
  };
  return { ...nodes, animator, machine, log, play, x: () => nodes.hips.position.x };
}

/** An action that notes a word on the owner. */
export const note =
  (word) =>
  ({ context }) =>
    context.owner.push(word);
