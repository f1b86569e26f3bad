import { Animator } from 'framechart/three';
import { AnimationClip } from 'three';
import { describe, expect, it } from 'vitest';
import { probesOf } from '../../src/inspect/probe.js';
import { animate, BIND, clips, makeModel, ramp, state, thrown } from './rig.js';

const chop = {
  ...state('Ramp'),
  events: [
    { at: 0.25, name: 'one' },
    { at: 0.5, name: 'two' },
  ],
};
const chart = { states: [{ ...chop, transitions: [{ to: 'B', when: [['go']] }] }, state('B')] };

describe('listeners', () => {
  it('see the finished pose, and all run though one throws', () => {
    const { animator, run, events, x } = animate(chart);
    const error = new Error('mine');
    const poses = [];
    animator.addEventListener('event', () => {
      poses.push(x());
      throw error;
    });
    expect(thrown(() => run(1, 0.75))).toBe(error);
    run(1, 0.125);
    expect([events, poses, x()]).toEqual([['one', 'two'], [0.75, 0.75], 0.875]);
  });

  it.each([
    ['play', (animator) => animator.play('B')],
    ['crossFade', (animator) => animator.crossFade('B', 0.1)],
    ['setTrigger', (animator) => animator.setTrigger('go')],
  ])('may call %s', (_, act) => {
    const { animator, run, calls, x } = animate(chart);
    animator.addEventListener('event', (event) => event.name === 'one' && act(animator));
    run(2, 0.3);
    expect([x(), calls]).toEqual([20, ['enter Ramp', 'event one', 'exit Ramp', 'enter B']]);
  });

  it('that come during an event wait for the next, and those that go are not called', () => {
    const { animator, run } = animate(chart);
    const heard = [];
    const [dropped, back, added] = ['dropped', 'back', 'added'].map(
      (who) => (event) => heard.push(`${who} ${event.name}`),
    );
    animator.addEventListener('event', ({ name }) => {
      if (name !== 'one') return;
      for (const listener of [dropped, back]) animator.removeEventListener('event', listener);
      for (const listener of [added, back, added]) animator.addEventListener('event', listener);
    });
    for (const listener of [dropped, back]) animator.addEventListener('event', listener);
    run(1, 0.75);
    expect(heard).toEqual(['back one', 'added two', 'back two']);
  });

  // At this size, a copy of the list for each change would take minutes.
  it('may come and go by the hundred thousand', () => {
    const { animator, run } = animate(chart);
    let calls = 0;
    const listeners = Array.from({ length: 100_000 }, () => () => calls++);
    for (const listener of listeners) animator.addEventListener('event', listener);
    run(1, 0.3);
    for (const listener of listeners.slice(1)) animator.removeEventListener('event', listener);
    run(1, 0.3);
    expect(calls).toBe(100_001);
  });

  it('that restart a state on entering it do not loop for ever', () => {
    const { animator, run, calls } = animate(chart);
    animator.addEventListener('enter', () => animator.play('Ramp', { time: 0 }));
    run(2);
    expect(calls).toEqual(['enter Ramp', 'exit Ramp', 'enter Ramp']);
  });

  it('hear nothing after one of them disposes of the animator', () => {
    const { animator, run, events, x } = animate(chart);
    animator.addEventListener('event', () => animator.dispose());
    run(3, 0.75);
    animator.play('B');
    animator.dispose();
    expect([events, x()]).toEqual([['one'], BIND]);
  });

  it('may remove themselves', () => {
    const { animator, run } = animate(chart);
    let heard = 0;
    const listener = () => {
      heard++;
      animator.removeEventListener('event', listener);
    };
    animator.addEventListener('event', listener);
    animator.addEventListener('event', listener);
    run(1, 0.75);
    expect(heard).toBe(1);
  });

  it.each(['update', 'save', 'restore'])('may not call %s', (method) => {
    const { animator, run } = animate(chart);
    animator.addEventListener('enter', () => animator[method](0));
    expect(thrown(() => run(1)).code).toBe('REENTRANT_CALL');
    run(1);
  });
});

describe('a bad call', () => {
  it.each([
    ['update', [Number.NaN], 'BAD_DELTA_TIME', 'from 0 to 600'],
    ['update', [-1], 'BAD_DELTA_TIME', 'from 0 to 600'],
    ['update', [null], 'BAD_DELTA_TIME', 'null'],
    ['setFloat', ['X', 1], 'UNKNOWN_PARAMETER', 'Did you mean "x"?'],
    ['setFloat', ['x', Number.NaN], 'BAD_ARGUMENT', 'finite'],
    ['setFloat', ['on', 1], 'BAD_ARGUMENT', 'setBool'],
    ['setInteger', ['n', 0.5], 'BAD_ARGUMENT', 'whole'],
    ['setBool', ['on', 'false'], 'BAD_ARGUMENT', 'true or false'],
    ['setTrigger', ['toString'], 'UNKNOWN_PARAMETER', '"go"'],
    ['play', ['Rump'], 'UNKNOWN_STATE', 'Did you mean "Ramp"?'],
    ['play', ['B', 0], 'BAD_ARGUMENT', 'Pass an object with any of layer, time'],
    ['play', ['B', { layer: 1 }], 'UNKNOWN_LAYER', '"Base"'],
    ['play', ['B', { time: Number.NaN }], 'BAD_ARGUMENT', 'normalised'],
    ['crossFade', ['B', -1], 'BAD_ARGUMENT', 'seconds'],
    ['addEventListener', ['finished', () => {}], 'BAD_ARGUMENT', '"exit"'],
  ])('to %s(%j) is refused, and changes nothing', (method, args, code, hint) => {
    const { animator } = animate(chart);
    const before = animator.save();
    expect(thrown(() => animator[method](...args))).toMatchObject({ code, message: expect.stringContaining(hint) });
    expect(animator.save()).toEqual(before);
  });
});

