import { describe, expect, it } from 'vitest';
import { drivers, machineOf } from '../link/stage.js';
import { thrown } from '../three/rig.js';

const chart = machineOf({
  initial: 'attack',
  states: {
    idle: { on: { 'next.attack': 'attack', 'next.jump': 'jump' } },
    attack: { after: { 500: 'idle' } },
    jump: { after: { 50: 'idle' } },
  },
});

describe.each(Object.entries(drivers))('a buffered request in %s', (_, drive) => {
  function pressed(frame, act = () => {}) {
    const { machine, run } = drive(chart, {});
    const entered = [];
    for (let i = 0; i < 70; i++) {
      if (i === frame) machine.bufferRequest('attack', 0.2);
      act(machine, i);
      run(1 / 60);
      if (machine.timeInState === 0) entered.push(`${machine.curState} ${i + 1}`);
    }
    return entered;
  }

  it('counts if it is just too early, and only once; and is dropped if it is much too early', () => {
    expect(pressed(18)).toEqual(['attack 30', 'idle 60']);
    expect(pressed(17)).toEqual(['idle 30']);
    expect(pressed(35)).toEqual(['idle 30', 'attack 36', 'idle 66']);
  });

  it('gives way to nextState for a frame, and to a later press or to 0 for good', () => {
    const at = (frame, work) => (machine, i) => i === frame && work(machine);
    expect(
      pressed(
        25,
        at(29, (machine) => Object.assign(machine, { nextState: 'jump' })),
      ),
    ).toEqual(['jump 30', 'attack 33', 'idle 63']);
    expect(
      pressed(
        25,
        at(27, (machine) => machine.bufferRequest('jump', 1)),
      ),
    ).toEqual(['jump 30', 'idle 33']);
    expect(
      pressed(
        25,
        at(27, (machine) => machine.bufferRequest(0, 0)),
      ),
    ).toEqual(['idle 30']);
  });

  it('is part of a save, and of no other', () => {
    const restore = (machine, saved) => machine.restore(JSON.parse(JSON.stringify(saved)));
    for (const frame of [17, 18])
      expect(pressed(frame, (machine) => restore(machine, machine.save()))).toEqual(pressed(frame));
    let before = null;
    const undo = (machine, i) => {
      if (i === 19) before = machine.save();
      if (i === 21) restore(machine, before);
    };
    expect(pressed(20, undo)).toEqual(['idle 32']);
  });

  it('is refused at once for an unknown name or a bad time', () => {
    const { machine } = drive(chart, {});
    expect(thrown(() => machine.bufferRequest('atack', 1)).code).toBe('UNKNOWN_STATE');
    for (const seconds of [undefined, -1, Number.NaN])
      expect(thrown(() => machine.bufferRequest('attack', seconds)).code).toBe('BAD_ARGUMENT');
    expect(thrown(() => machine.restore({ ...machine.save(), buffered: { request: 'gone', seconds: 1 } })).code).toBe(
      'BAD_SAVE',
    );
  });
});
