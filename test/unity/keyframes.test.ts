import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Animator } from 'framechart/three';
import { importClip, importController } from 'framechart/unity';
import {
  AnimationClip,
  AnimationMixer,
  BufferAttribute,
  BufferGeometry,
  CubicBezierCurve,
  Euler,
  Group,
  MathUtils,
  Mesh,
  PropertyBinding,
  Quaternion,
  Vector2,
  Vector3,
} from 'three';
import { describe, expect, test } from 'vitest';
import { sharedPath } from '../support/shared.js';
import { assetsIn, seeded } from './play.js';
import { anim, asset, curve, file, key, ref, statesWith, withMeta } from './unity-writer.js';

const named = (name, node = new Group()) => Object.assign(node, { name });
const shape = (name, keys, path = 'Face') => curve(path, keys, { attribute: `blendShape.${name}`, classID: 137 });

function face(name, shapes) {
  const geometry = new BufferGeometry();
  geometry.morphAttributes.position = shapes.map((each) => named(each, new BufferAttribute(new Float32Array(3), 3)));
  return named(name, new Mesh(geometry));
}

/** Gives a function that poses `model` at a time of the clip, on an Animator, after a trip through JSON. */
function player(json, model) {
  const clip = AnimationClip.parse(JSON.parse(JSON.stringify(json)));
  expect(clip.validate()).toBe(true);
  const states = [{ name: 'S', clip: clip.name, loop: false, timeParameter: 't' }];
  const controller = { version: 1, parameters: { t: { type: 'float' } }, layers: [{ name: 'L', states }] };
  const animator = new Animator(model, [clip], controller);
  return (time) => {
    animator.setFloat('t', time / clip.duration);
    animator.update(0);
  };
}

/** The same for a clip that moves one node, called Arm, which the function returns. */
function arm(seconds, lists, settings?) {
  const node = named('Arm');
  const pose = player(importClip(file(anim('Clip', seconds, lists, settings))).clip, new Group().add(node));
  return (time) => {
    pose(time);
    return node;
  };
}

const heightOf = (keys, seconds = 1, settings?) => {
  const at = arm(seconds, { m_PositionCurves: [curve('Body/Arm', keys)] }, settings);
  return (time) => at(time).position.y;
};
const up = (y) => [0, y, 0];
const times = (seconds) => Array.from({ length: 201 }, (_, index) => (seconds * index) / 200);

