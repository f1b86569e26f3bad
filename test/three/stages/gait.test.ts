import { Animator } from 'framechart/three';
import { AnimationClip, Object3D, Quaternion, QuaternionKeyframeTrack, Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { realModel } from '../../support/models.js';
import { sharedPath } from '../../support/shared.js';
import { person, placeOf } from '../humanoid/rigs.js';
import { makeModel, near, ramp, thrown } from '../rig.js';
import { gaitClips, stride } from './walker.js';

const float = { type: 'float' };
function controllerOf(children, axes = { parameter: 'z' }) {
  const states = [{ name: 'Move', blend: { type: 'gait', ...axes, children } }];
  return { version: 1, parameters: { x: float, z: float }, layers: [{ name: 'Base', states }] };
}

/** The seconds that a cycle takes at a velocity. */
function cycleAt(animator, z, x = 0) {
  animator.setFloat('x', x);
  animator.setFloat('z', z);
  animator.update(0);
  return animator.current().length;
}

/** The times of the events in some seconds at a speed. */
function eventsAt(animator, speed, seconds) {
  const times = [];
  animator.addEventListener('event', ({ elapsed }) => times.push(elapsed));
  animator.setFloat('z', speed);
  animator.update(seconds);
  return times;
}

/** Clips that move nothing, as a server has. */
const lengthsOf = (clips) => clips.map(({ name, duration }) => new AnimationClip(name, duration, []));
const step = [{ at: 0.5, name: 'step' }];
const given = [
  { clip: 'Idle' },
  { clip: 'Walk', at: 1, cycleOffset: 0, events: step },
  { clip: 'Run', at: 3, cycleOffset: 0, events: step },
];

describe('a gait tree that is given its speeds', () => {
  const server = (children = given, axes = undefined) =>
    new Animator(new Object3D(), lengthsOf(gaitClips), controllerOf(children, axes));

  // A stride of the walk is 1 m, and one of the run is 1.8 m.
  it.each([
    ["at a clip's own speed, that clip's length", 1, 1],
    ['at that of another, its length', 3, 0.6],
    ['between them, a stride that is between theirs', 2, 1.4 / 2],
    ['beyond the fastest, the same stride in less time', 6, 0.3],
    ['backward, as long as forward', -2, 1.4 / 2],
  ])('takes, with no model, %s', (_, speed, seconds) => {
    expect(cycleAt(server(), speed)).toBeCloseTo(seconds, 5);
  });

  it('keeps the same time on a server as on a model, with one step in each cycle', () => {
    for (const speed of [0.4, 2, 5]) {
      const times = eventsAt(server(), speed, 4);
      expect(times.length).toBe(Math.floor(4 / cycleAt(server(), speed) + 0.5));
      expect(eventsAt(new Animator(person(), gaitClips, controllerOf(given)), speed, 4)).toEqual(near(times));
    }
  });

  it('starts each child at its cycle offset', () => {
    const shifted = server([{ clip: 'Walk', at: 1, cycleOffset: 0.2, events: step }]);
    expect(eventsAt(shifted, 1, 2)).toEqual(near([0.3, 1.3]));
  });

  it('lets the idle keep its own pace, and takes no step at a standstill', () => {
    const children = [{ clip: 'Idle', events: step }, ...given.slice(1)];
    expect(eventsAt(server(children), 0, 6)).toEqual(near([1, 3, 5]));
  });

  describe('in two dimensions', () => {
    const ways = { Idle: [0, 0], Ahead: [0, 1], Left: [1, 0], Right: [-2, 0] };
    /** Each clip carries a foot against the way that it goes, from 1 m to one side to the origin. */
    const clips = Object.entries(ways).map(([name, [x, z]]) => {
      const clip = ramp(name, 0, 0, 1, ['leg']);
      clip.tracks[0].times = Float32Array.of(0, 0.5, 1);
      clip.tracks[0].values = Float32Array.of(0, 0, 0, -x / 2, 0, -z / 2, 0, 0, 0);
      return clip;
    });
    const children = Object.entries(ways).map(([clip, at]) => ({ clip, at }));

    it.each([
      [0, 1],
      [-2, 0],
      [0.3, 0.2],
      [-1, 1],
      [3, 4],
      [0, -1],
      [0.5, -0.5],
    ])('moves a planted foot as the ground goes by at (%d, %d)', (x, z) => {
      const { model, leg } = makeModel();
      const animator = new Animator(model, clips, controllerOf(children, { parameters: ['x', 'z'] }), {
        onWarning() {},
      });
      cycleAt(animator, z, x);
      animator.play('Move', { time: 0.25 });
      animator.update(0);
      const start = leg.position.clone();
      animator.update(0.01);
      expect([...start.sub(leg.position).divideScalar(0.01)]).toEqual([x, 0, z].map((it) => expect.closeTo(it, 4)));
    });
  });
});

describe('a gait tree that measures its clips', () => {
  const measured = controllerOf(gaitClips.map(({ name }) => ({ clip: name })));

  it('finds their speeds whether they travel or not, and scales them with the model', () => {
    const model = person();
    const animator = new Animator(model, gaitClips, measured);
    const own = [1, 3].map((speed) => cycleAt(animator, speed));
    model.scale.setScalar(2);
    const doubled = [2, 6].map((speed) => cycleAt(animator, speed));
    expect([...own, ...doubled]).toEqual([1, 0.6, 1, 0.6].map((seconds) => expect.closeTo(seconds, 1.5)));
  });

  it('puts them in phase, and keeps a travelling one over the model', () => {
    const animator = new Animator(person(), gaitClips, measured);
    const leads = [1, 2, 3].map((speed) => {
      animator.setFloat('z', speed);
      animator.play('Move', { time: 1 });
      animator.update(0);
      return placeOf(animator.bone('leftFoot')).z - placeOf(animator.bone('rightFoot')).z;
    });
    expect(Math.min(...leads)).toBeGreaterThan(0.4);
    animator.update(0.3);
    expect(placeOf(animator.bone('hips')).z).toBeCloseTo(0, 5);
  });

  it('gives the speed that it is asked for as its root motion', () => {
    const clips = [ramp('Stand', 0), ramp('Trot', 0, 2), ramp('Gallop', 0, 3, 0.5)];
    const controller = controllerOf(clips.map(({ name }) => ({ clip: name })));
    const { model, hips } = makeModel();
    hips.position.set(0, 1, 0);
    const animator = new Animator(model, clips, controller, { rootMotion: 'hips', onWarning() {} });
    for (const speed of [0, 1, 4, 9]) {
      animator.setFloat('z', speed);
      const before = hips.position.x;
      animator.update(1.5);
      expect([animator.deltaPosition.x, hips.position.x]).toEqual(near([1.5 * speed, before]));
    }
  });

  it("does so too when it lengthens a humanoid's stride", () => {
    const controller = controllerOf([{ clip: 'Idle' }, { clip: 'Run' }]);
    const animator = new Animator(person(), gaitClips, controller, { rootMotion: 'hips' });
    for (const speed of [2, 4, 6]) {
      animator.setFloat('z', speed);
      animator.update(1);
      expect(animator.deltaPosition.z / speed).toBeCloseTo(1, 1);
    }
  });

  it('lengthens a stride along the way that the body faces', () => {
    const spans = [0, Math.PI / 2].map((angle) => {
      const model = new Object3D().add(person().rotateY(angle));
      const animator = new Animator(model, gaitClips, measured);
      animator.setFloat('z', 6);
      animator.update(0.01);
      return placeOf(animator.bone('leftFoot')).distanceTo(placeOf(animator.bone('rightFoot')));
    });
    expect(spans[1]).toBeCloseTo(spans[0], 5);
  });

  it('turns a stride, and its root motion, toward a way that lies far from any clip', () => {
    const aside = stride('Aside', { speed: 1, seconds: 1, travels: true });
    const turn = new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), 2.2);
    aside.tracks.push(new QuaternionKeyframeTrack('Hips.quaternion', [0], [...turn]));
    const way = aside.tracks.find(({ name }) => name === 'Hips.position').values;
    way.set([...new Vector3().fromArray(way, 3).applyQuaternion(turn)], 3);
    const clips = [stride('Ahead', { speed: 1, seconds: 1, travels: true }), aside];
    const controller = controllerOf([{ clip: 'Ahead' }, { clip: 'Aside' }], { parameters: ['x', 'z'] });
    const animator = new Animator(person(), clips, controller, { rootMotion: 'hips' });
    const [x, z] = [Math.sin(0.6), Math.cos(0.6)];
    expect(cycleAt(animator, z, x)).toBeCloseTo(1, 1);
    animator.update(0.2);
    const start = placeOf(animator.bone('leftFoot'));
    animator.update(0.1);
    const wanted = [0.1 * x, 0, 0.1 * z].map((value) => expect.closeTo(value, 2));
    expect([...start.sub(placeOf(animator.bone('leftFoot')))]).toEqual(wanted);
    expect([...animator.deltaPosition]).toEqual(wanted);
  });

  it.each([[[]], [[{ clip: 'Walk', timeScale: -1 }]]])(
    'changes its pose smoothly all the way round, with %j',
    (back) => {
      const children = [{ clip: 'Idle' }, { clip: 'Walk' }, ...back];
      const animator = new Animator(person(), gaitClips, controllerOf(children, { parameters: ['x', 'z'] }));
      animator.play('Move', { time: 0.1 });
      const hips = Array.from({ length: 721 }, (_, step) => {
        cycleAt(animator, Math.cos((step * Math.PI) / 360), Math.sin((step * Math.PI) / 360));
        return animator.bone('hips').quaternion.clone();
      });
      expect(hips[180].angleTo(hips[0])).toBeGreaterThan(0.9);
      expect(Math.max(...hips.slice(1).map((turn, i) => turn.angleTo(hips[i])))).toBeLessThan(0.08);
    },
  );

  it('says what to do if it cannot', () => {
    const { code, message } = thrown(() => new Animator(new Object3D(), lengthsOf(gaitClips), measured));
    expect([code, message]).toEqual(['BAD_CONTROLLER', expect.stringMatching(/"Move".*"Walk", "Run".*in "at"/)]);
  });
});

