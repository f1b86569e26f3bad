// Small glTF, VRM and VRMA files of one figure, who has eyes, a face with morph targets, and a strand of hair.
import { Euler, MathUtils, Quaternion } from 'three';

const SIZES = { SCALAR: 1, VEC3: 3, VEC4: 4 };

/** A turn by degrees about X, Y and Z. */
export const turn = (...degrees) =>
  new Quaternion().setFromEuler(new Euler(...degrees.map(MathUtils.degToRad), 'YXZ')).toArray();

/** A glTF file in the making. With `facing` -1 the figure faces -Z, as in VRM 0. */
export function figure({ morphs = ['smile', 'shut', 'left', 'right'], facing = 1 } = {}) {
  const json = { asset: { version: '2.0' }, scenes: [{ nodes: [0] }], nodes: [], accessors: [], bufferViews: [] };
  const [numbers, humanBones] = [[], {}];
  const at = (name) => json.nodes.findIndex((node) => node.name === name);
  const add = (name, parent, x = 0, y = 0, z = 0) => {
    const index = json.nodes.push({ name, translation: [x * facing, y, z * facing], children: [] }) - 1;
    if (index) (parent ? json.nodes[at(parent)].children : json.scenes[0].nodes).push(index);
    return index;
  };
  const bone = (name, ...place) => {
    humanBones[name] = { node: add(name, ...place) };
  };
  const data = (values, type) => {
    json.bufferViews.push({ buffer: 0, byteOffset: numbers.length * 4, byteLength: values.length * 4 });
    numbers.push(...values);
    const [min, max] = [Math.min, Math.max].map((pick) => Array(SIZES[type]).fill(pick(...values)));
    const count = values.length / SIZES[type];
    return json.accessors.push({ bufferView: json.accessors.length, componentType: 5126, count, type, min, max }) - 1;
  };
  bone('hips', '', 0, 1);
  bone('spine', 'hips', 0, 0.3);
  bone('head', 'spine', 0, 0.3);
  for (const [side, x] of Object.entries({ left: 1, right: -1 })) {
    bone(`${side}Eye`, 'head', 0.03 * x, 0.1, 0.08);
    bone(`${side}UpperArm`, 'spine', 0.2 * x, 0.15);
    bone(`${side}LowerArm`, `${side}UpperArm`, 0.3 * x);
    bone(`${side}Hand`, `${side}LowerArm`, 0.25 * x);
    bone(`${side}UpperLeg`, 'hips', 0.1 * x, -0.05);
    bone(`${side}LowerLeg`, `${side}UpperLeg`, 0, -0.45);
    bone(`${side}Foot`, `${side}LowerLeg`, 0, -0.42);
    bone(`${side}Toes`, `${side}Foot`, 0, -0.07, 0.12);
  }
  add('hair', 'head', 0, 0.1, -0.15);
  add('hairTip', 'hair', 0, -0.2);
  json.skins = [{ joints: [...json.nodes.keys()] }];
  const corners = () => ({ POSITION: data([0, 0, 0, 1, 0, 0, 0, 1, 0], 'VEC3') });
  const primitive = { attributes: corners(), targets: morphs.map(corners), material: 0 };
  json.meshes = [{ primitives: [primitive], extras: { targetNames: morphs } }];
  json.materials = [{ name: 'Skin' }];
  json.nodes[add('Face')].mesh = 0;
  return {
    json,
    humanBones,
    at,
    add,
    /** Each channel is `[target, times, values, interpolation?]`, and a target may be written `node.path`. */
    animate(name, ...channels) {
      const targetOf = (text) => ({ node: at(text.split('.')[0]), path: text.split('.')[1] });
      json.animations ??= [];
      json.animations.push({
        name,
        channels: channels.map(([to], sampler) => ({ sampler, target: typeof to === 'string' ? targetOf(to) : to })),
        samplers: channels.map(([, times, values, interpolation]) => ({
          input: data(times, 'SCALAR'),
          output: data(values.flat(), values[0].length ? `VEC${values[0].length}` : 'SCALAR'),
          interpolation,
        })),
      });
      return this;
    },
    file(name) {
      const uri = `data:application/octet-stream;base64,${Buffer.from(Float32Array.from(numbers).buffer).toString('base64')}`;
      return {
        name,
        bytes: Buffer.from(JSON.stringify({ ...json, buffers: [{ byteLength: numbers.length * 4, uri }] })),
      };
    },
  };
}

