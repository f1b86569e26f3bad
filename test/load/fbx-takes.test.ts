import { AnimationMixer, MathUtils } from 'three';
import { describe, expect, test } from 'vitest';
import { loadCharacter } from '../../src/load/index.js';
import { modelsFolder } from '../support/models.js';
import { file } from './writers.js';

const list = (name, values) => `${name}: *${values.length} {\na: ${values.join(',\n')}\n}`;

/** A bone and a mesh with one blend shape. A curve is `{ time: value }`, under a name such as `R.Y` or `blink`. */
function take(curves, { range = undefined, flags = undefined, layers = 1, timeCode = 127 } = {}) {
  const ticks = (time) => Math.round(time * (timeCode ? 46186158000 : 141120000));
  const [objects, links] = [[], []];
  const add = (kind, name, type, body, parent, property = '') => {
    const id = objects.push('') + 100;
    objects[id - 101] = `${kind}: ${id}, "${kind}::${name}", "${type}" {\n${body}\n}`;
    if (parent !== undefined)
      links.push(property ? `C: "OP",${id},${parent}, "${property}"` : `C: "OO",${id},${parent}`);
    return id;
  };
  const bone = add('Model', 'Bone', 'LimbNode', '', 0);
  const corners = `${list('Vertices', [0, 0, 0, 1, 0, 0, 0, 1, 0])}\n${list('PolygonVertexIndex', [0, 1, -3])}`;
  const geometry = add('Geometry', '', 'Mesh', corners, add('Model', 'Face', 'Mesh', '', 0));
  const blink = add(
    'Deformer',
    'blink',
    'BlendShapeChannel',
    list('FullWeights', [100]),
    add('Deformer', '', 'BlendShape', '', geometry),
  );
  add('Geometry', 'blink', 'Shape', `${list('Indexes', [2])}\n${list('Vertices', [0, -1, 0])}`, blink);
  const ends = range?.map((time, end) => `P: "Local${end ? 'Stop' : 'Start'}", "KTime", "Time", "",${ticks(time)}`);
  const stack = add('AnimationStack', 'Move', '', `Properties70:  {\n${ends?.join('\n') ?? ''}\n}`, undefined);
  for (let count = 0; count < layers; count++) {
    const layer = add('AnimationLayer', 'Layer', '', '', stack);
    const nodes = {};
    for (const [name, keys] of Object.entries(curves)) {
      const [part, axis = 'DeformPercent'] = name.split('.');
      if (!nodes[part]) {
        nodes[part] = add('AnimationCurveNode', part === 'blink' ? axis : part, '', '', layer);
        const property = { T: 'Lcl Translation', R: 'Lcl Rotation' }[part];
        links.push(`C: "OP",${nodes[part]},${property ? bone : blink}, "${property ?? axis}"`);
      }
      const times = Object.keys(keys)
        .map(Number)
        .sort((a, b) => a - b);
      const body = [
        list('KeyTime', times.map(ticks)),
        list(
          'KeyValueFloat',
          times.map((time) => keys[time]),
        ),
      ];
      if (flags) body.push(list('KeyAttrFlags', [flags]), list('KeyAttrRefCount', [times.length]));
      add('AnimationCurve', '', '', body.join('\n'), nodes[part], `d|${axis}`);
    }
  }
  const settings = 'GlobalSettings:  {\nProperties70:  {\nP: "UnitScaleFactor", "double", "Number", "",100\n}\n}';
  const text = `; FBX 7.4.0\nFBXHeaderExtension:  {\nFBXVersion: 7700\nOtherFlags:  {\nTCDefinition: ${timeCode}\n}\n}\n${settings}\nObjects:  {\n${objects.join('\n')}\n}\nConnections:  {\n${links.join('\n')}\n}\n`;
  return loadCharacter(file('move.fbx', text));
}

function poseAt({ model, clips }, time) {
  const mixer = new AnimationMixer(model);
  mixer.clipAction(clips[0]).play();
  mixer.update(time);
  const { position, quaternion } = model.getObjectByName('Bone');
  const [blink] = model.getObjectByName('Face').morphTargetInfluences;
  const pose = { position: position.clone(), quaternion: quaternion.clone(), blink };
  mixer.stopAllAction();
  return pose;
}

/** The degrees that the bone turns through in the whole clip. */
function turned(character) {
  const turns = Array.from(
    { length: 241 },
    (_, step) => poseAt(character, (step / 240.001) * character.clips[0].duration).quaternion,
  );
  return MathUtils.radToDeg(
    turns.slice(1).reduce((sum, turn, step) => sum + turn.normalize().angleTo(turns[step].normalize()), 0),
  );
}