describe('curves', () => {
  test('follow Hermite tangents, overshoot included, to within 0.2 mm', () => {
    const y = heightOf([key(0, up(1), { outSlope: up(6) }), key(2, up(2), { inSlope: up(-3) })], 2);
    for (const time of times(2)) {
      const t = time / 2;
      const hermite =
        2 * t ** 3 -
        3 * t ** 2 +
        1 +
        12 * (t ** 3 - 2 * t ** 2 + t) +
        2 * (3 * t ** 2 - 2 * t ** 3) -
        6 * (t ** 3 - t ** 2);
      expect(Math.abs(y(time) - hermite)).toBeLessThan(2e-4);
    }
  });

  test.each([
    [3, 0.8, 0.1],
    [2, 0.8, 1 / 3],
    [1, 1 / 3, 0.1],
    [0, 1 / 3, 1 / 3],
  ])('use the weights that weightedMode %i turns on', (weightedMode, leaving, arriving) => {
    const weights = { weightedMode, outWeight: up(0.8), inWeight: up(0.1) };
    const y = heightOf([
      key(0, up(0), { ...weights, outSlope: up(2) }),
      key(1, up(1), { ...weights, inSlope: up(-1) }),
    ]);
    const points = [
      [0, 0],
      [leaving, 2 * leaving],
      [1 - arriving, 1 + arriving],
      [1, 1],
    ];
    for (const point of new CubicBezierCurve(...points.map((each) => new Vector2(...each))).getPoints(50)) {
      expect(Math.abs(y(point.x) - point.y)).toBeLessThan(3e-4);
    }
  });

  test('step where a slope is infinite, on that axis alone', () => {
    const keys = [
      key(0, [0, 1, 0], { outSlope: [0, 'Infinity', 2] }),
      key(0.5, [0, 2, 1], { inSlope: [0, 0, 2] }),
      key(1, [0, 5, 1], { inSlope: [0, 'Infinity', 0] }),
    ];
    const at = arm(1, { m_PositionCurves: [curve('Arm', keys)] });
    const seen = [0.25, 0.499, 0.5, 0.999, 1].map((time) => at(time).position.toArray().slice(1));
    expect(seen).toEqual(
      [
        [1, 0.5],
        [1, 0.998],
        [2, 1],
        [2, 1],
        [5, 1],
      ].map((pair) => pair.map((n) => expect.closeTo(n, 4))),
    );
  });

  test('jump between two keys at one time', () => {
    const y = heightOf([key(0, up(1)), key(0.5, up(1)), key(0.5, up(3)), key(1, up(3))]);
    expect([0.499, 0.5, 0.7].map(y)).toEqual([1, 3, 3]);
  });

  test("hold their ends, count from the clip's start, and stop at its stop", () => {
    const slopes = { inSlope: up(1), outSlope: up(1) };
    expect([0, 0.5, 1.5].map(heightOf([key(0.25, up(1), slopes), key(1, up(1.75), slopes)], 2))).toEqual([
      1, 1.25, 1.75,
    ]);
    const late = heightOf([key(0, up(0), slopes), key(4, up(4), slopes)], 3, { m_StartTime: 1 });
    expect([0, 1, 2, 5].map(late)).toEqual([1, 2, 3, 3]);
  });

  test('that are straight get no extra keys', () => {
    const keys = [0, 1, 2].map((time) => key(time, up(time), { inSlope: up(1), outSlope: up(1) }));
    expect(importClip(file(anim('C', 2, { m_ScaleCurves: [curve('Arm', keys)] }))).clip.tracks).toEqual([
      { name: 'Arm.scale', type: 'vector', times: [0, 1, 2], values: [0, 0, 0, 0, 1, 0, 0, 2, 0] },
    ]);
  });
});

describe("Unity's space", () => {
  const mirrored = ({ x, y, z }) => new Vector3(-x, y, z);
  /** Where a point goes in Unity, seen in three.js, against where the node takes it. */
  const miss = (node, inUnity) =>
    mirrored(new Vector3(1, 2, 3))
      .applyQuaternion(node.quaternion)
      .distanceTo(mirrored(new Vector3(1, 2, 3).applyQuaternion(inUnity)));

  test('a character that steps and turns to its right in Unity does so in three.js, where its right is -X', () => {
    const node = arm(1, {
      m_PositionCurves: [curve('Arm', [key(0, [1, 2, 3])])],
      m_EulerCurves: [curve('Arm', [key(0, [0, 90, 0])])],
      m_ScaleCurves: [curve('Arm', [key(0, [2, 3, 4])])],
    })(0);
    expect([...node.position, ...node.scale]).toEqual([-1, 2, 3, 2, 3, 4]);
    expect(new Vector3(0, 0, 1).applyQuaternion(node.quaternion).x).toBeCloseTo(-1);
  });

  // three.js names an order by its matrices, so the axis that turns first comes last.
  test.each(['ZYX', 'YZX', 'XZY', 'ZXY', 'YXZ', 'XYZ'].map((order, index) => [index, order]))(
    'Euler curves of rotation order %i are eased as angles',
    (index, order) => {
      const end = [200, -75, 130];
      const at = arm(1, { m_EulerCurves: [curve('Arm', [key(0, [0, 0, 0]), key(1, end)], {}, index)] });
      for (const time of times(1)) {
        const angles = end.map((degrees) => MathUtils.degToRad(degrees * MathUtils.smoothstep(time, 0, 1)));
        expect(miss(at(time), new Quaternion().setFromEuler(new Euler(...angles, order)))).toBeLessThan(0.006);
      }
    },
  );

  test('four whole turns between two keys are all made', () => {
    const slopes = { inSlope: up(1440), outSlope: up(1440) };
    const at = arm(1, { m_EulerCurves: [curve('Arm', [key(0, up(0), slopes), key(1, up(1440), slopes)])] });
    for (const time of times(1)) {
      expect(miss(at(time), new Quaternion().setFromEuler(new Euler(0, 8 * Math.PI * time, 0)))).toBeLessThan(0.006);
    }
  });

  test('a quaternion is eased number by number, and normalised', () => {
    const [from, to] = [new Euler(0.3, 1, -0.4), new Euler(2, -0.5, 1)].map((e) =>
      new Quaternion().setFromEuler(e).toArray(),
    );
    const at = arm(1, { m_RotationCurves: [curve('Arm', [key(0, from), key(1, to)])] });
    for (const time of times(1)) {
      const parts = from.map((part, i) => MathUtils.lerp(part, to[i], MathUtils.smoothstep(time, 0, 1)));
      expect(miss(at(time), new Quaternion(...parts).normalize())).toBeLessThan(0.006);
    }
  });
});