/** The channel that holds the left arm straight up. */
export const RAISED_ARM = ['leftUpperArm.rotation', [0, 1], [turn(0, 0, 90), turn(0, 0, 90)]];

/** A VRM 1 avatar. Its smile also reddens its skin and halves a blink, and its badge turns with its head. */
export function vrm1({ gaze = 'bone' } = {}) {
  const made = figure();
  const { json, at, humanBones } = made;
  const bind = (index, weight = 1) => ({ morphTargetBinds: [{ node: at('Face'), index, weight }] });
  const red = [{ material: 0, type: 'color', targetValue: [1, 0, 0, 1] }];
  const range = (outputScale) => ({ inputMaxValue: 60, outputScale: gaze === 'bone' ? outputScale : 1 });
  json.extensions = {
    VRMC_vrm: {
      specVersion: '1.0',
      meta: { name: 'Figure', authors: ['A test'], licenseUrl: 'https://vrm.dev/licenses/1.0/' },
      humanoid: { humanBones },
      expressions: {
        preset: {
          happy: { ...bind(0, 0.8), materialColorBinds: red, overrideBlink: 'blend' },
          blink: bind(1),
          lookLeft: bind(2),
          lookRight: bind(3),
        },
        custom: { 'wink v1.2': { ...bind(3), isBinary: true } },
      },
      lookAt: {
        type: gaze,
        rangeMapHorizontalInner: range(10),
        rangeMapHorizontalOuter: range(20),
        rangeMapVerticalDown: range(12),
        rangeMapVerticalUp: range(12),
      },
    },
    VRMC_springBone: {
      specVersion: '1.0',
      colliders: [{ node: at('head'), shape: { sphere: { offset: [0, 0, 0], radius: 0.1 } } }],
      colliderGroups: [{ colliders: [0] }],
      springs: [{ joints: [{ node: at('hair') }, { node: at('hairTip') }], colliderGroups: [0] }],
    },
  };
  const constraint = { specVersion: '1.0', constraint: { rotation: { source: at('head') } } };
  json.nodes[made.add('badge', 'spine')].extensions = { VRMC_node_constraint: constraint };
  json.extensionsUsed = [...Object.keys(json.extensions), 'VRMC_node_constraint'];
  return made;
}

/** A VRM 0 avatar, with the same morph targets and eyes. */
export function vrm0() {
  const made = figure({ facing: -1 });
  const group = (presetName, index, weight) => ({ name: presetName, presetName, binds: [{ mesh: 0, index, weight }] });
  const range = (yRange) => ({ curve: [0, 0, 0, 1, 1, 1, 1, 0], xRange: 60, yRange });
  made.json.extensionsUsed = ['VRM'];
  made.json.extensions = {
    VRM: {
      meta: {},
      humanoid: { humanBones: Object.entries(made.humanBones).map(([bone, { node }]) => ({ bone, node })) },
      blendShapeMaster: { blendShapeGroups: [group('joy', 0, 80), group('blink', 1, 100)] },
      firstPerson: {
        lookAtTypeName: 'Bone',
        lookAtHorizontalInner: range(10),
        lookAtHorizontalOuter: range(20),
        lookAtVerticalDown: range(12),
        lookAtVerticalUp: range(12),
      },
      materialProperties: [{ shader: 'VRM_USE_GLTFSHADER' }],
    },
  };
  return made;
}

/** A VRM animation of one second. Each expression goes from 0 to its weight, and the gaze holds its yaw and pitch. */
export function vrma(weights, gaze = undefined, body = [RAISED_ARM]) {
  const made = figure();
  const expressions = { preset: {}, custom: {} };
  const channels = Object.entries(weights).map(([name, weight]) => {
    const node = made.add(name);
    expressions[/ /.test(name) ? 'custom' : 'preset'][name] = { node };
    return [{ node, path: 'translation' }, [0, 1], [0, weight].map((x) => [x, 0, 0])];
  });
  if (gaze) channels.push(['gaze.rotation', [0, 1], [0, 1].map(() => turn(gaze.pitch, gaze.yaw, 0))]);
  const { leftEye, rightEye, ...humanBones } = made.humanBones;
  const lookAt = { node: made.add('gaze') };
  made.json.extensionsUsed = ['VRMC_vrm_animation'];
  made.json.extensions = { VRMC_vrm_animation: { specVersion: '1.0', humanoid: { humanBones }, expressions, lookAt } };
  return made.animate('Act', ...body, ...channels).file('act.vrma');
}
