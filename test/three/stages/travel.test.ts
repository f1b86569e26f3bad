import { Runner } from 'framechart';
import { Animator } from 'framechart/three';
import { AnimationClip, Group, Vector3, VectorKeyframeTrack } from 'three';
import { describe, expect, it } from 'vitest';
import { createMachine } from 'xstate';
import { realModel } from '../../support/models.js';
import { sharedPath } from '../../support/shared.js';
import { addBone, person, placeOf, random, skin } from '../humanoid/rigs.js';
import { animate, near, state, thrown } from '../rig.js';

/** A clip that carries the hips along Z, through pairs of a time and a distance. */
function path(name, ...keys) {
  const values = keys.flatMap(([, z]) => [0, 0, z]);
  const times = keys.map(([time]) => time);
  return new AnimationClip(name, 1, [new VectorKeyframeTrack('hips.position', times, values)]);
}

const extraClips = [path('Stay', [0, 0]), path('Walk', [0, 0], [1, 2]), path('Dash', [0, 0], [0.1, 2], [1, 2])];
const make = (states, options = {}) => animate({ states }, { extraClips, rootMotion: 'hips', ...options });
const layerOf = (...states) => ({ version: 1, layers: [{ name: 'Base', states }] });
const throughJson = (saved) => JSON.parse(JSON.stringify(saved));

describe('onMove', () => {
  /** A walker whose game moves it, with a constraint that notes where it finds the hips. */
  function walker() {
    const calls = [];
    const rig = make([state('Walk')], {
      onMove(position, rotation) {
        calls.push(['move', position.z, rotation.w]);
        rig.model.position.add(position);
      },
    });
    const apply = (pose) => calls.push(['constraint', pose.getWorldPosition(pose.bone('hips'), new Vector3()).z]);
    rig.animator.addConstraint({ apply });
    rig.animator.addEventListener('enter', () => calls.push(['listener']));
    return { ...rig, calls };
  }
  const frame = [['move', 0.5, 1], ['constraint', 0.5], ['listener']];

  it('is given the travel before the constraints run, which find the model where it has put it', () => {
    const { animator, calls } = walker();
    animator.update(0.25);
    expect(calls).toEqual(frame);
  });

  it("is called once in a chart's frame, with the travel of all its parts", () => {
    const { animator, calls } = walker();
    const states = { a: { after: { 125: 'b' } }, b: { entry: () => animator.update(0) } };
    new Runner(createMachine({ initial: 'a', states }), { animator }).FSMRun(0.25);
    expect(calls).toEqual([['constraint', 0], ...frame]);
  });

  it('is called in updates that make no pose, and not by a restore', () => {
    const { animator, calls, model } = walker();
    animator.poseInterval = Infinity;
    for (let i = 0; i < 4; i++) animator.update(0.25);
    animator.restore(animator.save());
    expect([model.position.z, calls.filter(([kind]) => kind === 'move').length]).toEqual([2, 4]);
  });

  it('is given no travel without root motion, whatever it did to the last or a save has held', () => {
    const given = [];
    const onMove = (position) => {
      given.push([...position]);
      position.y -= 1;
    };
    const { animator } = make([state('Walk')], { rootMotion: undefined, onMove });
    const travelling = make([state('Walk')]).animator;
    travelling.update(0.5);
    animator.restore(travelling.save());
    for (let i = 0; i < 2; i++) animator.update(0.1);
    expect(given.flat()).toEqual([0, 0, 0, 0, 0, 0]);
  });

  it('may play a state or dispose, and its error comes out once the model is posed', () => {
    let act = () => animator.play('B');
    const { animator, x } = animate({ states: [state('A'), state('B'), state('Ramp')] }, { onMove: () => act() });
    animator.update(0.1);
    expect(x()).toBe(20);
    act = () => animator.update(0.1);
    animator.play('Ramp');
    expect([thrown(() => animator.update(0.25)).code, x()]).toEqual(['REENTRANT_CALL', 0.25]);
    act = () => animator.dispose();
    animator.update(0.25);
    expect(x()).toBe(-1000);
  });

  it('must be a function', () => {
    expect(thrown(() => make([state('Walk')], { onMove: true })).message).toContain('onMove is true. Pass a function');
  });
});

