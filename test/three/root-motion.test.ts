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
});
