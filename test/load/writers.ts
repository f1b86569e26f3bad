// Writes a skeleton and a clip as the files that people have.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Euler, Quaternion, Vector3 } from 'three';
import { bonesOf, person, placeOf } from '../three/humanoid/rigs.js';
import { exercise } from '../three/retarget/exercise.js';
import { vrm1, vrma } from './avatars.js';

export const PICTURE = readFileSync(new URL('../fixtures/studio/puppet skin.png', import.meta.url));

const keysOf = (clip, bone, property) => {
  const track = clip.tracks.find(({ name }) => name === `${bone.name}.${property}`);
  const size = track.getValueSize();
  return Array.from(track.times, (_, key) => [...track.values.subarray(key * size, key * size + size)]);
};
/** Degrees about X, Y and Z, applied in that order. */
const anglesOf = (turn) =>
  new Euler()
    .setFromQuaternion(new Quaternion(...turn), 'ZYX')
    .toArray()
    .slice(0, 3)
    .map((angle) => (angle * 180) / Math.PI);

/** A BVH file of a skeleton whose bones are not turned at rest. As in most, its top joint rests at the origin. */
export function bvh(top, clip, { units = 100, allPositions = false } = {}) {
  const bones = bonesOf(top).filter((bone) => !/_End$/.test(bone.name));
  const moves = (bone) => bone === top || allPositions;
  const joint = (bone) => {
    const offset = `OFFSET ${(bone === top && !allPositions ? [0, 0, 0] : [...bone.position]).map((value) => value * units).join(' ')}`;
    if (!bones.includes(bone)) return ['End Site', '{', offset, '}'];
    const channels = `CHANNELS ${moves(bone) ? '6 Xposition Yposition Zposition' : 3} Zrotation Yrotation Xrotation`;
    return [
      `${bone === top ? 'ROOT' : 'JOINT'} ${bone.name}`,
      '{',
      offset,
      channels,
      ...bone.children.flatMap(joint).map((line) => `\t${line}`),
      '}',
    ];
  };
  const columns = bones.flatMap((bone) => [
    ...(moves(bone) ? [keysOf(clip, bone, 'position').map((at) => at.map((value) => value * units))] : []),
    keysOf(clip, bone, 'quaternion').map((turn) => anglesOf(turn).reverse()),
  ]);
  const frames = columns[0].map((_, key) =>
    columns.flatMap((column) => column[key].map((value) => value.toFixed(4))).join(' '),
  );
  return [
    'HIERARCHY',
    ...joint(top),
    'MOTION',
    `Frames: ${frames.length}`,
    `Frame Time: ${1 / 30}`,
    ...frames,
    '',
  ].join('\n');
}

/**
 * A text FBX file in centimetres. Each of `meshes` is a triangle at the left hand, skinned to every bone, so that the
 * loader doubles the bones. `texture` is the name of their picture, which is inside the file if `embed` is set.
 */