describe('rootMotion on a state or a playing', () => {
  const outcome = ({ animator, hips }) => [animator.deltaPosition.z, hips.position.z];

  it.each([
    [undefined, undefined, [1, 0]],
    [false, undefined, [0, 1]],
    [undefined, false, [0, 1]],
    [false, true, [1, 0]],
  ])('%s on the state and %s in the options give travel and pose %j, which a save keeps', (own, option, expected) => {
    const [called, charted, restored] = [0, 1, 2].map(() =>
      make([state('Stay'), { ...state('Walk'), rootMotion: own }]),
    );
    called.animator.play('Walk', { rootMotion: option });
    restored.animator.restore(throughJson(called.animator.save()));
    for (const { animator } of [called, restored]) animator.update(0.5);
    const chart = createMachine({ meta: { play: { state: 'Walk', rootMotion: option } } });
    new Runner(chart, { animator: charted.animator }).FSMRun(0.5);
    expect([called, charted, restored].map(outcome)).toEqual([expected, expected, expected]);
  });

  it('lasts for that playing alone, and each side of a fade keeps its own', () => {
    const rig = make([state('Walk')]);
    rig.animator.play('Walk', { time: 0, rootMotion: false });
    rig.animator.crossFade('Walk', 1, { time: 0 });
    rig.animator.update(0.5);
    expect(outcome(rig)).toEqual(near([0.25, 0.5]));
  });

  it('hides the travel of the layers below, as it hides their pose', () => {
    const top = { name: 'Top', weight: 0.75, states: [{ ...state('Walk'), rootMotion: false }] };
    const rig = animate(
      { layers: [{ name: 'Base', states: [state('Walk')] }, top] },
      { extraClips, rootMotion: 'hips' },
    );
    rig.animator.update(0.5);
    expect(outcome(rig)).toEqual(near([0.25, 0.75]));
  });
});

describe('travel under a fade', () => {
  const next = random(5);
  const steps = [() => 0.5, () => 1 / 7, () => 1 / 30, () => 1 / 60, () => 1 / 144, () => 1e-3, () => next() / 10];
  const dash = { ...state('Dash'), loop: false };
  function total(animator, step) {
    let sum = 0;
    for (let left = 0.5; left > 0; ) {
      const seconds = Math.min(left, step());
      animator.update(seconds);
      sum += animator.deltaPosition.z;
      left -= seconds;
    }
    return sum;
  }

  // The dash goes at 20 m/s for 0.1 s, in which its weight rises evenly to 0.4.
  it.each([
    [
      'a call',
      0.4,
      () => {
        const { animator } = make([state('Stay'), dash]);
        animator.crossFade('Dash', 0.25);
        return animator;
      },
    ],
    ['an exit time', 0.4, () => make([state('Stay', { to: 'Dash', exitTime: 0.123, duration: 0.25 }), dash]).animator],
    [
      'a layer over a walk',
      0.4 + 2 * (0.123 + 0.125),
      () => {
        const states = [{ name: 'Empty', transitions: [{ to: 'Dash', exitTime: 0.123, duration: 0.25 }] }, dash];
        const layers = [
          { name: 'Base', states: [state('Walk')] },
          { name: 'Top', states },
        ];
        return animate({ layers }, { extraClips, rootMotion: 'hips' }).animator;
      },
    ],
  ])('from %s is within 1%% of the truth at any step size', (_, truth, start) => {
    for (const step of steps) expect(Math.abs(total(start(), step) / truth - 1)).toBeLessThan(0.01);
  });

  it('does not change the order of events that share an instant', () => {
    const limp = { state: 'Walk', clip: 'Walk', events: [{ at: 1, name: 'last' }] };
    const layers = [
      { name: 'Base', states: [{ ...state('Walk'), events: [{ at: 0, name: 'first' }] }] },
      { name: 'Limp', sync: { layer: 0, motions: [limp] } },
    ];
    const [travelling, still] = ['hips', undefined].map((rootMotion) => {
      const { animator, events } = animate({ layers }, { extraClips, rootMotion });
      animator.update(1.5);
      return events;
    });
    expect([travelling, still.length]).toEqual([still, 3]);
  });
});

