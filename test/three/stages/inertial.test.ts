import { Runner } from 'framechart';
import { AnimationClip, BooleanKeyframeTrack, InterpolateDiscrete } from 'three';
import { describe, expect, it } from 'vitest';
import { createMachine } from 'xstate';
import { animate, BIND, ramp, state, thrown, turn, yaw } from '../rig.js';

const STEP = 1e-3;
const inertial = true;
const both = (name, from, to) =>
  new AnimationClip(name, 1, [...ramp('', from, to).tracks, ...turn('', from / 2, to / 2).tracks]);
/** In position and in angle, Out goes up from 0, and Back comes down from 3 half as fast. */
const extraClips = [both('Out', 0, 2), both('Back', 3, 2)];
const once = (name, fields = {}) => ({ name, clip: name, loop: false, ...fields });
const make = (states = [once('Out'), once('Back'), state('A'), { name: 'Empty' }], options = {}) =>
  animate({ states }, { extraClips, ...options });

/** The values of `read` after each of many short steps. */
function trace(step, read, seconds) {
  return Array.from({ length: Math.round(seconds / STEP) }, () => {
    step(STEP);
    return read();
  });
}

/** The greatest change of speed from one step to the next. */
function jolt(values) {
  return Math.max(...values.slice(2).map((value, i) => Math.abs(value - 2 * values[i + 1] + values[i]) / STEP));
}

/** Ways to go from Out to Back, 0.4 s in, over 0.3 s. Each gives the rig, and the function that moves it on. */
const WAYS = {
  crossFade(inertial) {
    const rig = make();
    let time = 0;
    const step = (seconds) => {
      if (time > 0.3999) rig.animator.crossFade('Back', 0.3, { inertial });
      time += seconds;
      rig.animator.update(seconds);
    };
    return { ...rig, step };
  },
  'a transition'(inertial) {
    const transitions = [{ to: 'Back', exitTime: 0.4, duration: 0.3, inertial }];
    const rig = make([once('Out', { transitions }), once('Back')]);
    return { ...rig, step: (seconds) => rig.animator.update(seconds) };
  },
  'meta.play'(inertial) {
    const rig = make();
    const states = {
      out: { meta: { play: 'Out' }, after: { 400: 'back' } },
      back: { meta: { play: { state: 'Back', fade: 0.3, inertial } } },
    };
    const runner = new Runner(createMachine({ initial: 'out', states }), { animator: rig.animator });
    return { ...rig, step: (seconds) => runner.FSMRun(seconds) };
  },
};

describe.each(Object.keys(WAYS))('an inertial blend by %s', (way) => {
  it.each([
    ['position', ({ x }) => x()],
    ['rotation', ({ hips }) => 2 * yaw(hips.quaternion)],
  ])('keeps the speed of a %s from jumping, as a plain fade does not, and is gone at its end', (_, read) => {
    const [smooth, plain] = [true, false].map((inertial) => {
      const rig = WAYS[way](inertial);
      return trace(rig.step, () => read(rig), 0.8);
    });
    expect(jolt(smooth)).toBeLessThan(0.25);
    expect(jolt(plain)).toBeGreaterThan(3);
    expect([smooth[399], smooth[699], smooth[799]]).toEqual([0.8, 2.7, 2.6].map((value) => expect.closeTo(value, 5)));
  });

  it('comes to the same pose in one step as in many', () => {
    const [short, long] = [WAYS[way](true), WAYS[way](true)];
    trace(short.step, short.x, 0.55);
    for (const seconds of [0.4, 0.15]) long.step(seconds);
    expect(long.x()).toBeCloseTo(short.x(), 6);
  });
});

