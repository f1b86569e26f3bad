import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { animate, ramp, state } from './rig.js';

const once = (fields = {}, transition = {}) => ({
  states: [
    { name: 'Once', clip: 'Ramp', loop: false, ...fields, transitions: [{ to: 'Slow', exitTime: 1, ...transition }] },
    state('Slow'),
  ],
});
const marks = [
  { at: 1, name: 'end' },
  { at: 0, name: 'start' },
  { at: 0.5, name: 'middle' },
];

describe('exit time', () => {
  it.each([
    [1, 60, 60],
    [1, 144, 144],
    [2, 60, 30],
    [0.25, 60, 240],
    [-1, 60, 60],
    [-3, 30, 10],
  ])('at speed %d and %d steps a second is reached on step %d', (speed, rate, steps) => {
    const { run, at } = animate(once({ speed }));
    run(steps - 1, 1 / rate);
    expect(at()).toBe('Once');
    run(1, 1 / rate);
    expect(at()).toBe('Slow');
  });

  it('is reached on time by a clip whose length is a 32-bit float', () => {
    const { run, at } = animate(once({ clip: 'Short' }), { extraClips: [ramp('Short', 0, 1, Math.fround(0.3))] });
    run(18);
    expect(at()).toBe('Slow');
  });

  it('agrees with the normalised time that current() reports', () => {
    const extraClips = [ramp('Short', 0, 1, Math.fround(0.3))];
    const { animator, run } = animate({ states: [state('Short')] }, { extraClips });
    run(18);
    expect(animator.current().normalizedTime).toBe(1);
  });

  it('carries leftover time into the next state and its fade', () => {
    const { run, x } = animate(once({}, { duration: 1 }));
    run(1, 1.5);
    expect(x()).toBeCloseTo(0.5 * 1 + 0.5 * 0.25, 9);
  });

  it('is crossed twice by one long step', () => {
    const { run, at, x } = animate({
      states: [state('A', { to: 'B', exitTime: 1 }), state('B', { to: 'Ramp', exitTime: 1 }), state('Ramp')],
    });
    run(1, 2.25);
    expect([at(), x()]).toEqual(['Ramp', 0.25]);
  });

  it('stays open after a one-shot has ended, for a condition that comes late', () => {
    const { animator, run, at, x } = animate(once({}, { exitTime: 0.9, when: [['on']] }));
    run(200);
    expect([at(), x()]).toEqual(['Once', 1]);
    animator.setBool('on', true);
    run(1);
    expect(at()).toBe('Slow');
  });

  it('comes round once a loop on a looping clip', () => {
    const { animator, run, at } = animate(once({ loop: true }, { exitTime: 0.5, when: [['on']] }));
    run(30);
    animator.setBool('on', true);
    run(59);
    expect(at()).toBe('Once');
    run(1);
    expect(at()).toBe('Slow');
  });

  it('stays open above 1 on a looping clip', () => {
    const { animator, run, at } = animate(once({ loop: true }, { exitTime: 1.5, when: [['on']] }));
    run(100);
    animator.setBool('on', true);
    run(1);
    expect(at()).toBe('Slow');
  });

  it('of 0 does not fire on the first frame', () => {
    const { run, at } = animate(once({}, { exitTime: 0 }));
    run(1);
    expect(at()).toBe('Once');
    run(1);
    expect(at()).toBe('Slow');
  });

  it.each([true, false])('just above 0 is taken on the first frame (loop: %s)', (loop) => {
    const { run, at } = animate(once({ loop }, { exitTime: 3e-10 }));
    run(1);
    expect(at()).toBe('Slow');
  });

  it('just above 0, in a ring, does not spin', () => {
    const { run, calls } = animate({
      states: [state('A', { to: 'B', exitTime: 1e-6 }), state('B', { to: 'A', exitTime: 1e-6 })],
    });
    run(1);
    expect(calls.filter((call) => call.startsWith('exit'))).toHaveLength(16);
  });

  it('counts a state with no motion, or a single pose, as one second', () => {
    for (const clip of [undefined, 'Still']) {
      const { run, at } = animate(once({ clip }));
      run(59);
      expect(at()).toBe('Once');
      run(1);
      expect(at()).toBe('Slow');
    }
  });

  it('of a clip that is fading out cannot end the state that replaced it', () => {
    const { animator, run, at, x } = animate({
      states: [
        { ...state('A', { to: 'C', exitTime: 1 }), loop: false },
        { ...state('B', { to: 'D', exitTime: 1 }), loop: false },
        state('C'),
        state('D'),
      ],
    });
    run(54);
    animator.crossFade('B', 0.5);
    run(59);
    expect([at(), x()]).toEqual(['B', 20]);
    run(1);
    expect(at()).toBe('D');
  });

  it('is still exact after an hour', () => {
    const { run, at } = animate({ states: [{ name: 'Wait', transitions: [{ to: 'A', exitTime: 3600 }] }, state('A')] });
    run(3600 * 60 - 1);
    expect(at()).toBe('Wait');
    run(1);
    expect(at()).toBe('A');
  });

  it('gives the same calls and pose however the time is cut up', () => {
    const cycle = {
      states: [
        {
          name: 'One',
          clip: 'Ramp',
          loop: false,
          speed: 1.7,
          events: marks,
          transitions: [{ to: 'Two', exitTime: 0.8, duration: 0.3 }],
        },
        {
          name: 'Two',
          clip: 'Slow',
          speed: -3,
          events: marks,
          transitions: [{ to: 'One', exitTime: 0.21, duration: 0.11, offset: 0.1 }],
        },
      ],
    };
    fc.assert(
      fc.property(fc.array(fc.integer({ min: 0, max: 900 }), { minLength: 1, maxLength: 30 }), (milliseconds) => {
        const [whole, cut] = [animate(cycle), animate(cycle)];
        whole.run(1, milliseconds.reduce((a, b) => a + b) / 1000);
        for (const step of milliseconds) cut.run(1, step / 1000);
        expect(cut.calls).toEqual(whole.calls);
        expect(cut.x()).toBeCloseTo(whole.x(), 6);
      }),
      { seed: 3, numRuns: 60 },
    );
  });
});