/** Where a state ends for a game that applies each update's travel just before the next, and may load a save on the way. */
function endOf(start, frames, savedAt) {
  let { animator, driver = animator } = start();
  const place = new Vector3();
  for (let frame = 0; frame < frames; frame++) {
    if (frame === savedAt) {
      const saved = throughJson(driver.save());
      ({ animator, driver = animator } = start());
      driver.restore(saved);
    }
    place.add(animator.deltaPosition);
    if (driver === animator) animator.update(1 / 60);
    else driver.FSMRun(1 / 60);
  }
  return [...place];
}

describe('the last travel', () => {
  it("is in a save, and in a chart's", () => {
    const alone = () => ({ animator: make([state('Walk')]).animator });
    const chart = createMachine({ meta: { play: 'Walk' } });
    const charted = () => {
      const { animator } = alone();
      return { animator, driver: new Runner(chart, { animator }) };
    };
    for (const start of [alone, charted]) expect(endOf(start, 31, 10)).toEqual(near([0, 0, 1]));
  });

  it('outlasts replace', () => {
    const { animator } = make([state('Walk')]);
    animator.update(0.5);
    animator.replace(layerOf(state('Walk'), state('Stay')));
    expect(animator.deltaPosition.z).toBe(1);
  });
});

describe('root motion', () => {
  it("is in the model's own space when the model is the skinned mesh, beside its bones under a scaled parent", () => {
    const holder = skin(person());
    const mesh = holder.children.at(-1);
    new Group().add(holder).rotateY(1).scale.setScalar(3);
    holder.scale.setScalar(0.01);
    const walk = new AnimationClip('Walk', 1, [new VectorKeyframeTrack('Hips.position', [0, 1], [0, 1, 0, 0, 1, 2])]);
    const animator = new Animator(mesh, [walk], undefined, { rootMotion: 'Hips' });
    animator.update(0.5);
    expect([...animator.deltaPosition, ...animator.bone('Hips').position]).toEqual(near([0, 0, 1, 0, 1, 0]));
  });

  it('takes the travel out of feet that hang from the root too', () => {
    const model = new Group();
    const root = addBone(model, 'root', 0, 0, 0);
    const [hips, foot] = [addBone(root, 'hips', 0, 0, 0), addBone(root, 'foot', 0, 0, 0)];
    const step = new VectorKeyframeTrack('foot.position', [0, 0.5, 1], [0, 0, 0, 0, 0, 0, 0, 0, 2]);
    const walk = new AnimationClip('Walk', 1, [...extraClips[1].tracks, step]);
    new Animator(model, [walk], undefined, { rootMotion: 'hips' }).update(0.75);
    expect([hips.position.z, foot.position.z]).toEqual(near([0, -0.5]));
  });
});

describe.skipIf(!sharedPath('models'))('on real characters', () => {
  it('a roll ends in the same place after a save and a restore in the middle of it', async () => {
    const { model, clips } = await realModel('wild/Library.glb');
    const controller = layerOf({ ...state('Roll_RM'), loop: false });
    const start = () => ({ animator: new Animator(model, clips, controller, { rootMotion: 'root', onWarning() {} }) });
    const straight = endOf(start, 100);
    expect(straight[2]).toBeGreaterThan(3);
    expect(endOf(start, 100, 30)).toEqual(straight);
  });

  it("RobotExpressive's feet stay on its legs under root motion", async () => {
    const [taken, left] = await Promise.all([0, 1].map(() => realModel('wild/RobotExpressive.glb')));
    const gaps = ({ model }) =>
      ['L', 'R'].flatMap((side) => [
        ...placeOf(model.getObjectByName(`Foot${side}`)).sub(placeOf(model.getObjectByName(`LowerLeg${side}`))),
      ]);
    const animators = [
      new Animator(taken.model, taken.clips, undefined, { rootMotion: 'Body' }),
      new Animator(left.model, left.clips),
    ];
    let furthest = 0;
    for (const clip of ['Death', 'Walking', 'Dance']) {
      for (const animator of animators) animator.play(clip);
      for (let frame = 0; frame < 9; frame++) {
        for (const animator of animators) animator.update(0.1);
        furthest = Math.max(
          furthest,
          placeOf(animators[0].bone('Body')).distanceTo(placeOf(animators[1].bone('Body'))),
        );
        expect(gaps(taken)).toEqual(gaps(left).map((value) => expect.closeTo(value, 3)));
      }
    }
    expect(furthest).toBeGreaterThan(1);
  });
});
