import { describe, expect, it } from 'vitest';
import { graphOf } from '../../src/controller/parse-controller.js';

const parameters = { x: { type: 'float' }, z: { type: 'float' }, on: { type: 'bool' } };
const read = (state: object) =>
  graphOf({ version: 1, parameters, layers: [{ name: 'L', states: [{ name: 'S', ...state }] }] }).layers[0].chart
    .states[0];
const gait = (fields: object) => read({ blend: { type: 'gait', children: [], ...fields } }).motion.tree;

describe('a gait tree', () => {
  it('goes by a speed, and leaves a child with no "at" to be measured', () => {
    const tree = gait({ parameter: 'z', children: [{ clip: 'Walk' }, { clip: 'Run', at: 4, cycleOffset: 0 }, {}] });
    expect(tree).toMatchObject({ type: 'gait', parameters: [1], axes: ['z'] });
    expect(tree?.x).toEqual(Float64Array.of(Number.NaN, 4, Number.NaN));
    expect(tree?.children.map((child) => child.hasCycleOffset)).toEqual([false, true, false]);
  });

  it('goes by a velocity', () => {
    const tree = gait({ parameters: ['x', 'z'], children: [{ clip: 'Walk' }, { clip: 'Left', at: [2, 0] }] });
    expect(tree?.parameters).toEqual([0, 1]);
    expect([tree?.x, tree?.y]).toEqual([Float64Array.of(Number.NaN, 2), Float64Array.of(Number.NaN, 0)]);
  });

  it.each([
    [{}, /either "parameter".* or "parameters"/],
    [{ parameter: 'x', parameters: ['x', 'z'] }, /either "parameter".* or "parameters"/],
    [{ parameter: 'on' }, /blend.parameter.*"on" is a bool/],
    [{ parameter: 'x', children: [{ at: [0, 1] }] }, /children\[0\].at: expected number/],
    [{ parameters: ['x', 'z'], children: [{ at: 1 }] }, /children\[0\].at: expected/],
    [
      { parameter: 'x', children: [{ blend: { type: 'direct', children: [] } }] },
      /children\[0\].blend.*holds no trees/,
    ],
  ])('is refused, given %j', (fields, message) => {
    expect(() => gait(fields)).toThrow(message);
  });
});

describe('an event with "until"', () => {
  const events = [{ at: 0.8, until: 0.2, name: 'open' }];

  it('may run over the seam of a loop', () => {
    expect(read({ clip: 'A', events }).motion.events).toEqual(events);
  });

  it('may not end before it starts on a motion that plays once, by its own word or by its state’s', () => {
    expect(() => read({ clip: 'A', loop: false, events })).toThrow(/events\[0\].until.*only a looping motion/);
    const blend = { type: '1d', parameter: 'x', children: [{ clip: 'A', at: 0, events }] };
    expect(() => read({ loop: false, blend })).toThrow(/children\[0\].events\[0\].until/);
  });
});

describe('the defaults', () => {
  it('are root motion, a plain fade, and one event of each name', () => {
    const settings = (rootMotion?: boolean, inertial?: boolean, events?: string) => {
      const blend = { type: 'direct', children: [], events };
      const state = read({ rootMotion, blend, transitions: [{ to: 'S', exitTime: 1, inertial }] });
      return [state.rootMotion, state.links[0].inertial, state.motion.tree?.events];
    };
    expect(settings()).toEqual([true, false, 'byName']);
    expect(settings(false, true, 'all')).toEqual([false, true, 'all']);
  });
});
