import { Animator } from 'framechart/three';
import * as THREE from 'three';
import { describe, expect, it } from 'vitest';
import { animate, makeModel, near, state, turn, yaw } from './rig.js';

describe('root motion', () => {
  const stride = new THREE.AnimationClip('Stride', 1, [
    new THREE.VectorKeyframeTrack('hips.position', [0, 0.5, 1], [1, 0, 0, 1, 1, 1, 1, 0, 2]),
  ]);
  const travel = ({ animator }, steps, deltaTime) => {
    const body = new THREE.Object3D();
    for (let i = 0; i < steps; i++) {
      animator.update(deltaTime);
      body.position.add(animator.deltaPosition.clone().applyQuaternion(body.quaternion));
      body.quaternion.multiply(animator.deltaRotation);
    }
    return [...body.position, yaw(body.quaternion)];
  };

  it.each([
    [1, 2.5],
    [150, 1 / 60],
  ])('goes to the caller and out of the pose, across loops, in %d steps', (steps, deltaTime) => {
    for (const speed of [1, -1]) {
      const walker = animate({ states: [{ ...state('Stride'), speed }] }, { extraClips: [stride], rootMotion: 'hips' });
      expect(travel(walker, steps, deltaTime)).toEqual(near([0, 0, 5 * speed, 0]));
      expect([...walker.hips.position]).toEqual(near([1, 1, 0]));
    }
  });

  it('is weighted through a fade, and replaced by a layer above', () => {
    const options = { extraClips: [stride], rootMotion: 'hips' };
    const fading = animate({ states: [state('Stride'), state('A')] }, options);
    fading.animator.crossFade('A', 1);
    expect(travel(fading, 7, 0.3)).toEqual(near([0, 0, 1, 0]));
    const covered = animate(
      {
        layers: [
          { name: 'Base', states: [state('Stride')] },
          { name: 'Top', weight: 0.75, states: [state('A')] },
        ],
      },
      options,
    );
    expect(travel(covered, 4, 0.25)).toEqual(near([0, 0, 0.5, 0]));
  });

  it('turns the caller, so that quarter turns walk a square', () => {
    const corner = new THREE.AnimationClip('Corner', 1, [...stride.tracks, ...turn('', 0.2, 0.2 + Math.PI / 2).tracks]);
    for (const steps of [1, 9]) {
      const walker = animate(
        { states: [state('Corner')] },
        { extraClips: [corner], rootMotion: { node: 'hips', turning: true } },
      );
      expect(travel(walker, steps, 3 / steps)).toEqual(
        [2, 0, 0, 1.5 * Math.PI].map((value) => expect.closeTo(value, 5)),
      );
      expect(yaw(walker.hips.quaternion)).toBeCloseTo(0.2, 6);
    }
  });

  it("is given in the model's space when the armature is scaled and tipped", () => {
    const { model, hips } = makeModel();
    const armature = new THREE.Object3D().rotateX(Math.PI / 2).add(hips);
    armature.scale.setScalar(0.5);
    const controller = { version: 1, layers: [{ name: 'L', states: [state('Stride')] }] };
    const animator = new Animator(model.add(armature), [stride], controller, {
      rootMotion: { node: 'hips', vertical: true },
    });
    expect(travel({ animator }, 1, 0.5)).toEqual(near([0, -0.5, 0.5, 0]));
  });

  /** Hips that stand a metre up, playing one clip of a second. `path` gives their position and rotation at a time. */
  function carried(path, options = {}, { rest = [0, 1, 0], stand = () => {} } = {}) {
    const model = new THREE.Group();
    const hips = Object.assign(new THREE.Bone(), { name: 'hips' });
    hips.position.set(...rest);
    stand(model.add(hips));
    const times = Array.from({ length: 31 }, (_, i) => i / 30);
    const clip = new THREE.AnimationClip('Clip', 1, [
      new THREE.VectorKeyframeTrack(
        'hips.position',
        times,
        times.flatMap((time) => path(time)[0]),
      ),
      new THREE.QuaternionKeyframeTrack(
        'hips.quaternion',
        times,
        times.flatMap((time) => [...(path(time)[1] ?? new THREE.Quaternion())]),
      ),
    ]);
    const animator = new Animator(model, [clip], undefined, { rootMotion: { node: 'hips', ...options } });
    const step = (deltaTime) => {
      animator.update(deltaTime);
      model.position.add(animator.deltaPosition.clone().applyQuaternion(model.quaternion));
      model.quaternion.multiply(animator.deltaRotation);
    };
    return { model, hips, animator, step };
  }
  const about = (axis, angle) => new THREE.Quaternion().setFromAxisAngle(new THREE.Vector3(...axis).normalize(), angle);
  const close = (values) => values.map((value) => expect.closeTo(value, 4));
  const tilt = Math.tan((2 * Math.PI) / 180);

  it.each([
    ['a somersault about an axis 2° off X', [1, tilt, 0]],
    ['a somersault that leans the other way', [-1, tilt, tilt]],
    ['a cartwheel', [0, -tilt, 1]],
    ['a roll over one shoulder', [1, tilt, 1]],
  ])('keeps its heading through %s, and shows the clip as it was made', (_, axis) => {
    const path = (time) => [[0, 1, 3 * time], about(axis, 2 * Math.PI * time)];
    const { model, hips, step } = carried(path, { turning: true });
    for (let frame = 1; frame <= 120; frame++) {
      step(1 / 60);
      expect(Math.abs(yaw(model.quaternion))).toBeLessThan(0.05);
      expect(hips.getWorldQuaternion(new THREE.Quaternion()).angleTo(path(frame / 60)[1])).toBeLessThan(2e-3);
    }
    expect([...model.position, yaw(model.quaternion)]).toEqual(close([0, 0, 6, 0]));
  });

  it('turns by as much as a flip with a quarter twist does, and counts a whole spin in one long step', () => {
    const twisting = carried(
      (time) => [[0, 1, 0], about([0, 1, 0], (time * Math.PI) / 2).multiply(about([1, 0, 0], 2 * Math.PI * time))],
      { turning: true },
    );
    for (const share of [0.25, 0.5, 0.75, 1]) {
      twisting.step(0.25);
      expect(yaw(twisting.model.quaternion)).toBeCloseTo((share * Math.PI) / 2, 2);
    }
    const spinning = carried((time) => [[0, 1, 0], about([0, 1, 0], 2 * Math.PI * time)], { turning: true });
    spinning.step(0.75);
    expect(yaw(spinning.model.quaternion)).toBeCloseTo(1.5 * Math.PI, 4);
  });

  it.each([
    ['a long walk', (time) => [0, 1, 5 + 2 * time], {}, [0, 1, 0], [0, 0, 1]],
    ['a walk that had wandered sideways', (time) => [-3, 1, 5 + 2 * time], {}, [0, 1, 0], [0, 0, 1]],
    ['a pause far along', () => [2, 1, 5], {}, [0, 1, 0], [0, 0, 0]],
    ['a climb', (time) => [0, 4 + time, 5], { vertical: true }, [0, 1, 0], [0, 0.5, 0]],
    [
      'the start, with a crouch a little off centre',
      (time) => [0.1, 0.5, 2 * time],
      { vertical: true },
      [0.1, 0.5, 0],
      [0, 0, 1],
    ],
  ])('keeps the hips over the model in a clip cut from %s', (_, path, options, stance, travelled) => {
    const { model, hips, step } = carried((time) => [path(time)], options);
    step(0.5);
    expect([...hips.position, ...model.position]).toEqual(close([...stance, ...travelled]));
  });

  it('does so when the rest pose itself is the first frame of such a clip', () => {
    const { hips } = carried((time) => [[0, 1, 5 + time]], {}, { rest: [0, 1, 5] });
    expect([...hips.position]).toEqual(close([0, 1, 0]));
  });

  it.each([
    ['before', [0, 0, 1]],
    ['before', [0, 0, 0]],
    ['after', [0, 0, 1]],
  ])(
    'carries a Z-up model forward, and turns it about the vertical, stood up %s its animator is made',
    (when, rest) => {
      const stand = (model) => model.rotateX(-Math.PI / 2);
      const path = (time) => [[0, -2 * time, 1 + time], about([0, 0, 1], time)];
      const { model, hips, step } = carried(
        path,
        { turning: true },
        { rest, stand: when === 'before' ? stand : undefined },
      );
      if (when === 'after') stand(model);
      step(0.5);
      const facing = new THREE.Vector3(0, -1, 0).applyQuaternion(model.quaternion);
      expect([...model.position, ...hips.position, ...facing]).toEqual(
        close([0, 0, 1, 0, 0, 1.5, Math.sin(0.5), 0, Math.cos(0.5)]),
      );
    },
  );

  it("keeps a Y-up model's own vertical on a wall, unless told another", () => {
    const path = (time) => [[0, 1 + time, 2 * time]];
    const travelled = [{}, { up: 'z' }].map((options) => {
      const { animator } = carried(path, options, { stand: (model) => model.rotateX(-Math.PI / 2) });
      animator.update(0.5);
      return [...animator.deltaPosition];
    });
    expect(travelled).toEqual([close([0, 0, 1]), close([0, 0.5, 0])]);
  });
});
