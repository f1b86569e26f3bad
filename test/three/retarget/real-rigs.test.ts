import { retarget } from 'framechart/three';
import { AnimationMixer } from 'three';
import { describe, expect, test } from 'vitest';
import { modelsFolder, REAL_RIGS, realBones, realModel } from '../../support/models.js';
import { anonymise, relax, scrambleAxes, wrap } from '../humanoid/rigs.js';
import { judge, watch } from './judge.js';

const LIMITS = { limbs: 2, head: 14, turns: 15, fingers: 2, stretch: 1e-3, rise: 0.06, travel: 0.02 };
const FILES = Object.keys(REAL_RIGS);

/** Judges clips on a target, and names each one that is past a limit. `alter` changes the target first. */
async function faults(sourceFile, targetFile, pick, alter = () => {}, limits = LIMITS) {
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
      for (const [name, limit] of Object.entries(LIMITS)) expect(errors[name], name).toBeLessThan(limit);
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

  test('planted feet stay on the ground in walks and runs, on legs of any build', async () => {
    // The knight lifts his legs out of their sockets as he walks, which no other body can follow.
    for (const [source, feet] of [
      ['rigs/Mannequin.glb', 0.04],
      ['Knight.glb', 0.1],
    ]) {
      for (const target of FILES) {
        const gaits = ({ name }) => /^(Walk_Loop|Jog_Fwd_Loop|Idle_Loop|Walking_A|Running_A|Idle)$/.test(name);
        expect(await faults(source, target, gaits, undefined, { feet }), `${source} on ${target}`).toEqual([]);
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