describe('speed', () => {
  it('plays backward from the end when negative', () => {
    const { run, x } = animate({ states: [{ ...state('Ramp'), speed: -1 }] });
    expect(x()).toBe(1);
    run(15);
    expect(x()).toBeCloseTo(0.75, 9);
  });

  it('follows its parameter, and rewinds a finished one-shot at once', () => {
    const { animator, run, x } = animate({ states: [{ ...state('Ramp'), loop: false, speedParameter: 'x' }] });
    animator.setFloat('x', 2);
    run(15);
    expect(x()).toBeCloseTo(0.5, 9);
    run(200);
    animator.setFloat('x', -1);
    run(15);
    expect(x()).toBeCloseTo(0.75, 9);
    run(200);
    expect([x(), animator.current().normalizedTime]).toEqual([0, 0]);
  });

  it('gives way to a time parameter, which reaches the last frame of a loop', () => {
    const { animator, run, x } = animate({ states: [{ ...state('Ramp'), timeParameter: 'x' }] });
    for (const time of [0.25, 1, 0]) {
      animator.setFloat('x', time);
      run(7);
      expect([x(), animator.current().normalizedTime]).toEqual([time, time]);
    }
  });

  it('is not changed by a cycle offset, which shifts the pose', () => {
    const { animator, run, x } = animate({
      states: [{ ...state('Ramp'), cycleOffset: 0.5, cycleOffsetParameter: 'x' }],
    });
    animator.setFloat('x', 0.125);
    run(1, 0.5);
    expect([x(), animator.current().normalizedTime]).toEqual([0.125, 0.5]);
  });
});

