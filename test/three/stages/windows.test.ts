import { Runner } from 'framechart';
import { describe, expect, it } from 'vitest';
import { createMachine } from 'xstate';
import { animate, state, thrown } from '../rig.js';

const blade = { at: 0.3, until: 0.6, name: 'blade' };
const slash = (fields = {}) => ({ name: 'Slash', clip: 'Ramp', events: [blade], ...fields });

/** A mark for each tenth of a second: `#` if the window is open at its start. */
function strip(animator, tenths, name = 'blade') {
  return Array.from({ length: tenths }, () => {
    const mark = animator.during(name) ? '#' : '.';
    animator.update(0.1);
    return mark;
  }).join('');
}

describe('a window', () => {
  it.each([
    ['in each pass of a loop', {}, '...###.......###....'],
    ['once in a state that plays once', { loop: false }, '...###..............'],
    ['sooner and for less time at a higher speed', { speed: 2 }, '..#....#....#....#..'],
    ['from its far end in a state that plays backward', { speed: -1 }, '....###.......###...'],
    ['so too if that plays once', { speed: -1, loop: false }, '....###.............'],
    ['as the cycle offset shifts it', { cycleOffset: 0.5 }, '#.......###.......##'],
    ['over the seam of a loop', { events: [{ ...blade, at: 0.8, until: 0.2 }] }, '##......####......##'],
    ['for a whole loop', { events: [{ ...blade, at: 0, until: 1 }] }, '####################'],
    ['until a one-shot ends', { loop: false, events: [{ ...blade, until: 1 }] }, '...#######..........'],
    ['twice in a pass', { events: [blade, { ...blade, at: 0.8, until: 0.9 }] }, '...###..#....###..#.'],
    ['within a range', { clip: 'Slow', range: [1, 2] }, '...###.......###....'],
  ])('is open %s', (_, fields, expected) => {
    expect(strip(animate({ states: [slash(fields)] }).animator, 20)).toBe(expected);
  });

  it('fires its event once, and is open for the listener', () => {
    const { animator, run } = animate({ states: [slash({ loop: false })] });
    const heard = [];
    animator.addEventListener('event', ({ name }) => heard.push([name, animator.during(name)]));
    run(90);
    expect(heard).toEqual([['blade', true]]);
  });

  it('follows a time parameter', () => {
    const { animator } = animate({ states: [slash({ timeParameter: 'x' })] });
    const isOpenAt = (time) => {
      animator.setFloat('x', time);
      animator.update(0.01);
      return animator.during('blade');
    };
    expect([0.5, 0.7, 0.4, 0.1].map(isOpenAt)).toEqual([true, false, true, false]);
  });

  it.each([
    ['a cut', (animator) => animator.play('A')],
    ['a fade', (animator) => animator.crossFade('A', 1)],
    ['an inertial fade', (animator) => animator.crossFade('A', 1, { inertial: true })],
    ['dispose', (animator) => animator.dispose()],
  ])('shuts at once on %s', (_, leave) => {
    const { animator } = animate({ states: [slash(), state('A')] });
    expect(strip(animator, 4)).toBe('...#');
    leave(animator);
    expect(strip(animator, 3)).toBe('...');
  });

  it('opens while its state fades in, and on starting inside it', () => {
    const { animator } = animate({ states: [state('A'), slash()] });
    animator.crossFade('Slash', 1);
    expect(strip(animator, 8)).toBe('...###..');
    animator.play('Slash', { time: 0.5 });
    expect(strip(animator, 2)).toBe('#.');
  });

  it('counts in any layer that has weight, even a synced one', () => {
    const limp = { name: 'Limp', sync: { layer: 0, motions: [{ state: 'A', clip: 'B', events: [blade] }] } };
    const { animator } = animate({ layers: [{ name: 'Base', states: [state('A')] }, limp] });
    expect(strip(animator, 4)).toBe('...#');
    animator.setLayerWeight('Limp', 0);
    expect(animator.during('blade')).toBe(false);
  });

  it('is open again after a restore', () => {
    const [first, second] = [0, 1].map(() => animate({ states: [slash()] }).animator);
    first.update(0.4);
    second.restore(JSON.parse(JSON.stringify(first.save())));
    expect(strip(second, 4)).toBe('##..');
  });

  it('that does not exist, or is a plain event, is refused', () => {
    const { animator } = animate({ states: [slash({ events: [blade, { at: 0.1, name: 'shout' }] })] });
    expect(thrown(() => animator.during('blad')).message).toContain('Did you mean "blade"?');
    expect(thrown(() => animator.during('shout')).message).toContain('an event that has an "until"');
  });

  it("can guard a chart's transition, on a frame and on the window's own event", () => {
    const { animator } = animate({ states: [slash({ loop: false }), state('A')] });
    const guard = () => animator.during('blade');
    const opened = [];
    const chart = createMachine({
      initial: 'slash',
      states: {
        slash: {
          meta: { play: 'Slash' },
          on: { 'clip.blade': { guard, actions: () => opened.push(true) }, 'next.parry': { guard, target: 'parry' } },
        },
        parry: { meta: { play: 'A' } },
      },
    });
    const [late, early] = [0.7, 0.1].map((wait) => {
      const runner = new Runner(chart, { animator });
      runner.FSMRun(wait);
      for (let frame = 0; frame < 60 && runner.curState === 'slash'; frame++) {
        runner.nextState = 'parry';
        runner.FSMRun(1 / 60);
        if (runner.curState === 'parry') return frame + 1;
      }
      return 'never';
    });
    expect([late, early, opened]).toEqual(['never', 12, [true, true]]);
  });
});