describe('a gait tree keeps its time and its pose finite', () => {
  it.each([
    ['no children', []],
    ['only an idle', [{ clip: 'Idle' }]],
    ['no idle', [{ clip: 'Walk' }]],
    ['an empty child', [{}, { clip: 'Walk' }]],
    ['two children of one speed', [{ clip: 'Walk' }, { clip: 'Walk' }]],
    ['a stopped child', [{ clip: 'Walk', timeScale: 0 }, { clip: 'Run' }]],
    ['a child of no length', [{ clip: 'Walk', range: [0, 0], at: 1 }]],
  ])('with %s, at any speed and scale', (_, children) => {
    const model = person();
    const animator = new Animator(model, gaitClips, controllerOf(children), { onWarning() {} });
    for (const scale of [1, 0, 1e-9, -2]) {
      for (const speed of [0, 1e-300, 1, -2, 1e300]) {
        model.scale.setScalar(scale);
        animator.setFloat('z', speed);
        animator.update(0.1);
        const { normalizedTime, length } = animator.current();
        expect([normalizedTime, length, ...animator.bone('leftLowerLeg').quaternion].every(Number.isFinite)).toBe(true);
        animator.restore(JSON.parse(JSON.stringify(animator.save())));
      }
    }
  });
});

it.skipIf(!sharedPath('models'))('a gait tree asks for the speed of a swimmer', async () => {
  const { model, clips } = await realModel('rigs/Mannequin.glb');
  const controller = controllerOf([{ clip: 'Swim_Idle_Loop' }, { clip: 'Swim_Fwd_Loop' }]);
  expect(thrown(() => new Animator(model, clips, controller)).message).toMatch(/"Swim_Fwd_Loop", since the feet never/);
});