describe('what a curve animates', () => {
  test("is found by the name that three.js's loaders give it, and the empty path is the model", () => {
    const names = ['mixamorig:Left Hand', 'Bone.001', '[Hat]: a', '左手\u3000先'];
    const paths = ['', ...names.map((name) => `Armature/${name}`)];
    const model = new Group().add(...names.map((name) => named(PropertyBinding.sanitizeNodeName(name))));
    const m_PositionCurves = paths.map((path, index) => curve(path, [key(0, up(index + 1))]));
    player(importClip(file(anim('C', 1, { m_PositionCurves }))).clip, model)(0);
    expect([model, ...model.children].map((node) => node.position.y)).toEqual([1, 2, 3, 4, 5]);
  });

  test('may be a blend shape, by name, with 100 as 1', () => {
    const mesh = face('Face', ['blink', 'vrc.v_aa', 'Big: smile']);
    const m_FloatCurves = [shape('vrc.v_aa', [key(0, 0), key(1, 100)]), shape('Big: smile', [key(0, 40)])];
    player(importClip(file(anim('C', 1, { m_FloatCurves }))).clip, new Group().add(mesh))(0.25);
    expect(mesh.morphTargetInfluences).toEqual([0, expect.closeTo(0.15625, 2.7), expect.closeTo(0.4)]);
  });

  const single = (attribute, classID, path = '') => ({
    m_FloatCurves: [curve(path, [key(0, 1)], { attribute, classID })],
  });
  test.each([
    [single('Left Arm Down-Up', 95), {}, /muscle curves \("Left Arm Down-Up"\)/],
    [single('LeftHand.Index.1 Stretched', 95), {}, /muscle curves/],
    [single('MotionT.z', 95), {}, /root motion curves \("MotionT.z"\)/],
    [single('x', 95), {}, /sets the parameter "x"/],
    [single('m_IsActive', 1, 'Sword'), {}, /animates "Sword: m_IsActive"/],
    [{ m_PPtrCurves: [{ curve: [{ time: 0, value: asset(5) }], attribute: 'm_Sprite', path: '' }] }, {}, /"m_Sprite"/],
    [{ m_CompressedRotationCurves: [{ m_Path: 'Arm' }] }, {}, /compressed rotations/],
    [{ m_ScaleCurves: [curve('Arm', [key(0, up('NaN'))])] }, {}, /NaN.* in "Arm: scale"/],
    [{ m_ScaleCurves: [curve('Arm', [key(0, up('1;5'))])] }, {}, /supply a clip of that name.*Move.anim".*"1;5"/],
    [
      { m_ScaleCurves: ['L/Hand', 'R/Hand'].map((path) => curve(path, [key(0, up(1))])) },
      {},
      /moves "R\/Hand", which is left out/,
    ],
    [{}, { m_LoopTime: 1, m_LoopBlend: 1 }, /has Loop Pose/],
    [{}, { m_LoopBlendOrientation: 1, m_LoopBlendPositionXZ: 1 }, /root rotation baked into the pose; .*\(XZ\)/],
    [{}, { m_StopTime: -1 }, /runs from 0 to -1 seconds/],
  ])('what cannot be carried over is named, with its clip and state (%#)', (lists, settings, pattern) => {
    const assets = withMeta(1, 'Move.anim', file(anim('Move', 1, lists, settings)));
    const { warnings } = importController(statesWith([{ m_Motion: asset(1) }]), { assets });
    expect(warnings).toEqual([expect.stringMatching(/^Layer "Base", state "A": the clip "Move" /)]);
    expect(warnings[0]).toMatch(pattern);
  });
});

describe("a controller's clips", () => {
  const lift = (name, y, id?) => anim(name, 1, { m_PositionCurves: [curve('Arm', [key(0, up(y))])] }, {}, id);
  const muscles = anim('Muscles', 1, {
    m_FloatCurves: [curve('', [key(0, 1)], { attribute: 'Spine Front-Back', classID: 95 })],
  });
  const assets = [lift('Idle', 1), lift('Idle', 2), lift('Unused', 3), muscles].flatMap((clip, index) =>
    withMeta(index + 1, `${index}.anim`, file(clip)),
  );
  const motions = [asset(1), asset(2), ref(74), asset(4), asset(1)].map((m_Motion) => ({ m_Motion }));
  const { controller, clips } = importController(statesWith(motions, lift('Inner', 4, 74)), {
    assets,
    clips: { Inner: 'Mine' },
  });

  test('are those that it plays, embedded ones too, under the names that it uses, and none of muscles alone', () => {
    expect(clips.map(({ name }) => name)).toEqual(['Idle', 'Idle (2)', 'Mine']);
    const node = named('Arm');
    const all = [...clips.map((clip) => AnimationClip.parse(clip)), new AnimationClip('Muscles', 1, [])];
    const animator = new Animator(new Group().add(node), all, controller);
    const heights = ['A', 'B', 'C', 'E'].map((state) => {
      animator.play(state);
      animator.update(0.1);
      return node.position.y;
    });
    expect(heights).toEqual([1, 2, 4, 1]);
  });

  test('are told apart by a bare AnimationMixer', () => {
    const node = named('Arm');
    const mixer = new AnimationMixer(new Group().add(node));
    for (const clip of clips.slice(0, 2)) mixer.clipAction(AnimationClip.parse(clip)).play();
    mixer.update(0.1);
    expect(node.position.y).toBe(1.5);
  });

  test('are read only when it refers to them, if they are given as functions', () => {
    const read = [];
    const lazy = assets.map(([name, contents]) => [name, () => read.push(name) && contents]);
    lazy[2][1] = () => {
      throw new Error('no access');
    };
    const { warnings } = importController(statesWith(motions.slice(0, 2)), { assets: lazy });
    expect(read.filter((name) => !name.endsWith('.meta'))).toEqual(['0.anim']);
    expect(warnings[0]).toBe('A file was skipped: "1.anim" cannot be read: no access.');
  });
});

describe('an .anim file', () => {
  const text = file(
    anim('Wave', 1, {
      m_EulerCurves: [curve('Body/Épée', [key(0, [0, 0, 0]), key(1, [0.5, 90, 0])])],
      m_PositionCurves: [curve('Body', [key(0, up(0), { weightedMode: 2, outWeight: up(0.5) }), key(0.5, up(1))])],
      m_FloatCurves: [shape('Smile', [key(0, 0, { outSlope: 'Infinity' }), key(0.5, 100)])],
    }),
  );

  test.each([
    ['CRLF', (t) => t.replaceAll('\n', '\r\n')],
    ['UTF-16', (t) => Buffer.from(`\uFEFF${t}`, 'utf16le')],
    ['wrapped vectors', (t) => t.replaceAll(', z:', ',\n          z:')],
    ["Unity 2022's version line", (t) => t.replaceAll('  - curve:', '  - serializedVersion: 2\n    curve:')],
    ['spaces at line ends', (t) => t.replaceAll('\n', ' \n')],
  ])('with %s gives the same clip', (_, change) => {
    expect(importClip(text).clip.tracks).toHaveLength(3);
    expect(importClip(change(text))).toEqual(importClip(text));
  });

  test.each([
    [statesWith([{}], anim('Inner', 1, {})), /another kind of Unity file/],
    ['', /holds no Unity objects/],
    [file(anim('C', 1, { m_ScaleCurves: Array(20_001).fill({ path: 'A' }) })), /limit of 20,000 curves/],
    [text.slice(0, 600), /cut short/],
    [Buffer.from(text, 'latin1'), /line 2\d: this is not UTF-8/],
  ])('that is wrong is refused with the cause (%#)', (input, pattern) => {
    expect(() => importClip(input)).toThrow(pattern);
  });

  test('that is mutated is refused with a reason, or gives a clip that three.js finds valid', () => {
    const random = seeded(5);
    const pick = (list) => list[Math.floor(random() * list.length)];
    const numbers = ['0', '-1', '0.5', '1e-30', '1e6', '1e30', '1e300', 'NaN', 'Infinity', '-Infinity', '', '[]'];
    let imported = 0;
    for (let run = 0; run < 150; run++) {
      let clip: ReturnType<typeof importClip>['clip'];
      try {
        ({ clip } = importClip(text.replace(/(?<=: )[\d.]+/g, (number) => (random() < 0.04 ? pick(numbers) : number))));
      } catch (error) {
        expect(error.code).toMatch(/^(BAD_UNITY_FILE|LIMIT_EXCEEDED)$/);
        continue;
      }
      expect(JSON.parse(JSON.stringify(clip))).toStrictEqual(clip);
      const parsed = AnimationClip.parse(clip);
      expect(parsed.validate() && parsed.tracks.every(({ values }) => values.every(Number.isFinite))).toBe(true);
      imported++;
    }
    expect(imported).toBeGreaterThan(75);
  });
});

const folder = sharedPath('unity/controllers');

describe.skipIf(!folder)('clips from real projects', () => {
  test('every .anim file is imported whole', () => {
    const names = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.anim'));
    expect(names).toHaveLength(11);
    for (const name of names) {
      const text = readFileSync(join(folder, name), 'utf8');
      const { clip, warnings } = importClip(text);
      expect(clip.tracks).toHaveLength(text.split('m_SampleRate')[0].split('- curve:').length - 1);
      expect(warnings.filter((warning) => !warning.includes('has the events'))).toEqual([]);
    }
  });

  // The figures were read from Land.anim's own text.
  test('the platformer sprite squashes as it lands', () => {
    const project = join(folder, 'DawnosaurDev+platformer-movement');
    const { controller, clips } = importController(readFileSync(join(project, 'Sprite.controller')), {
      assets: assetsIn(project),
    });
    const sprite = new Group();
    const animator = new Animator(
      sprite,
      clips.map((clip) => AnimationClip.parse(clip)),
      controller,
    );
    animator.play('Land');
    animator.update(0);
    animator.update(0.05);
    expect([sprite.position.y, ...sprite.scale]).toEqual([-0.1397, 1.2, 1.0206317, 1].map((n) => expect.closeTo(n, 5)));
  });

  test('the cube turns half way round, clockwise from above', () => {
    const { clip } = importClip(readFileSync(join(folder, 'Bian-Sh+Unity-MecanimEventSystem/clips/Clone/Rotate.anim')));
    const cube = new Group();
    player(clip, cube)(1.1166667 / 2);
    expect(new Vector3(0, 0, 1).applyQuaternion(cube.quaternion).x).toBeCloseTo(-1, 4);
  });
});