describe('in a blend', () => {
  const child = (clip, at, ...events) => ({ clip, at, events });
  const step = (argument, at = 0.5) => ({ at, name: 'step', argument });
  const tree = (events, ...children) => ({ type: '1d', parameter: 'x', events, children });
  function heard(blend, x, y = 0) {
    const { animator } = animate({ states: [{ name: 'Move', blend }] });
    const all = [];
    animator.addEventListener('event', ({ name, argument }) => all.push(argument ?? name));
    animator.setFloat('x', x);
    animator.setFloat('y', y);
    animator.update(0.99);
    return all;
  }

  it.each([
    [undefined, 0.5, ['walk', 'dust']],
    [undefined, 0.6, ['run', 'dust']],
    [undefined, 0, ['walk']],
    ['heaviest', 0.4, ['walk']],
    ['all', 0.5, ['walk', 'run', 'dust']],
  ])('with events: %s and a share of %d, the events are %j', (events, x, expected) => {
    const blend = tree(events, child('A', 0, step('walk')), child('B', 1, step('run'), { at: 0.7, name: 'dust' }));
    expect(heard(blend, x)).toEqual(expected);
  });

  it('a weaker child steps if the stronger has no step, and nested trees give one step in all', () => {
    expect(heard(tree(undefined, child('A', 0), child('B', 1, step('run'))), 0.1)).toEqual(['run']);
    const inner = { ...tree(undefined, child('B', 0, step('left')), child('C', 1, step('right'))), parameter: 'y' };
    const outer = tree(undefined, child('A', 0, step('walk')), { blend: inner, at: 1 });
    expect([heard(outer, 0.6, 0.6), heard(outer, 0.4, 0.6)]).toEqual([['right'], ['walk']]);
  });

  it.each([
    [undefined, 0.4, '...###....'],
    [undefined, 0.6, '.....###..'],
    ['all', 0.4, '...#####..'],
    ['all', 0, '...###....'],
  ])('with events: %s and a share of %d, a window is open for %s', (events, x, expected) => {
    const blend = tree(events, child('A', 0, blade), child('B', 1, { ...blade, at: 0.5, until: 0.8 }));
    const { animator } = animate({ states: [{ name: 'Move', blend }] });
    animator.setFloat('x', x);
    animator.update(0);
    expect(strip(animator, 10)).toBe(expected);
  });
});