describe("an FBX take's range", () => {
  test.each([
    ['starts late', { 4: 0, 5: 1 }, [4, 5], 1, 0.5],
    ['starts before 0', { '-1': 0, 1: 2 }, [-1, 1], 2, 0.5],
    ['has keys past its end', { 0: 0, 1: 1, 3: 0 }, [0, 1], 1, 0.5],
    ['lies between two keys', { 0: 0, 4: 4 }, [1, 2], 1, 1.5],
    ['goes on after its last key', { 0: 0, 0.25: 1 }, [0, 2], 2, 1],
    ['is not stated', { 0: 0, 3: 3 }, undefined, 3, 0.5],
    ['is endless', { 0: 0, 3: 3 }, [0, 199e6], 3, 0.5],
    ['misses all its keys', { 0: 0, 3: 3 }, [10, 11], 3, 0.5],
  ])('where it %s', async (_, keys, range, duration, x) => {
    const character = await take({ 'T.X': keys }, { range });
    expect(character.clips[0].duration).toBeCloseTo(duration, 5);
    expect(poseAt(character, 0.5).position.x).toBeCloseTo(x, 4);
  });

  test("is read in FBX 2019's unit of time", async () => {
    const character = await take({ 'T.X': { 0: 0, 4: 4 } }, { range: [1, 2], timeCode: 0 });
    expect([character.clips[0].duration, poseAt(character, 0.5).position.x]).toEqual([1, 1.5]);
  });

  test('keeps a value that was set before it starts', async () => {
    const character = await take({ 'T.X': { 2: 0, 3: 1 }, blink: { 0: 0, 1: 100 } }, { range: [2, 3] });
    expect(poseAt(character, 0.5).blink).toBe(1);
  });

  test.skipIf(!modelsFolder).each([
    ['ozz-run.fbx', 2 / 3],
    ['ozz-walk.fbx', 4 / 3],
  ])('of %s', async (name, duration) => {
    const { clips } = await loadCharacter(`${modelsFolder}wild/${name}`);
    expect(clips[0].duration).toBeCloseTo(duration, 5);
    for (const { times } of clips[0].tracks) expect(times.at(-1)).toBeLessThanOrEqual(clips[0].duration);
  });
});

describe('FBX curves', () => {
  test.each([90, 180, 270, -270, 360, 1080])('turn a bone by %i° between two keys', async (degrees) => {
    const character = await take({ 'R.Y': { 0: 0, 1: degrees } });
    expect(turned(character)).toBeCloseTo(Math.abs(degrees), 0);
    const { y, w } = poseAt(character, 0.1).quaternion;
    expect(Math.tan(MathUtils.degToRad(degrees / 20))).toBeCloseTo(y / w, 3);
  });

  test('turn the long way between evenly spaced keys that are a second apart', async () => {
    const keys = Array.from({ length: 11 }, (_, second) => [second, second % 2 ? 135 : -135]);
    expect(poseAt(await take({ 'R.Y': Object.fromEntries(keys) }), 0.5).quaternion.y).toBeCloseTo(0, 3);
  });

  test.each([30, 10])('that are baked at %i frames a second do not spin where an angle wraps', async (rate) => {
    const angles = Array.from({ length: 11 }, (_, frame) => [frame / rate, ((350 + 2 * frame) % 360) - 180]);
    expect(turned(await take({ 'R.X': Object.fromEntries(angles) }))).toBeCloseTo(20, 0);
  });

  test('of two axes with keys at different times each move evenly', async () => {
    const { position } = poseAt(await take({ 'T.X': { 0: 0, 2: 2 }, 'T.Y': { 0: 0, 1: 1, 2: 0 } }), 1);
    expect([position.x, position.y]).toEqual([1, 1]);
  });

  test('hold a stepped value until the next key', async () => {
    const character = await take({ blink: { 0: 0, 2: 100, 3: 0 } }, { flags: 2 });
    expect([1.99, 2.01, 2.99].map((time) => poseAt(character, time).blink)).toEqual([0, 1, 1]);
  });

  test('on further layers are reported', async () => {
    const { report } = await take({ 'T.X': { 0: 0, 1: 1 } }, { layers: 2 });
    expect(report.map(({ message }) => message).join()).toMatch(/"Move" has several layers/);
  });
});
