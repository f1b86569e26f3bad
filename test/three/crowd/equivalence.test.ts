import fc from 'fast-check';
import { Animator, AnimatorCrowd } from 'framechart/three';
import { expect, test } from 'vitest';
import { extraClips } from '../everything.js';
import { makeModel, clips as rigClips } from '../rig.js';
import { make, randomCall, randomController } from './random-controller.js';
import { expectClose, listen, playsOf, withMeshes } from './soldiers.js';

const clips = [...rigClips, extraClips[0]];
const runs = { seed: 14, numRuns: Number(process.env.RUNS ?? 150) };
const quietly = { onWarning() {}, sampleRate: 10 };

/** A call or two, then some frames in which nobody looks at the member, so that it is left to rest. */
const scenes = fc.array(
  fc.record({
    calls: fc.array(randomCall, { maxLength: 2 }),
    frames: fc.integer({ min: 1, max: 50 }),
    deltaTime: fc.constantFrom(1 / 60, 1 / 60, 0.013, 0.05, 0.25, 0),
    look: fc.constantFrom('no', 'no', 'yes', 'restore'),
  }),
  { minLength: 3, maxLength: 10 },
);

const stateOf = (animator, controller) => ({
  layers: [0, 1].map((layer) => [animator.current(layer), animator.fade(layer)]),
  open: JSON.stringify(controller).includes('"open"') && animator.during('open'),
  save: animator.save(),
});

test("over random controllers and calls, a member's states, times, events and bones equal an Animator's", () => {
  let events = 0;
  fc.assert(
    fc.property(randomController, scenes, (controller, script) => {
      const { model, arm } = makeModel();
      const crowd = new AnimatorCrowd(withMeshes(makeModel().model), clips, controller, quietly);
      const member = crowd.add();
      const animator = new Animator(model, clips, controller, { onWarning() {} });
      const heard = [member, animator].map(listen);
      for (const { calls, frames, deltaTime, look } of script) {
        for (const call of calls) for (const each of [member, animator]) make(call, each);
        for (let frame = 0; frame < frames; frame++) {
          crowd.update(deltaTime);
          animator.update(deltaTime);
          events += heard[1].length;
          expectClose(heard[0].splice(0), heard[1].splice(0));
        }
        if (look === 'no') continue;
        arm.updateWorldMatrix(true, false);
        expectClose(member.boneMatrix('arm').elements, arm.matrixWorld.elements, 1e-4);
        expectClose(stateOf(member, controller), stateOf(animator, controller));
        if (look === 'restore') member.restore(JSON.parse(JSON.stringify(animator.save())));
      }
      expectClose(stateOf(member, controller), stateOf(animator, controller));
    }),
    runs,
  );
  expect(events).toBeGreaterThan(runs.numRuns * 10);
});

test('what is drawn of a member that rests is what is drawn of one that is stepped on every frame', () => {
  fc.assert(
    fc.property(randomController, scenes, (controller, script) => {
      const crowd = new AnimatorCrowd(withMeshes(makeModel().model), clips, controller, quietly);
      const members = [crowd.add(), crowd.add()];
      for (const { calls, frames, deltaTime } of script) {
        for (const call of calls) for (const each of members) make(call, each);
        for (let frame = 0; frame < frames; frame++) {
          members[1].current();
          crowd.update(deltaTime);
          expectClose(playsOf(crowd, 0), playsOf(crowd, 1), 1e-3);
        }
      }
    }),
    runs,
  );
});