describe('many animators', () => {
  const controller = () => ({ version: 1, layers: [{ name: 'Base', states: [state('Ramp'), state('B')] }] });

  it('share one machine and never change the clips or the controller', () => {
    const before = JSON.stringify(clips.map((clip) => AnimationClip.toJSON(clip)));
    const shared = controller();
    const models = [makeModel(), makeModel()];
    const animators = [shared, controller()].map((each, i) => new Animator(models[i].model, clips, each));
    animators[0].update(0.25);
    animators[1].update(0.5);
    expect(models.map(({ hips }) => hips.position.x)).toEqual([0.25, 0.5]);
    expect(probesOf(animators[0])[0].machine).toBe(probesOf(animators[1])[0].machine);
    expect([JSON.stringify(clips.map((clip) => AnimationClip.toJSON(clip))), shared]).toEqual([before, controller()]);
  });

  it('each get the controller and clips as they are when it is made', () => {
    const edited = controller();
    const own = [ramp('Ramp', 1), ramp('B', 2)];
    const poseNow = () => {
      const { model, hips } = makeModel();
      new Animator(model, own, edited).update(0);
      return hips.position.x;
    };
    const poses = [poseNow()];
    own[0].tracks = ramp('', 5).tracks;
    poses.push(poseNow());
    edited.layers[0].initial = 'B';
    expect([...poses, poseNow()]).toEqual([1, 5, 2]);
  });

  it('leave nothing holding their models', async () => {
    const kept = animate(chart);
    const gone = (() => {
      const { animator, model, fire } = animate(chart);
      fire('go', 0.5);
      animator.dispose();
      return new WeakRef(model);
    })();
    await new Promise((resolve) => setTimeout(resolve));
    gc();
    expect([gone.deref(), kept.at()]).toEqual([undefined, 'Ramp']);
  });
});

describe('an inspector', () => {
  it("sees the layer's XState machine, and what holds each transition back", () => {
    const { animator, run } = animate({
      states: [
        state('Ramp', { to: 'In', when: [['x', '>', 0.1]], exitTime: 0.5, duration: 1 }),
        { name: 'In', states: [state('B', { to: 'Ramp', when: [['x', '>', 0]] })] },
      ],
    });
    const [probe] = probesOf(animator);
    const [first] = probe.machine.states.Ramp.transitions.get('frame');
    const [back] = probe.machine.states.In.states.B.transitions.get('frame');
    expect(first.meta.label).toBe('x > 0.1 and exit time 0.5');
    run(1, 0.25);
    animator.setFloat('x', 1);
    expect(probe.layer.obstacle(first)).toEqual({ kind: 'condition', text: 'x > 0.1' });
    run(1, 0.125);
    expect(probe.layer.obstacle(first)).toEqual({ kind: 'exitTime', exitTime: 0.5, normalizedTime: 0.25 });
    run(3, 0.125);
    expect([probe.snapshot.value, probe.layer.obstacle(back)]).toEqual([{ In: 'B' }, { kind: 'fade' }]);
    expect(probe.layer).toMatchObject({
      fade: { from: 'Ramp', progress: 0.25 },
      clips: [
        { name: 'Ramp', weight: 0.75 },
        { name: 'B', weight: 0.25 },
      ],
    });
    probe.request(probe.machine.states.Ramp);
    expect(animator.current().name).toBe('Ramp');
  });

  it('that throws leaves no update or restore half done', () => {
    const { animator, fire, x } = animate({ layers: ['One', 'Two'].map((name) => ({ name, ...chart })) });
    const error = new Error('mine');
    const saved = animator.save();
    const [first, second] = animator[Symbol.for('framechart.layers')]();
    first.runner.subscribe(() => {
      throw error;
    });
    expect([thrown(() => fire('go')), second.runner.value, x()]).toEqual([error, 'B', 20]);
    expect([thrown(() => animator.restore(saved)), second.runner.value, x()]).toEqual([error, 'Ramp', 0]);
  });

  it('stays attached through a restore', () => {
    const { animator, fire } = animate(chart);
    const [probe] = probesOf(animator);
    const notes = [];
    probe.watch((note) => notes.push(`${note.kind} ${probe.snapshot.value} ${animator.current().name}`));
    const saved = animator.save();
    fire('go');
    animator.restore(saved);
    fire('go');
    expect(notes).toEqual(['step B B', 'reset Ramp Ramp', 'step B B']);
  });
});