describe.skipIf(!sharedPath('models'))('a gait tree on a fox', () => {
  it('asks for its speeds, and then plays each clip at its own', async () => {
    const [{ model, clips }, plain] = await Promise.all([0, 1].map(() => realModel('rigs/Fox.glb')));
    const make = (walk, run) =>
      new Animator(
        model,
        clips,
        controllerOf([{ clip: 'Idle' }, { clip: 'Walk', at: walk }, { clip: 'Run', at: run }]),
      );
    expect(thrown(make).message).toContain('Give each child its speed in "at"');
    // Run's hips miss their loop, which is no travel.
    for (const children of [
      [{ clip: 'Idle' }, { clip: 'Run' }],
      [{ clip: 'Idle', at: 0 }, { clip: 'Walk' }, { clip: 'Run', at: 5 }],
    ]) {
      expect(thrown(() => new Animator(model, clips, controllerOf(children))).message).toContain('cannot measure');
    }
    const [animator, single] = [make(1, 5), new Animator(plain.model, plain.clips)];
    const turns = (root) =>
      root.getObjectsByProperty('isBone', true).flatMap((bone) => [...bone.quaternion, ...bone.position]);
    for (const [clip, speed, rate] of [
      ['Walk', 1, 1],
      ['Run', 10, 2],
    ]) {
      animator.setFloat('z', speed);
      animator.play('Move', { time: 0 });
      animator.update(0.2);
      single.play(clip, { speed: rate });
      single.update(0.2);
      expect(turns(model)).toEqual(turns(plain.model).map((value) => expect.closeTo(value, 4)));
    }
  });
});
