import { Box3, Mesh, SkinnedMesh, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import {
  blowTimes,
  clipDurations,
  createKnight,
  jumpTimes,
  knightClips,
  strideSpeeds,
} from '../../src/demo/knight/index.js';
import { clipNamed, model, moments, pierces } from './posed.js';

const LOOKS = ['hero', 'enemy', 'brute'];
const CLIPS = knightClips.map((clip) => clip.name);
const lowest = (points) => points.reduce((least, point) => Math.min(least, point.y), Infinity);

describe.each(LOOKS)('the %s', (look) => {
  test('is one skinned mesh with one material, so one draw call', () => {
    const meshes = [];
    createKnight(look).traverse((object) => object instanceof Mesh && meshes.push(object));
    expect(meshes).toHaveLength(1);
    expect(meshes[0]).toBeInstanceOf(SkinnedMesh);
    expect(Array.isArray(meshes[0].material)).toBe(false);
    expect(meshes[0].geometry.getAttribute('position').count / 3).toBeLessThan(2500);
  });

  test('stands on the floor before any clip plays', () => {
    const knight = createKnight(look);
    knight.updateMatrixWorld(true);
    expect(new Box3().setFromObject(knight, true).min.y).toBeCloseTo(0, 3);
  });

  test('keeps out of the floor, inside his bounding sphere, and his weapons out of his body, in every clip', () => {
    const { knight, pose, skin, partNames } = model(look);
    const faults = [];
    for (const clip of CLIPS) {
      for (const seconds of moments(clip, 20)) {
        pose(clip, seconds);
        const bounds = knight.mesh.boundingSphere.clone().applyMatrix4(knight.mesh.matrixWorld);
        const parts = Object.fromEntries(partNames.map((name) => [name, skin(name)]));
        for (const [name, points] of Object.entries(parts)) {
          const fault = (what) => faults.push(`${clip} at ${seconds.toFixed(2)} s: ${name} ${what}`);
          if (lowest(points) < -0.01) fault('is under the floor');
          if (!points.every((point) => bounds.containsPoint(point))) fault('could be culled');
          for (const side of 'LR') {
            const holds = name === `hand${side}` || name === `forearm${side}`;
            if (!holds && pierces(parts[`hand${side}`], points)) fault(`is pierced by hand${side}`);
          }
        }
      }
    }
    expect(faults).toEqual([]);
  });
});

test('a flash lights one knight and not his twin', () => {
  const [struck, twin] = [createKnight('enemy'), createKnight('enemy')];
  struck.flash(1, 0xff0000);
  expect([struck, twin].map((knight) => knight.mesh.material.emissive.getHex())).toEqual([0xff0000, 0]);
  struck.flash(0);
  expect(struck.mesh.material.emissive.getHex()).toBe(0);
});

test('the chest carries the head, arms and cape, and not the legs', () => {
  const { chest } = createKnight().bones;
  const carried = ['head', 'handL', 'handR', 'cape3', 'thighL', 'footR'].filter((name) => chest.getObjectByName(name));
  expect(carried).toEqual(['head', 'handL', 'handR', 'cape3']);
});

describe('the clips', () => {
  const { knight, pose, skin, partNames } = model();
  const skinAt = (clip, seconds, parts = partNames) => {
    pose(clip, seconds);
    return parts.flatMap(skin);
  };
  const furthestApart = (a, b) => Math.max(...a.map((point, index) => point.distanceTo(b[index])));

  test.each(['Idle', 'Walk', 'Run', 'Defend'])('%s ends in the pose that it starts in', (clip) => {
    const start = skinAt(clip, 0);
    expect(furthestApart(start, skinAt(clip, clipDurations[clip]))).toBeLessThan(1e-4);
    expect(furthestApart(start, skinAt(clip, clipDurations[clip] / 3))).toBeGreaterThan(0.005);
  });

  test.each(['Jump', 'Scream', 'Attack1', 'Attack2', 'Skill', 'Hit'])(
    '%s returns to the stance that it left',
    (clip) => {
      const body = partNames.filter((name) => !/cape|plume|head/.test(name));
      expect(furthestApart(skinAt(clip, 0, body), skinAt(clip, clipDurations[clip], body))).toBeLessThan(1e-3);
    },
  );

  test.each(CLIPS)('in %s, what touches the ground does not slide', (clip) => {
    const times = moments(clip, 60);
    let contacts = 0;
    let slide = 0;
    for (const foot of ['footL', 'footR']) {
      const frames = times.map((time) =>
        skinAt(clip, time, [foot]).map((point) => point.setZ(point.z + time * (strideSpeeds[clip] ?? 0))),
      );
      for (let frame = 1; frame < frames.length; frame++) {
        frames[frame].forEach((point, vertex) => {
          const before = frames[frame - 1][vertex];
          if (Math.max(point.y, before.y) > 0.0005) return;
          contacts++;
          slide = Math.max(slide, point.distanceTo(before));
        });
      }
    }
    expect(contacts).toBeGreaterThan(100);
    // A dying knight's toes drag a little as he topples.
    expect(slide).toBeLessThan(clip === 'Die' ? 0.012 : 0.002);
  });

  test.each(['Walk', 'Run'])('%s stands on the left foot at its start, and on the right half way', (clip) => {
    const grounded = (share) =>
      ['footL', 'footR'].filter((foot) => lowest(skinAt(clip, share * clipDurations[clip], [foot])) < 0.005);
    expect([grounded(0), grounded(0.5)]).toEqual([['footL'], ['footR']]);
  });

  test('both feet are off the ground between the moments that Jump names', () => {
    const clearance = (share) => lowest(skinAt('Jump', share * clipDurations.Jump, ['footL', 'footR']));
    expect(clearance(jumpTimes.takeOff)).toBeLessThan(0.005);
    expect(clearance((jumpTimes.takeOff + jumpTimes.landing) / 2)).toBeGreaterThan(0.1);
    expect(clearance(jumpTimes.landing + 0.02)).toBeLessThan(0.005);
  });

  test.each(['Attack1', 'Attack2'])('the point of the sword is straight ahead when %s lands', (clip) => {
    pose(clip, blowTimes[clip] * clipNamed(clip).duration);
    const point = knight.bones.handR.localToWorld(new Vector3(0, 0, 0.95));
    expect(point.z).toBeGreaterThan(1.5);
    expect(Math.abs(point.x)).toBeLessThan(0.3);
  });

  test('Die ends flat on the ground', () => {
    expect(Math.max(...skinAt('Die', clipDurations.Die, ['chest', 'hips']).map((point) => point.y))).toBeLessThan(0.6);
  });
});
