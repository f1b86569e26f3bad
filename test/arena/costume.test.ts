import {
  AnimationClip,
  Box3,
  BoxGeometry,
  Group,
  Mesh,
  MeshStandardMaterial,
  NumberKeyframeTrack,
  Object3D,
  VectorKeyframeTrack,
} from 'three';
import { expect, test } from 'vitest';
import { knightCostume, modelCostume } from '../../src/demo/arena/costume.js';
import { fingerprint } from '../../src/demo/arena/sim/checkpoint.js';
import { NO_CONTROLS } from '../../src/demo/arena/sim/controls.js';
import { Session } from '../../src/demo/arena/sim/session.js';
import { controls, playWell } from './player.js';

/** A figure 180 units tall, away from its origin, whose only gait travels and whose arm has no name. */
function giant(roles) {
  const body = new Mesh(new BoxGeometry(40, 180, 40), new MeshStandardMaterial());
  const hips = Object.assign(new Object3D(), { name: 'Becken' }).add(body);
  const arm = new Object3D();
  const model = new Group().add(hips.add(arm));
  model.position.set(500, 0, 0);
  const clips = [
    new AnimationClip('pose', 0, [new VectorKeyframeTrack('Becken.position', [0], [0, 0, 0])]),
    new AnimationClip('go', 1, [new VectorKeyframeTrack('Becken.position', [0, 1], [0, 0, 0, 0, 0, 300])]),
    new AnimationClip('punch', 7, [new NumberKeyframeTrack(`${arm.uuid}.position[z]`, [0, 7], [0, 70])]),
  ];
  const costume = modelCostume({ model, clips, roles });
  const session = new Session(1, (kind) => (kind === 'hero' ? costume : knightCostume(kind)));
  const bounds = () => new Box3().setFromObject(costume.model, true);
  return { session, bounds, original: arm, arm: costume.model.getObjectByProperty('uuid', arm.uuid) };
}

const ROLES = { Idle: 'pose', Run: 'go', Attack2: 'punch', Hit: 'no such clip' };

test('a fight comes out the same with the knight, a model of any kind, or none', () => {
  const sessions = [new Session(1), new Session(1, knightCostume), giant(ROLES).session, giant({}).session];
  for (const session of sessions) playWell(session, 1200);
  for (const session of sessions) expect(session.record()).toEqual(sessions[0].record());
  // A recording is checked with no models, and then sought in with them.
  for (const session of sessions) {
    session.load(sessions[0].tape);
    session.seek(777);
    expect(fingerprint(session.fight)).toBe(fingerprint(sessions[0].fight));
  }
});

test('a model is brought to the knight’s size and stays under the hero as it runs', () => {
  const { session, bounds } = giant(ROLES);
  for (let step = 0; step < 45; step++) session.play({ x: 100, y: 0, buttons: 0 });
  expect([...bounds().min, ...bounds().max].map((value) => Math.round(value * 100) + 0)).toEqual([
    -20, 0, -20, 20, 180, 20,
  ]);
});

test('a missing role borrows a similar clip, at the length of the move, and the original is left alone', () => {
  const { session, arm, original } = giant(ROLES);
  session.play(controls('attack'));
  for (let step = 0; step < 16; step++) session.play(NO_CONTROLS);
  expect(arm.position.z / 70).toBeCloseTo(0.5, 1);
  expect(original.position.z).toBe(0);
});

test('a model with no death falls over, and stands again on restart', () => {
  const { session, bounds } = giant(ROLES);
  session.fight.hero.health = 0;
  for (let step = 0; step < 90; step++) session.play(NO_CONTROLS);
  expect(bounds().max.y).toBeCloseTo(0.2);
  session.play(controls('restart'));
  expect(bounds().max.y).toBeCloseTo(1.8);
});