export function fbx(
  model,
  clip,
  {
    meshes = [],
    take = 'mixamo.com',
    texture = '',
    slot = 'DiffuseColor',
    embed = false,
    camera = false,
    unit = 1,
    prefix = '',
  } = {},
) {
  model.updateMatrixWorld(true);
  const bones = bonesOf(model);
  const [objects, links] = [[], []];
  let last = 1000;
  const add = (kind, name, type, body, parent, property = '') => {
    const id = ++last;
    objects.push(`${kind}: ${id}, "${name}", "${type}" {`, ...body, '}');
    if (parent !== undefined) link(id, parent, property);
    return id;
  };
  const link = (id, parent, property = '') =>
    links.push(property ? `C: "OP",${id},${parent}, "${property}"` : `C: "OO",${id},${parent}`);
  const array = (name, values) => [`${name}: *${values.length} {`, `a: ${values.join(',')}`, '}'];
  const cm = (values) => [...values].map((value) => value * 100);

  const ids = new Map();
  for (const bone of bones) {
    const rows = [
      ['Translation', cm(bone.position)],
      ['Rotation', anglesOf(bone.quaternion)],
    ].map(([name, values]) => `P: "Lcl ${name}", "Lcl ${name}", "", "A",${values}`);
    ids.set(
      bone,
      add(
        'Model',
        `Model::${prefix}${bone.name}`,
        'LimbNode',
        ['Properties70:  {', ...rows, '}'],
        ids.get(bone.parent) ?? 0,
      ),
    );
  }
  const hand = bones.find((bone) => bone.userData.truth === 'leftHand');
  for (const name of meshes) {
    const mesh = add('Model', `Model::${name}`, 'Mesh', ['Version: 232'], 0);
    const corners = [
      [0, 0, 0],
      [0.5, 0, 0],
      [0, 0.5, 0],
    ].flatMap((corner) => cm(placeOf(hand).add(new Vector3(...corner))));
    const uv = [
      'LayerElementUV: 0 {',
      'MappingInformationType: "ByPolygonVertex"',
      'ReferenceInformationType: "Direct"',
      ...array('UV', [0, 0, 1, 0, 0, 1]),
      '}',
    ];
    const geometry = add(
      'Geometry',
      'Geometry::',
      'Mesh',
      [...array('Vertices', corners), ...array('PolygonVertexIndex', [0, 1, -3]), ...uv],
      mesh,
    );
    const material = add('Material', `Material::${name}`, '', ['ShadingModel: "phong"'], mesh);
    if (texture) {
      const map = add('Texture', 'Texture::Skin', '', [`FileName: "${texture}"`], material, slot);
      const content = embed ? ['Content: ,', `"${PICTURE.toString('base64')}"`] : [];
      add('Video', 'Video::Skin', 'Clip', [`RelativeFilename: "${texture}"`, ...content], map);
    }
    const skin = add('Deformer', 'Deformer::', 'Skin', ['Version: 101'], geometry);
    for (const bone of bones) {
      const matrix = bone.matrixWorld.elements.map((value, at) => (at > 11 && at < 15 ? value * 100 : value));
      const weights = bone === hand ? [...array('Indexes', [0, 1, 2]), ...array('Weights', [1, 1, 1])] : [];
      link(
        ids.get(bone),
        add('Deformer', 'SubDeformer::', 'Cluster', [...weights, ...array('TransformLink', matrix)], skin),
      );
    }
  }
  if (camera)
    add(
      'NodeAttribute',
      'NodeAttribute::',
      'Camera',
      ['TypeFlags: "Camera"'],
      add('Model', 'Model::Camera', 'Camera', ['Version: 232'], 0),
    );
  if (clip) {
    const layer = add('AnimationLayer', 'AnimLayer::Base', '', [], add('AnimationStack', `AnimStack::${take}`, '', []));
    const times = Array.from(clip.tracks[0].times, (time) => Math.round(time * 46186158000));
    for (const bone of bones) {
      for (const [letter, name, keys] of [
        ['T', 'Translation', keysOf(clip, bone, 'position').map(cm)],
        ['R', 'Rotation', keysOf(clip, bone, 'quaternion').map(anglesOf)],
      ]) {
        if (letter === 'T' && bone.userData.truth !== 'hips') continue;
        const node = add('AnimationCurveNode', `AnimCurveNode::${letter}`, '', [], layer);
        link(node, ids.get(bone), `Lcl ${name}`);
        for (const [at, axis] of ['X', 'Y', 'Z'].entries()) {
          add(
            'AnimationCurve',
            'AnimCurve::',
            '',
            [
              ...array('KeyTime', times),
              ...array(
                'KeyValueFloat',
                keys.map((key) => key[at].toFixed(4)),
              ),
            ],
            node,
            `d|${axis}`,
          );
        }
      }
    }
  }
  const lines = [
    '; FBX 7.4.0 project file',
    'FBXHeaderExtension:  {',
    'FBXVersion: 7400',
    '}',
    'GlobalSettings:  {',
    'Properties70:  {',
    `P: "UnitScaleFactor", "double", "Number", "",${unit}`,
    '}',
    '}',
    'Objects:  {',
    ...objects,
    '}',
    'Connections:  {',
    ...links,
    '}',
    '',
  ];
  let depth = 0;
  return lines
    .map((line) => {
      if (line === '}') depth--;
      return '\t'.repeat(line.endsWith('{') ? depth++ : depth) + line;
    })
    .join('\n');
}

