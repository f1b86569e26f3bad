// An imported controller, on the model and the clips that `loadCharacter` makes of the same project's FBX files.
import { readdirSync, readFileSync } from 'node:fs';
import { loadCharacter } from 'framechart/load';
import { Animator, humanoid } from 'framechart/three';
import { importController } from 'framechart/unity';
import { AnimationClip, AnimationMixer, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { modelsFolder } from '../support/models.js';
import { anim, asset, curve, file, key, modelSettings, statesWith, withMeta } from './unity-writer.js';

const source = (name, path) => ({ name, bytes: readFileSync(`${modelsFolder}rigs/${path}`) });
const place = (model, bone) => humanoid(model)[bone].getWorldPosition(new Vector3());

describe.skipIf(!modelsFolder)("Mixamo's character and clips in a Unity project", { timeout: 60_000 }, () => {
  test('each cut finds its clip by name, and shows the frame that Unity would', async () => {
    const names = readdirSync(`${modelsFolder}rigs/mixamo-clips`).slice(-2);
    const files = names.map((name, index) => source(index ? `Hero@${name}` : name, `mixamo-clips/${name}`));
    const cut = { name: 'Part', takeName: 'mixamo.com', internalID: 1, firstFrame: 9, lastFrame: 18 };
    const assets = files.flatMap(({ name, bytes }, index) =>
      withMeta(index + 1, `Clips/${name}`, bytes, modelSettings([cut])),
    );
    const text = statesWith(files.map((_, index) => ({ m_Motion: asset(index + 1, 1, 3) })));
    const { controller, warnings } = importController(text, { assets, cuts: true });
    expect(warnings).toEqual([]);

    const { model, clips, clone } = await loadCharacter(source('Hero.fbx', 'Mixamo.fbx'), files);
    const judge = clone();
    const mixer = new AnimationMixer(judge);
    const animator = new Animator(model, clips, controller);
    for (const [index, state] of ['A', 'B'].entries()) {
      animator.play(state, { time: 0 });
      animator.update(0);
      animator.update(0.1);
      mixer
        .stopAllAction()
        .clipAction(AnimationClip.findByName(clips, names[index].replace('.fbx', '')))
        .play();
      mixer.setTime(12 / 30);
      for (const bone of ['rightHand', 'leftFoot'])
        expect(place(model, bone).distanceTo(place(judge, bone))).toBeLessThan(1e-4);
    }
  });

  test.each([
    [0, 20, 20 / 30],
    [5, 100, 15 / 30],
  ])(
    'frames %i to %i of a take whose keys run on past its end stop with it',
    async (firstFrame, lastFrame, seconds) => {
      const run = source('Run.fbx', '../wild/ozz-run.fbx');
      const { model, clips } = await loadCharacter(run);
      const settings = modelSettings([{ name: 'run', takeName: "''", internalID: 1, firstFrame, lastFrame }], 2);
      const assets = withMeta(1, run.name, run.bytes, settings);
      const { controller } = importController(statesWith([{ m_Motion: asset(1, 1, 3) }]), { assets });
      const animator = new Animator(model, clips, controller);
      animator.update(0.1);
      expect(0.1 / animator.current().normalizedTime).toBeCloseTo(seconds, 3);
    },
  );

  test("an .anim moves the FBX's bones by Unity's paths, in metres", async () => {
    const hop = anim('Hop', 1, { m_PositionCurves: [curve('mixamorig:Hips', [key(0, [0.5, 2, 0.25])])] });
    const imported = importController(statesWith([{ m_Motion: asset(1) }]), {
      assets: withMeta(1, 'Hop.anim', file(hop)),
    });
    const { model } = await loadCharacter(source('Hero.fbx', 'Mixamo.fbx'));
    new Animator(
      model,
      imported.clips.map((clip) => AnimationClip.parse(clip)),
      imported.controller,
    ).update(0);
    expect(place(model, 'hips').distanceTo(new Vector3(-0.5, 2, 0.25))).toBeLessThan(1e-4);
  });
});