describe('an inertial blend', () => {
  it('plays only the target, whose events have their full weight', () => {
    const events = (name, at) => ({ events: [{ at, name }] });
    const { animator, calls } = make([once('Out', events('left', 0.5)), once('Back', events('entered', 0.1))]);
    animator.update(0.4);
    calls.length = 0;
    animator.addEventListener('event', ({ weight }) => calls.push(weight));
    animator.addEventListener('fadeEnd', ({ from }) => calls.push(`faded ${from}`));
    animator.crossFade('Back', 0.4, { inertial });
    animator.update(0.2);
    expect(animator.fade()).toEqual({ from: 'Out', progress: 0.5 });
    animator.update(0.2);
    expect(calls).toEqual(['exit Out', 'enter Back', 'event entered', 1, 'faded Out']);
  });

  it.each([
    ['a plain fade', false],
    ['another', true],
  ])('takes over the pose and the speed of %s that it interrupts', (_, first) => {
    const { animator, x } = make();
    const step = (seconds) => animator.update(seconds);
    animator.update(0.2);
    animator.crossFade('Back', 0.5, { inertial: first });
    animator.update(0.1);
    const before = trace(step, x, 0.1);
    // Twice in one frame, as when a game changes its mind.
    animator.crossFade('A', 0.5, { inertial });
    animator.crossFade('Out', 0.5, { inertial });
    const after = trace(step, x, 0.5);
    expect(jolt([...before, ...after])).toBeLessThan(0.25);
    expect(x()).toBeCloseTo(1, 6);
  });

  it('does not jump when the parameters of its target change as it starts', () => {
    const children = [
      { clip: 'Back', at: 0 },
      { clip: 'A', at: 1 },
    ];
    const transitions = [{ to: 'Move', when: [['x', '>', 0.1]], duration: 1, inertial }];
    const { animator, x } = make([
      once('Out', { transitions }),
      { name: 'Move', loop: false, blend: { type: '1d', parameter: 'x', children } },
    ]);
    const step = (seconds) => animator.update(seconds);
    const before = trace(step, x, 0.1);
    animator.setFloat('x', 0.5);
    expect(jolt([...before, ...trace(step, x, 0.5)])).toBeLessThan(0.25);
  });

  it('changes nothing between two states that move alike', () => {
    const states = [once('Out'), { ...once('Out'), name: 'Twin' }];
    const [blended, plain] = [make(states), make(states)];
    for (const { animator } of [blended, plain]) animator.update(0.2);
    blended.animator.crossFade('Twin', 0.5, { inertial, time: 0.2 });
    for (const { animator } of [blended, plain]) animator.update(0.25);
    expect(blended.x()).toBeCloseTo(plain.x(), 6);
    expect(yaw(blended.hips.quaternion)).toBeCloseTo(yaw(plain.hips.quaternion), 5);
  });

  it('takes the speed of a state that plays backward, and none from one that has ended', () => {
    for (const [speed, wait] of [
      [-2, 0.2],
      [1, 3],
    ]) {
      const { animator, x } = make([once('Out', { speed }), once('Back')]);
      const step = (seconds) => animator.update(seconds);
      animator.update(wait);
      const before = trace(step, x, 0.01);
      animator.crossFade('Back', 0.5, { inertial });
      expect(jolt([...before, ...trace(step, x, 0.6)])).toBeLessThan(0.25);
    }
  });

  it("takes no speed from a loop's seam or a stepped track, and switches a flag halfway", () => {
    const stepped = ramp('Stepped', 0, 5, 0.5);
    for (const track of stepped.tracks) track.setInterpolation(InterpolateDiscrete);
    stepped.tracks.push(new BooleanKeyframeTrack('arm.visible', [0], [false]));
    stepped.duration = 1;
    for (const [wait, start] of [
      [0.5, 5],
      [1, 0],
    ]) {
      const { animator, x, arm } = make([state('Stepped'), state('A')], { extraClips: [stepped] });
      animator.update(wait);
      animator.crossFade('A', 1, { inertial });
      animator.update(0.25);
      expect([x(), arm.visible]).toEqual([expect.closeTo(start + (10 - start) * (5 / 32), 6), false]);
      animator.update(0.5);
      expect(arm.visible).toBe(true);
    }
  });

  it('eases to the pose below, and from it, where a state plays nothing', () => {
    const { animator, x } = make([state('A'), { name: 'Empty' }]);
    for (const [name, end] of [
      ['Empty', BIND],
      ['A', 10],
    ]) {
      const start = x();
      animator.crossFade(name, 1, { inertial });
      animator.update(0.25);
      expect(x()).toBeCloseTo(start + (end - start) * (5 / 32), 6);
      animator.update(0.75);
      expect(x()).toBe(end);
    }
  });

  it.each([0, 0.1])('goes on bit for bit from a save made %d s into it', (seconds) => {
    const [first, second] = [make(), make()];
    first.animator.update(0.4);
    first.animator.crossFade('Back', 0.3, { inertial });
    if (seconds > 0) first.animator.update(seconds);
    const saved = first.animator.save();
    second.animator.restore(JSON.parse(JSON.stringify(saved)));
    expect(second.animator.save()).toEqual(saved);
    const [replayed, played] = [second, first].map(({ animator, hips }) =>
      trace(
        (step) => animator.update(step),
        () => [...hips.position, ...hips.quaternion].join(),
        0.3,
      ),
    );
    expect(replayed).toEqual(played);
  });

  it('has all the travel of its target, and none of the state that it left', () => {
    const { animator } = make(undefined, { rootMotion: 'hips' });
    animator.update(0.4);
    animator.crossFade('Back', 0.3, { inertial });
    animator.update(0.2);
    expect(animator.deltaPosition.x).toBeCloseTo(-0.2, 6);
  });

  it('is a cut if it has no length, and must be asked for with true or false', () => {
    const { animator, x } = make();
    animator.play('A', { inertial });
    animator.update(0);
    expect([x(), animator.fade()]).toEqual([10, undefined]);
    expect(thrown(() => animator.crossFade('Out', 1, { inertial: 1 })).message).toContain('Pass true or false');
  });
});