/** A glTF file's JSON for a skeleton, with its data in a URI. Clips are linear, and `change` may edit the result. */
export function gltf(model, clips = [], change = (_json, _indexOf) => {}) {
  const nodes = [];
  model.traverse((node) => nodes.push(node));
  const indexOf = (node) => nodes.indexOf(node);
  const [data, accessors, bufferViews] = [[], [], []];
  const accessor = (values, type, size) => {
    bufferViews.push({ buffer: 0, byteOffset: data.length * 4, byteLength: values.length * 4 });
    data.push(...values);
    return accessors.push({ bufferView: accessors.length, componentType: 5126, count: values.length / size, type }) - 1;
  };
  const animations = clips.map(({ name, tracks }) => ({
    name,
    samplers: tracks.map((track) => ({
      input: accessor(track.times, 'SCALAR', 1),
      output: accessor(track.values, `VEC${track.getValueSize()}`, track.getValueSize()),
    })),
    channels: tracks.map((track, sampler) => ({
      sampler,
      target: {
        node: indexOf(model.getObjectByName(track.name.split('.')[0])),
        path: track.name.endsWith('position') ? 'translation' : 'rotation',
      },
    })),
  }));
  const bytes = Buffer.from(Float32Array.from(data).buffer);
  const json = {
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: nodes.map(({ name, position, quaternion, scale, children }) => ({
      name,
      translation: [...position],
      rotation: [...quaternion],
      scale: [...scale],
      children: children.map(indexOf),
    })),
    skins: [{ joints: bonesOf(model).map(indexOf) }],
    buffers: [{ byteLength: bytes.length, uri: `data:application/octet-stream;base64,${bytes.toString('base64')}` }],
    accessors,
    bufferViews,
    animations,
  };
  change(json, indexOf);
  return JSON.stringify(json);
}

/** A GLB whose only chunk is this JSON, as text or bytes. */
export function glb(json) {
  const chunk = Buffer.concat([Buffer.from(json), Buffer.alloc(-Buffer.byteLength(json) & 3, ' ')]);
  const head = Buffer.from(Uint32Array.of(0x46546c67, 2, 20 + chunk.length, chunk.length, 0x4e4f534a).buffer);
  return Buffer.concat([head, chunk]);
}

/** A source for `loadCharacter`. */
export const file = (name, contents) => ({ name, bytes: Buffer.from(contents) });

/** Writes a stand-in for each file that the manual's examples load. */
export function writeExampleFiles(folder) {
  const [hero, actor, library] = [person('Mixamo'), person('Unity'), person('Rigify')];
  const motion = fbx(actor, exercise(actor));
  const moves = ['Idle', 'Walk', 'Run', 'Jump', 'Slash', 'Death'].flatMap((move) => [
    `${move}.fbx`,
    `mixamo-clips/Sword And Shield ${move}.fbx`,
  ]);
  const files = {
    ...Object.fromEntries(['hero.fbx', 'Mixamo.fbx'].map((name) => [name, fbx(hero, undefined, { meshes: ['Body'] })])),
    ...Object.fromEntries(['Attack.fbx', ...moves].map((name) => [name, motion])),
    'hero.vrm': vrm1().file('').bytes,
    'wave.vrma': vrma({ blink: 1 }).bytes,
    'library.glb': gltf(
      library,
      ['Roll', 'Wave'].map((name) => Object.assign(exercise(library), { name })),
    ),
  };
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
}