describe('clip events', () => {
  const forward = ['start', 'middle', 'end'];

  it('fire exactly once a pass, in order, at any step size and in reverse', () => {
    const steps = fc.array(fc.constantFrom(0, 1 / 144, 1 / 60, 0.1, 0.25, 0.5, 1, 2.5), {
      minLength: 1,
      maxLength: 40,
    });
    fc.assert(
      fc.property(steps, fc.constantFrom(1, -1, 2, -0.5), fc.boolean(), (deltas, speed, loop) => {
        const { run, events } = animate({ states: [{ ...state('Ramp'), speed, loop, events: marks }] });
        for (const delta of deltas) run(1, delta);
        // Stop a quarter of the way into a pass, where nothing is in doubt.
        const played = deltas.reduce((a, b) => a + b) * Math.abs(speed);
        const passes = Math.ceil(played) + 1;
        run(1, (passes + 0.25 - played) / Math.abs(speed));
        const pass = speed > 0 ? forward : forward.toReversed();
        expect(events).toEqual(loop ? [...Array(passes).fill(pass).flat(), pass[0]] : pass);
      }),
      { seed: 5, numRuns: 200 },
    );
  });

  it('do not open another pass of a loop that is left at its end', () => {
    const { run, calls } = animate(once({ loop: true, events: marks }));
    run(90);
    expect(calls).toEqual(['enter Once', 'event start', 'event middle', 'event end', 'exit Once', 'enter Slow']);
  });

  it('skip what lies before an offset', () => {
    const { animator, run, events } = animate({
      states: [state('A'), { ...state('Ramp'), loop: false, events: marks }],
    });
    animator.play('Ramp', { time: 0.5 });
    expect(events).toEqual([]);
    run(90);
    expect(events).toEqual(['middle', 'end']);
  });

  it('come from every blend child that has weight, and from a state that is fading out', () => {
    const child = (clip, at) => ({ clip, at, events: [{ at: 0.5, name: clip, argument: at }] });
    const blend = { type: '1d', parameter: 'x', children: [child('A', 0), child('B', 1), child('C', 2)] };
    const { animator, run } = animate({ states: [{ name: 'Move', blend }, state('D')] });
    const heard = [];
    animator.addEventListener('event', (e) =>
      heard.push([e.name, e.argument, e.weight, e.leaving, e.state, e.elapsed]),
    );
    animator.setFloat('x', 0.25);
    animator.crossFade('D', 1);
    run(1, 0.75);
    expect(heard).toEqual([
      ['A', 0, 0.375, true, 'Move', 0.5],
      ['B', 1, 0.125, true, 'Move', 0.5],
    ]);
  });
});

describe('parameters', () => {
  const gated = (buffer) => ({
    parameters: { go: { type: 'trigger', buffer } },
    layers: [{ name: 'Base', ...once({}, { when: [['go']] }) }],
  });

  it('keep a trigger until it is used, and use it once', () => {
    const { animator, run, at } = animate(gated(undefined));
    animator.setTrigger('go');
    run(59);
    expect(animator.getTrigger('go')).toBe(true);
    run(1);
    expect([at(), animator.getTrigger('go')]).toEqual(['Slow', false]);
  });

  it.each([
    [0.9, 'Slow'],
    [0.8, 'Once'],
  ])('keep a trigger with a 0.15 s buffer that long, at any step size: set at %d s, it ends in %s', (time, end) => {
    for (const steps of [1, 30]) {
      const { animator, run, at } = animate(gated(0.15));
      run(1, time);
      animator.setTrigger('go');
      run(steps, 0.5 / steps);
      expect([at(), animator.getTrigger('go')]).toEqual([end, false]);
    }
  });

  it('damp a float the same at any step size, and arrive', () => {
    for (const steps of [1, 50]) {
      const { animator, run } = animate({ parameters: { x: { type: 'float', default: 1, damping: 0.5 } }, layers: [] });
      animator.setFloat('x', 3);
      run(steps, 0.5 / steps);
      expect(animator.getFloat('x')).toBeCloseTo(3 - 2 / Math.E, 9);
      run(1, 10);
      expect(animator.getFloat('x')).toBe(3);
      animator.setFloat('x', 0, 0);
      expect(animator.getFloat('x')).toBe(0);
    }
  });
});
