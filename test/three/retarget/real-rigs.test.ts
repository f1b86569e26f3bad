import { humanoid, retarget } from 'framechart/three';
import { AnimationMixer } from 'three';
import { describe, expect, test } from 'vitest';
import { modelsFolder, REAL_RIGS, realBones, realModel } from '../../support/models.js';
import { anonymise, random, relax, scrambleAxes, turn, wrap } from '../humanoid/rigs.js';
import { judge, watch } from './judge.js';

const LIMITS = { arms: 2, head: 14, turns: 15, fingers: 2, stretch: 1e-3, rise: 0.06, bob: 0.02, travel: 0.02 };
/** Legs give way to keep the feet planted: a little between people, and much for KayKit's, which are a third as long. */
const legLimits = (...files) =>
  files.some((file) => /Knight|Barbarian/.test(file))
    ? { legs: 70, legTurns: 75 }
    : { legs: 25, legTurns: 25, meanLegs: 10 };
const FILES = Object.keys(REAL_RIGS);

/** Judges clips on a target, and names each one that is past a limit. `alter` changes the target first. */
async function faults(sourceFile, targetFile, pick, alter = () => {}, own = LIMITS) {
  const limits = { ...legLimits(sourceFile, targetFile), ...own };
  const [source, target] = [await realModel(sourceFile), await realModel(targetFile)];
  const clips = source.clips.filter(pick);
  const bones = realBones(targetFile, target.model);
  const watched = alter(target, bones) ?? watch(target.model, bones);
  const performer = watch(source.model, realBones(sourceFile, source.model));
  return retarget(clips, source.model, target.model).flatMap((result, index) =>
    Object.entries(judge(performer, clips[index], watched, result, 14))
      .filter(([name, value]) => name in limits && !(value <= limits[name]))
      .map(([name, value]) => `${result.name}: ${name} ${value}`),
  );
}

describe.skipIf(!modelsFolder)('real rigs', () => {
  // Male.glb has no clips of its own, so it is a source further down.
  describe.each(FILES.filter((file) => !file.includes('Male')))('the clips of %s', (source) => {
    // Between them, the targets play every clip at least twice.
    const share = (target) => (_, index, all) =>
      process.env.SOAK || all.length < 13 || index % 3 === FILES.indexOf(target) % 3;
    test.each(FILES)('play on %s', async (target) => expect(await faults(source, target, share(target))).toEqual([]));
  });

  test.each(FILES)('clips given to Male.glb play on %s in turn', async (file) => {
    const [first, male, target] = await Promise.all(['rigs/Mannequin.glb', 'rigs/Male.glb', file].map(realModel));
    const clips = retarget(
      first.clips.filter(({ name }) => /Roll|Sword_Attack|Jog/.test(name)),
      first.model,
      male.model,
    );
    const [from, to] = [
      watch(male.model, realBones('rigs/Male.glb', male.model)),
      watch(target.model, realBones(file, target.model)),
    ];
    retarget(clips, male.model, target.model).forEach((result, index) => {
      const errors = judge(from, clips[index], to, result, 14);
      for (const [name, limit] of Object.entries({ ...LIMITS, ...legLimits(file) }))
        expect(errors[name], name).toBeLessThan(limit);
    });
  });

  describe.each(FILES)('%s', (file) => {
    const some = ({ name }) => /Roll|Sword_Attack|Crouch_Fwd/.test(name);

    test('takes clips with no names, random axes, an A pose, bent joints and Z up', async () => {
      const alter = ({ model }, bones) => {
        wrap(scrambleAxes(anonymise(model)), (inner) => inner.rotateX(Math.PI / 2));
        const watched = watch(model, bones, model.children[0]);
        model.children[0].rotation.x = 0;
        relax(model, { elbows: 30, knees: 30, legs: 6 }, bones);
        model.children[0].rotation.x = Math.PI / 2;
        return watched;
      };
      expect(await faults('rigs/Mannequin.glb', file, some, alter)).toEqual([]);
    });

    test.skipIf(/Male|clips/.test(file))('takes clips while a mixer holds it in the middle of its own', async () => {
      const alter = ({ model, clips }, bones) => {
        const watched = watch(model, bones);
        const clip = clips.find(({ name }) => /Death/.test(name)) ?? clips[0];
        new AnimationMixer(model)
          .clipAction(clip)
          .play()
          .getMixer()
          .update(clip.duration * 0.9);
        return watched;
      };
      expect(await faults('rigs/Mannequin.glb', file, some, alter, { ...LIMITS, travel: 0.08 })).toEqual([]);
    });
  });

  test.each(['rigs/Mixamo.fbx', 'rigs/Male.glb', 'Knight.glb'])(
    'planted feet of %s stay near the ground',
    async (target) => {
      const gaits = ({ name }) => /^(Walk|Jog_Fwd|Idle|Crouch_Idle)_Loop$/.test(name);
      // The knight's feet are as long as his shins, so he rolls over them quite differently.
      expect(
        await faults('rigs/Mannequin.glb', target, gaits, undefined, { feet: target === 'Knight.glb' ? 0.08 : 0.03 }),
      ).toEqual([]);
    },
  );

  test.each(FILES)('%s gives and takes clips when it rests, and is bound, with every bone askew', async (file) => {
    for (const seed of [1, 2, 3]) {
      const [plain, askew, other] = await Promise.all([file, file, 'rigs/Mannequin.glb'].map(realModel));
      const watched = watch(askew.model, realBones(file, askew.model));
      const next = random(seed);
      for (const bone of Object.values(humanoid(askew.model)))
        turn(bone, [next() - 0.5, next() - 0.5, next() - 0.5], 20);
      askew.model.updateMatrixWorld(true);
      askew.model.traverse(
        ({ skeleton }) => skeleton && Object.assign(skeleton, { boneInverses: [] }).calculateInverses(),
      );
      const theirs = watch(other.model, realBones('rigs/Mannequin.glb', other.model));
      const clip = other.clips.find(({ name }) => name === 'Sword_Attack');
      const [given] = retarget([clip], other.model, plain.model);
      for (const errors of [
        judge(theirs, clip, watched, retarget([clip], other.model, askew.model)[0], 8),
        judge(watched, given, theirs, retarget([given], askew.model, other.model)[0], 8),
      ]) {
        expect(errors.arms).toBeLessThan(2);
        expect(errors.legs).toBeLessThan(legLimits(file).legs);
        expect(errors.head).toBeLessThan(20);
        expect(errors.rise).toBeLessThan(0.15);
      }
    }
  });

  test('the fox takes no clips from a person, and says why', async () => {
    const [{ model, clips }, fox] = await Promise.all(['rigs/Mannequin.glb', 'rigs/Fox.glb'].map(realModel));
    expect(() => retarget(clips, model, fox.model)).toThrow(
      /target model "Scene" is not a humanoid: it stands on four legs/,
    );
  });
});
