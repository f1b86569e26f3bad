import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { animate, state } from './rig.js';

const on = (trigger, to, fields = {}) => ({ to, when: [[trigger]], ...fields });

describe('transitions', () => {
  it.each([
    ['>', [false, false, true]],
    ['>=', [false, true, true]],
    ['<', [true, false, false]],
    ['<=', [true, true, false]],
    ['==', [false, true, false]],
    ['!=', [true, false, true]],
  ])('compare with %s', (comparison, expected) => {
    const taken = [1, 2, 3].map((value) => {
      const { animator, run, at } = animate({
        states: [state('A', { to: 'B', when: [['n', comparison, 2]] }), state('B')],
      });
      animator.setInteger('n', value);
      run(1);
      return at() === 'B';
    });
    expect(taken).toEqual(expected);
  });

  it('try Any State first, then the first that holds, and use only its trigger', () => {
    const { animator, fire, run, at } = animate({
      anyState: [on('d', 'D')],
      states: [state('A', on('b', 'B'), on('c', 'C')), state('B'), state('C'), state('D', { to: 'A', exitTime: 1 })],
    });
    animator.setTrigger('b');
    animator.setTrigger('c');
    expect(fire('d')).toBe('D');
    run(61);
    expect([at(), animator.getTrigger('b'), animator.getTrigger('c')]).toEqual(['B', false, true]);
  });

  it('start one an update on conditions alone', () => {
    const { animator, run, at } = animate({
      states: [state('A', on('on', 'B', { duration: 0.1 })), state('B', on('on', 'C')), state('C')],
    });
    animator.setBool('on', true);
    run(1, 5);
    expect(at()).toBe('B');
  });

  it('are ignored when muted, passed over by a solo, or given neither condition nor exit time', () => {
    const { fire } = animate({
      states: [
        state(
          'A',
          { to: 'B', solo: true },
          on('go', 'B'),
          on('go', 'C', { solo: true, mute: true }),
          on('go', 'D', { solo: true }),
        ),
        ...['B', 'C', 'D'].map((name) => state(name)),
      ],
    });
    expect(fire('go')).toBe('D');
  });

  it('from Any State restart the playing state only with reenter', () => {
    for (const reenter of [false, true]) {
      const { run, fire, x } = animate({ anyState: [on('go', 'Ramp', { reenter })], states: [state('Ramp')] });
      run(1, 0.5);
      fire('go', 0.25);
      expect(x()).toBe(reenter ? 0.25 : 0.75);
    }
  });

  it('fade a state into itself, playing one clip at two times', () => {
    const { run, fire, x, calls } = animate({ states: [state('Ramp', on('go', 'Ramp', { duration: 0.5 }))] });
    run(1, 0.5);
    fire('go', 0.25);
    expect([x(), calls]).toEqual([0.5, ['enter Ramp', 'exit Ramp', 'enter Ramp']]);
  });

  it("measure a normalised duration by the source's length at its speed", () => {
    const { animator, fire } = animate({
      states: [
        { ...state('Slow', on('go', 'A', { duration: 0.5, normalizedDuration: true })), speed: 0.5 },
        state('A'),
      ],
    });
    fire('go', 0.5);
    expect(animator.fade()).toEqual({ from: 'Slow', progress: 0.25 });
  });
});

