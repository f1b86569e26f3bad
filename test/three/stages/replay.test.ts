import { Runner } from 'framechart';
import { Animator, aim, lookAt, plantFeet, reach } from 'framechart/three';
import { Object3D, Vector3 } from 'three';
import { describe, expect, it } from 'vitest';
import { createMachine } from 'xstate';
import { realModel } from '../../support/models.js';
import { sharedPath } from '../../support/shared.js';
import { poseOf } from '../characters.js';
import { person, random } from '../humanoid/rigs.js';
import { gaitClips } from './walker.js';

const ground = (x, z) => 0.1 * Math.floor(z / 0.5) + 0.1 * Math.sin(x);

/** Lets the head lag behind where the body would have it. */
function lag() {
  let last = null;
  return {
    apply(pose, deltaTime) {
      const head = pose.bone('head');
      const place = pose.getWorldPosition(head, new Vector3());
      if (last) place.lerp(new Vector3(...last), Math.exp(-60 * deltaTime));
      pose.setWorldPosition(head, place);
      last = place.toArray();
    },
    save: () => last,
    restore: (saved) => (last = saved),
    reset: () => (last = null),
  };
}

/** A character with every stage on, which its game drives alone or through a chart. */
function game({ model, clips, names: [idle, walk, run, roll], root }, charted) {
  const children = [{ clip: idle }, { clip: walk, events: [{ at: 0.2, until: 0.7, name: 'step' }] }, { clip: run }];
  const states = [
    { name: 'Move', rootMotion: false, blend: { type: 'gait', parameter: 'speed', children } },
    {
      name: 'Roll',
      clip: roll,
      loop: false,
      transitions: [{ to: 'Move', exitTime: 0.4, duration: 0.3, inertial: true }],
    },
  ];
  const parameters = { speed: { type: 'float', damping: 0.1 }, aiming: { type: 'float', damping: 0.2 } };
  const controller = { version: 1, parameters, layers: [{ name: 'Base', states }] };
  const onMove = (position, rotation) => {
    model.position.add(position.clone().applyQuaternion(model.quaternion));
    model.position.y = ground(model.position.x, model.position.z);
    model.quaternion.multiply(rotation);
  };
  const rootMotion = { node: root, turning: true };
  const animator = new Animator(model, clips, controller, { rootMotion, onMove, onWarning() {} });
  const [enemy, grip] = [new Vector3(2, 3, 30), new Object3D()];
  const gun = animator.attach('rightHand', new Object3D().add(grip.translateZ(0.1)));
  const constraints = [aim(gun, enemy, { weight: 'aiming' }), lookAt(enemy), reach('leftHand', grip), lag()];
  for (const constraint of [plantFeet(ground), ...constraints]) animator.addConstraint(constraint);
  const runner = charted && new Runner(createMachine({ meta: { play: 'Move' } }), { animator });
  const driver = runner || animator;
  const heard = [];
  animator.addEventListener('event', (event) => heard.push(event));
  return {
    save: () => JSON.stringify([driver.save(), [...model.position], [...model.quaternion]]),
    load(text) {
      const [saved, position, quaternion] = JSON.parse(text);
      driver.restore(saved);
      model.position.fromArray(position);
      model.quaternion.fromArray(quaternion);
    },
    /** Plays one frame, the same for the same number, and gives all that can be seen of it. */
    frame(number) {
      const next = random(Math.imul(number, 2654435761));
      const seconds = 0.01 + next() / 40;
      if (number % 20 === 0) animator.setFloat('speed', [1, 7, 0, 2.5, 0.3][(number / 20) % 5]);
      if (number % 30 === 0) animator.setFloat('aiming', (number / 30 + 1) % 2);
      if (number % 45 === 25) animator.crossFade('Roll', 0.2, { inertial: number < 60 });
      model.rotateY(0.01).translateZ(animator.getFloat('speed') * seconds);
      if (runner) runner.FSMRun(seconds);
      else animator.update(seconds);
      return JSON.stringify([poseOf(model), animator.deltaPosition, animator.during('step'), heard.splice(0)]);
    },
  };
}

const casts = [
  [
    'our own rig',
    async () => ({ model: person(), clips: gaitClips, names: ['Idle', 'Walk', 'Run', 'Run'], root: 'hips' }),
  ],
];
if (sharedPath('models')) {
  const names = ['Idle_Loop', 'Walk_Loop', 'Jog_Fwd_Loop', 'Roll_RM'];
  casts.push(['Library.glb', async () => ({ ...(await realModel('wild/Library.glb')), names, root: 'root' })]);
}

describe.each(casts)('with every stage on, %s', (_, cast) => {
  it.each([
    ['alone', false],
    ['under a chart', true],
  ])('replays bit for bit from any save, in the same animator and in a new one, %s', async (_, charted) => {
    const played = game(await cast(), charted);
    const [saves, frames] = [[], []];
    for (let number = 0; number < 130; number++) {
      saves.push(played.save());
      frames.push(played.frame(number));
    }
    expect(saves.filter((save) => save.includes('"velocity"')).length).toBeGreaterThan(10);
    for (let start = 0; start < 120; start += 13) {
      for (const replayed of [played, game(await cast(), charted)]) {
        replayed.load(saves[start]);
        expect(replayed.save()).toBe(saves[start]);
        for (let number = start; number < start + 10; number++) {
          expect(replayed.frame(number) === frames[number], `frame ${number}, from ${start}`).toBe(true);
        }
      }
    }
  });
});
