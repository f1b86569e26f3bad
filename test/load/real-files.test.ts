import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { loadCharacter } from 'framechart/load';
import { Animator } from 'framechart/three';
import { Box3 } from 'three';
import { describe, expect, test } from 'vitest';
import { allPrograms, bundle } from '../docs/programs.js';
import { modelsFolder, realBones, realModel } from '../support/models.js';
import { judge, watch } from '../three/retarget/judge.js';

const boundsOf = (model) => new Box3().setFromObject(model, true);

/** Runs an example in the folder of the real rigs. */
async function printedBy(program) {
  const setUp = `process.chdir(${JSON.stringify(`${modelsFolder}rigs`)}); globalThis.logAt = () => console.log;\n`;
  return execFileSync(process.execPath, ['--input-type=module'], {
    input: setUp + (await bundle(program)),
    encoding: 'utf8',
    env: { ...process.env, FORCE_COLOR: '0' },
  });
}

describe.skipIf(!modelsFolder)('real files', () => {
  test("the manual's lines play Mixamo.fbx with its six clip files", async () => {
    const program = allPrograms().find(
      ({ title, lines }) => title.startsWith('docs/') && lines.join().includes('Mixamo.fbx'),
    );
    const probe =
      "console.log(clips.length, animator.bone('leftUpperArm').quaternion.angleTo(clone().getObjectByName('mixamorigLeftArm').quaternion) > 0.5);";
    const printed = await printedBy({ ...program, lines: [...program.lines, probe] });
    expect(printed).toBe('Sword And Shield Run\n7 true\n');
  });

  test("the README's first character, in under 30 lines, attacks for as long as Mixamo's clip lasts", async () => {
    const program = allPrograms().find(({ title }) => title.startsWith('README'));
    expect(program.lines.join('\n').trim().split('\n').length).toBeLessThan(30);
    const real = (move) =>
      `{ name: '${move.replace('Slash', 'Attack')}.fbx', bytes: readFileSync('mixamo-clips/Sword And Shield ${move}.fbx') }`;
    const lines = program.lines.map((line) =>
      line.replace(/'hero.fbx', \[.*\]/, `'Mixamo.fbx', [${['Idle', 'Run', 'Slash'].map(real)}]`),
    );
    const probe = `import { readFileSync } from 'node:fs';
      const { duration } = clips.find(({ name }) => name === 'Attack');
      player.speed = 2;
      for (let frame = 0; frame < 300; frame++) hero.FSMRun(1 / 60);
      console.log(hero.curState);
      hero.nextState = 'attack';
      for (const seconds of [0, duration - 0.001, 0.002]) {
        player.speed = 0;
        hero.FSMRun(seconds);
        console.log(hero.curState);
      }`;
    expect(await printedBy({ ...program, lines: [...lines, probe] })).toBe('attack\nrun\nattack\nattack\nidle\n');
  });

  test('each of those clips shows on the model and its clone what it shows on its own skeleton', async () => {
    const files = readdirSync(`${modelsFolder}rigs/mixamo-clips`).map((name) => `rigs/mixamo-clips/${name}`);
    const { model, clips, clone } = await loadCharacter(
      `${modelsFolder}rigs/Mixamo.fbx`,
      files.map((name) => modelsFolder + name),
    );
    expect(boundsOf(model).max.y).toBeCloseTo(1.81, 1);
    for (const [index, name] of files.entries()) {
      const source = await realModel(name);
      const target = index % 2 ? model : clone();
      const clip = clips[index + 1];
      expect(name).toContain(`/${clip.name}.fbx`);
      const errors = judge(
        watch(source.model, realBones(name, source.model)),
        source.clips[0],
        watch(target, realBones('rigs/Mixamo.fbx', target)),
        clip,
      );
      expect(errors.arms).toBeLessThan(2);
      expect(errors.meanLegs).toBeLessThan(6);
      expect(errors.head).toBeLessThan(14);
      expect(errors.rise).toBeLessThan(0.06);
    }
  });

  test.each([
    ['Knight.glb', 76],
    ['Barbarian.meshopt.glb', 12],
    ['rigs/Mannequin.glb', 44],
    ['rigs/Fox.glb', 14],
    ['rigs/Male.glb', 0],
  ])('%s loads as it is, with %i clips that all bind', async (name, count) => {
    const { model, clips, report } = await loadCharacter(modelsFolder + name);
    expect([clips.length, report]).toEqual([count, []]);
    expect(boundsOf(model)).toEqual(boundsOf((await realModel(name)).model));
    if (count) new Animator(model, clips, undefined, { onWarning: (warning) => expect.fail(warning) }).update(0.1);
  });

  test("the barbarian takes the knight's clips as they are, and the fox takes none of a person's", async () => {
    const { report } = await loadCharacter(`${modelsFolder}Barbarian.meshopt.glb`, [`${modelsFolder}Knight.glb`]);
    expect(new Set(report.map(({ kind }) => kind))).toEqual(new Set(['renamed']));
    await expect(loadCharacter(`${modelsFolder}rigs/Fox.glb`, [`${modelsFolder}rigs/Mannequin.glb`])).rejects.toThrow(
      /Fox.glb is not a humanoid: it stands on four legs/,
    );
  });

  test('an FBX file that is cut anywhere is said to be', async () => {
    const bytes = readFileSync(`${modelsFolder}rigs/mixamo-clips/Sword And Shield Run.fbx`);
    for (let length = 10; length < bytes.length - 200; length = Math.ceil(length * 1.3)) {
      await expect(loadCharacter({ name: 'Run.fbx', bytes: bytes.subarray(0, length) })).rejects.toThrow(
        /^Run.fbx: it is cut short/,
      );
    }
  });
});