describe('interruption', () => {
  // A to B is fading. A's list is [C by c, B by b, D by d]; B's is [Ramp by c, Slow by go].
  it.each([
    ['none', true, 'c', 'B'],
    ['none', true, 'any', 'Still'],
    ['source', true, 'c', 'C'],
    ['source', true, 'd', 'B'],
    ['source', false, 'd', 'D'],
    ['source', false, 'go', 'B'],
    ['destination', true, 'c', 'Ramp'],
    ['destination', false, 'd', 'B'],
    ['sourceThenDestination', false, 'c', 'C'],
    ['sourceThenDestination', false, 'go', 'Slow'],
    ['sourceThenDestination', true, 'go', 'B'],
    ['destinationThenSource', true, 'c', 'Ramp'],
    ['destinationThenSource', false, 'd', 'D'],
  ])('by %s (ordered: %s) answers %s with %s', (interruption, orderedInterruption, trigger, end) => {
    const { animator, fire, run, at } = animate({
      anyState: [on('on', 'Still')],
      states: [
        state('A', on('c', 'C'), on('b', 'B', { duration: 1, interruption, orderedInterruption }), on('d', 'D')),
        state('B', on('c', 'Ramp'), on('go', 'Slow')),
        ...['C', 'D', 'Ramp', 'Slow', 'Still'].map((name) => state(name)),
      ],
    });
    fire('b', 0.25);
    if (trigger === 'any') animator.setBool('on', true);
    else animator.setTrigger(trigger);
    run(1);
    expect(at()).toBe(end);
  });

  it('of an Any State fade is open only to those listed before it', () => {
    const { fire } = animate({
      anyState: [on('b', 'B'), on('c', 'C', { duration: 1 }), on('d', 'D')],
      states: ['A', 'B', 'C', 'D'].map((name) => state(name)),
    });
    expect([fire('c', 0.1), fire('d', 0.1), fire('b', 0.1)]).toEqual(['C', 'C', 'B']);
  });

  it('starts from the pose on screen, even if the blend parameter has just jumped', () => {
    const blend = {
      type: '1d',
      parameter: 'x',
      children: [
        { clip: 'A', at: 0 },
        { clip: 'D', at: 1 },
      ],
    };
    const { animator, run, fire, x } = animate({
      anyState: [on('c', 'C', { duration: 1 })],
      states: [{ name: 'Move', blend }, state('B'), state('C')],
    });
    animator.crossFade('B', 1);
    run(1, 0.5);
    animator.setFloat('x', 1);
    fire('c', 0.5);
    expect(x()).toBe((15 + 30) / 2);
  });

  it('never shows the bind pose, and never jumps in a timed fade', () => {
    const names = ['A', 'B', 'C', 'D'];
    const order = fc.tuple(fc.constantFrom(...names), fc.constantFrom(0, 0.1, 0.3, 1), fc.boolean(), fc.nat(12));
    fc.assert(
      fc.property(fc.array(order, { maxLength: 40 }), (orders) => {
        const { animator, x } = animate({ states: names.map((name) => state(name)) });
        let cut = false;
        for (const [name, seconds, restart, frames] of orders) {
          animator.crossFade(name, seconds, restart ? { time: 0 } : undefined);
          cut ||= seconds === 0;
          for (let i = 0; i < frames; i++) {
            const before = x();
            animator.update(1 / 60);
            expect(x() >= 10 - 1e-9 && x() <= 40 + 1e-9).toBe(true);
            // The widest gap, 30, over the shortest fade, 6 frames.
            if (!cut) expect(Math.abs(x() - before)).toBeLessThanOrEqual(5 + 1e-9);
            cut = false;
          }
        }
      }),
      { seed: 1, numRuns: 100 },
    );
  });
});

describe('play and crossFade', () => {
  it('restart nothing when asked for the playing state on every frame', () => {
    const { animator, run, x, calls } = animate({ states: [state('A'), state('Ramp')] });
    for (let i = 0; i < 45; i++) {
      if (i < 40) animator.crossFade('Ramp', 0.5);
      else animator.play('Ramp');
      run(1);
      if (i === 14) expect(x()).toBeCloseTo((10 + 0.25) / 2, 9);
    }
    expect(x()).toBeCloseTo(0.75, 9);
    expect(calls).toEqual(['enter Ramp']);
  });

  it("take Unity's layer -1 as any layer, and show in an update with no deltaTime", () => {
    const layers = [
      { name: 'Base', states: [state('A')] },
      { name: 'Top', states: [state('B'), state('Ramp')] },
    ];
    const { animator, x } = animate({ layers });
    animator.play('Ramp', { layer: -1, time: 0.25 });
    animator.update();
    expect([animator.current(1).normalizedTime, x()]).toEqual([0.25, 0.25]);
  });

  it('seek when given a time, and tell listeners only in the next update', () => {
    const { animator, run, x, calls } = animate({ states: [state('Ramp')] });
    run(1, 0.5);
    animator.play('Ramp', { time: 0.125 });
    expect([animator.current().normalizedTime, calls.length]).toEqual([0.125, 1]);
    run(1, 0.125);
    expect([x(), calls]).toEqual([0.25, ['enter Ramp', 'exit Ramp', 'enter Ramp']]);
  });

  it("find a state in the first layer that has it, by name, path or Unity's dotted form", () => {
    const { animator } = animate({
      layers: [
        { name: 'Base', states: [state('A'), state('B')] },
        { name: 'Top', states: [state('A'), state('B'), { name: 'In', states: [state('B'), state('C')] }] },
      ],
    });
    const paths = () => [0, 'Top'].map((layer) => animator.current(layer).path.join('/'));
    animator.play('C');
    expect(paths()).toEqual(['A', 'In/C']);
    animator.play('Top.B');
    expect(paths()).toEqual(['A', 'B']);
    animator.play(['In', 'B']);
    animator.play('B', { layer: 1 });
    expect(paths()).toEqual(['A', 'In/B']);
  });
});

