import { loadCharacter } from 'framechart/load';
import { Animator } from 'framechart/three';
import { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { figure, RAISED_ARM, turn } from './avatars.js';

const pointer = (path) => ({ path: 'pointer', extensions: { KHR_animation_pointer: { pointer: path } } });
const skipped = ({ report }) => report.filter(({ kind }) => kind === 'skipped').map(({ message }) => message);

function poseAt({ clone, clips }, time) {
  const model = clone();
  new Animator(model, clips).update(time);
  const hand = model.getObjectByName('leftHand').getWorldPosition(new Vector3()).y;
  return { hand, morphs: model.getObjectByName('Face').morphTargetInfluences };
}

test.each([
  ['STEP', [0, 0, 0, 1, 0, 0], 0],
  ['LINEAR', [0, 0, 0, 1, 0, 0], 0.25],
  // Each key is its tangents in, its values and its tangents out. Level ends make a smooth step.
  ['CUBICSPLINE', [0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0], 0.15625],
])("a %s morph keeps its curve on another model's morph target of that name", async (kind, values, weight) => {
  const library = figure({ morphs: ['other', 'shut'] }).animate('Blink', ['Face.weights', [0, 2, 3], values, kind]);
  const character = await loadCharacter(figure({ morphs: ['shut'] }).file('hero.gltf'), [library.file('blink.gltf')]);
  expect(poseAt(character, 0.5).morphs).toEqual([weight]);
  expect(poseAt(character, 2).morphs).toEqual([1]);
});

describe('KHR_animation_pointer', () => {
  test("plays a node's rotation and weights", async () => {
    const hero = figure({ morphs: ['shut'] });
    const [arm, face] = ['leftUpperArm', 'Face'].map(hero.at);
    hero.animate(
      'Wave',
      [pointer(`/nodes/${arm}/rotation`), ...RAISED_ARM.slice(1)],
      [pointer(`/nodes/${face}/weights`), [0, 2], [0, 1]],
    );
    const character = await loadCharacter(hero.file('hero.gltf'));
    expect([poseAt(character, 0.5), character.report]).toEqual([{ hand: expect.closeTo(2), morphs: [0.25] }, []]);
  });

  test('is left to a plugin that reads it', async () => {
    const hero = figure().animate('Fade', RAISED_ARM, [pointer('/materials/0/alphaCutoff'), [0, 1], [0, 1]]);
    let channels = [];
    const plugin = (parser) => ({
      name: 'KHR_animation_pointer',
      afterRoot: () => {
        channels = parser.json.animations[0].channels;
      },
    });
    const character = await loadCharacter(hero.file('hero.gltf'), [], {
      configureGltf: (loader) => loader.register(plugin),
    });
    expect([channels.length, character.report]).toEqual([2, []]);
  });
});

describe('a channel that cannot be played', () => {
  const turns = [turn(0, 0, 0), turn(0, 90, 0)];

  test.each([
    ['the KHR_animation_pointer "/materials/0/alphaCutoff"', [pointer('/materials/0/alphaCutoff'), [0, 3], [0, 1]]],
    ['the unknown path "Rotation"', ['head.Rotation', [0, 3], turns]],
    ['the unknown interpolation "BEZIER"', ['head.rotation', [0, 3], turns, 'BEZIER']],
    ['no node', [{ path: 'rotation' }, [0, 3], turns]],
    ['the node "stray", which is not in the scene', ['stray.rotation', [0, 3], turns]],
    ['the weights of "head", which has no morph targets', ['head.weights', [0, 3], [0, 1]]],
  ])('is reported, and its clip keeps its length: %s', async (problem, channel) => {
    const hero = figure();
    hero.json.nodes.push({ name: 'stray' });
    const character = await loadCharacter(hero.animate('Wave', RAISED_ARM, channel).file('hero.gltf'));
    expect(skipped(character)).toEqual([`hero.gltf: the clip "Wave" is without its channels for ${problem}.`]);
    const [{ tracks, duration }] = character.clips;
    expect([tracks.map(({ name }) => name), duration]).toEqual([['leftUpperArm.quaternion'], 3]);
  });

  test('is named in the refusal of a clip file that has no other', async () => {
    const library = figure()
      .animate('Nod', ['head.Rotation', [0, 3], turns])
      .file('nod.gltf');
    await expect(loadCharacter(figure().file('hero.gltf'), [library])).rejects.toThrow(/no clips.*path "Rotation"/);
  });
});

test.each([
  ['no scenes', { scenes: undefined }],
  ['an empty list of scenes', { scenes: [] }],
  ['an empty scene', { scenes: [{}] }],
  ['a default scene that it lacks', { scene: 4 }],
])('a glTF file with %s gives its model and its clips', async (_, change) => {
  const made = figure().animate('Wave', RAISED_ARM);
  Object.assign(made.json, change);
  expect(poseAt(await loadCharacter(made.file('hero.gltf')), 0.5).hand).toBeCloseTo(2);
  expect(poseAt(await loadCharacter(figure().file('hero.gltf'), [made.file('wave.gltf')]), 0.5).hand).toBeCloseTo(2);
});

describe('while many files are parsed and fitted', () => {
  const sources = Array.from({ length: 30 }, (_, index) => figure().animate('Wave', RAISED_ARM).file(`${index}.gltf`));

  test.each([
    ['parsed', 0.701],
    ['fitted', 0.901],
  ])('an abort from another task stops them being %s', async (_, from) => {
    const stop = new AbortController();
    let reached = 0;
    const onProgress = (fraction) => {
      if (fraction > from && reached <= from) setImmediate(() => stop.abort());
      reached = fraction;
    };
    const loading = loadCharacter(sources[0], sources, { signal: stop.signal, onProgress });
    await expect(loading).rejects.toMatchObject({ name: 'AbortError' });
    expect(reached).toBeLessThan(from + 0.05);
  });

  test('other tasks see the progress move', async () => {
    const seen = new Set();
    let reached = 0;
    const onProgress = (fraction) => {
      reached = fraction;
      setImmediate(() => seen.add(reached));
    };
    await loadCharacter(sources[0], sources, { onProgress });
    expect([...seen].filter((fraction) => fraction > 0.7).length).toBeGreaterThan(50);
  });
});