describe('sub-machines', () => {
  const exit = { exit: true, when: [['d']] };
  const combat = (fields) => ({
    entry: [{ to: 'Slow', when: [['n', '==', 9]] }],
    states: [
      state('A', on('go', 'Combat', { duration: 1 })),
      { name: 'Combat', entry: [on('on', 'C')], states: [state('B', exit), state('C', exit)], ...fields },
      state('D', exit),
      state('Slow'),
    ],
  });

  it('are entered through Entry, with the timing of the transition that aims at them', () => {
    for (const [value, pose] of [
      [false, 15],
      [true, 20],
    ]) {
      const { animator, fire, x } = animate(combat());
      animator.setBool('on', value);
      fire('go', 0.5);
      expect(x()).toBe(pose);
    }
  });

  it('show their Entry the trigger that led there', () => {
    const { animator, fire } = animate(combat({ entry: [on('go', 'C')] }));
    expect([fire('go'), animator.getTrigger('go')]).toEqual(['C', false]);
  });

  it("go on from Exit by their own transitions, or else by the parent's Entry", () => {
    const { animator, fire } = animate(combat({ transitions: [{ to: 'D', when: [['n', '==', 1]] }] }));
    expect([fire('go', 1), fire('d')]).toEqual(['B', 'A']);
    animator.setInteger('n', 1);
    expect([fire('go', 1), fire('d')]).toEqual(['B', 'D']);
    animator.setInteger('n', 9);
    expect(fire('d')).toBe('Slow');
  });

  it('hold default states at any depth, and are passed through when empty', () => {
    const { at, fire } = animate({
      initial: 'C',
      anyState: [on('go', 'Empty'), on('b', 'B'), on('c', []), on('d', 'Sideways')],
      states: [
        { name: 'Empty', states: [] },
        { name: 'Sideways', initial: ['Outer', 'B'], states: [] },
        { name: 'Outer', states: [state('B'), { name: 'Inner', states: [state('A'), state('C')] }] },
      ],
    });
    expect([at(), fire('b'), fire('go'), fire('d'), fire('c')]).toEqual(['C', 'B', 'C', 'B', 'C']);
  });

  it.each([
    ["the layer's Entry", [state('Ramp', { to: [], exitTime: 0.5 })]],
    ["the layer's Exit", [state('Ramp', { exit: true, exitTime: 0.5 })]],
    ['its own sub-machine', [{ name: 'Sub', states: [state('Ramp', { to: 'Sub', exitTime: 0.5 })] }]],
    ["the layer's Entry, from a sub-machine", [{ name: 'Sub', states: [state('Ramp', { to: [], exitTime: 0.5 })] }]],
  ])('restart a default state that comes back to itself through %s', (_, states) => {
    const { run, x, calls } = animate({ states });
    run(1, 0.75);
    expect([x(), calls]).toEqual([0.25, ['enter Ramp', 'exit Ramp', 'enter Ramp']]);
  });

  it('come to rest when their routes form a ring', () => {
    const { fire } = animate({
      states: [
        state('A', on('go', 'One')),
        { name: 'One', entry: [{ to: 'Two' }], states: [state('B')] },
        { name: 'Two', entry: [{ to: 'One' }], states: [state('C')] },
      ],
    });
    expect(fire('go')).toBe('B');
  });

  it('resolve a repeated name to the nearest sibling', () => {
    const { animator, fire } = animate({
      initial: ['In', 'A'],
      states: [state('B'), { name: 'In', states: [state('A', on('go', 'B')), state('B')] }],
    });
    fire('go');
    expect(animator.current().path).toEqual(['In', 'B']);
  });

  it('take any text as a name', () => {
    const names = ['__proto__', 'a.b', 'a_b', '#x', 'a"b', '待机', 'a/b', '', '*', 'Entry', 'constructor', '0', 'a\\b'];
    const states = names.map((name, i) => ({
      name,
      clip: 'A',
      transitions: [on('__proto__', names[(i + 1) % names.length])],
    }));
    const { animator, fire, at } = animate({
      parameters: JSON.parse('{ "__proto__": { "type": "trigger" } }'),
      layers: [{ name: '#a.b', initial: '__proto__', states: [{ name: 'x.y', entry: [{ to: '' }], states }] }],
    });
    expect([at(), ...names.slice(1).map(() => fire('__proto__'))]).toEqual(names);
    for (const name of names) {
      animator.play(name);
      animator.restore(JSON.parse(JSON.stringify(animator.save())));
      expect(at()).toBe(name);
    }
  });
});
