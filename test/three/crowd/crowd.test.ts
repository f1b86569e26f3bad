import { Animator, AnimatorCrowd, lookAt } from 'framechart/three';
import {
  AnimationClip,
  BackSide,
  BoxGeometry,
  DoubleSide,
  FrontSide,
  Group,
  Mesh,
  MeshBasicMaterial,
  NumberKeyframeTrack,
  PerspectiveCamera,
  PointLight,
  Raycaster,
  ShaderMaterial,
  Vector3,
} from 'three';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { describe, expect, test } from 'vitest';
import { createKnight, knightClips } from '../../../src/demo/knight/index.js';
import { bytesAFrame } from '../../support/allocation.js';
import { modelsFolder, REAL_RIGS, realModel } from '../../support/models.js';
import { wriggle } from '../characters.js';
import { everything, extraClips, fixture, meddle, randomFrom } from '../everything.js';
import { clips, makeModel, thrown } from '../rig.js';
import { drawn, expectClose, withMeshes } from './soldiers.js';

const children = ['Idle', 'Run'].map((clip, at) => ({ clip, at }));
const controller = {
  version: 1,
  parameters: { speed: { type: 'float', default: 0.5 }, attack: { type: 'trigger' } },
  layers: [
    {
      name: 'Base',
      states: [
        {
          name: 'Move',
          blend: { type: '1d', parameter: 'speed', children },
          transitions: [{ to: 'Attack', when: [['attack']] }],
        },
        { name: 'Attack', clip: 'Attack1', loop: false, events: [{ at: 0.5, name: 'hit' }] },
        { name: 'Die', clip: 'Die', loop: false },
      ],
    },
  ],
};

function army(options = {}, model = createKnight()) {
  const warnings = [];
  const crowd = new AnimatorCrowd(model, knightClips, controller, {
    onWarning: (text) => warnings.push(text),
    ...options,
  });
  const at = (x, z) => {
    const member = crowd.add();
    member.position.set(x, 0, z);
    return member;
  };
  return { crowd, at, warnings, model };
}

/** At the origin, looking along -Z. */
const eye = () => new PerspectiveCamera(60, 1, 0.1, 500);
const rayAt = (x, y) => new Raycaster(new Vector3(x, y, 20), new Vector3(0, 0, -1));
const box = (name) => Object.assign(new Mesh(new BoxGeometry(0.4, 0.4, 0.4), new MeshBasicMaterial()), { name });

describe('members', () => {
  test('going past the capacity is refused, and the crowd is as it was', () => {
    const { crowd, at } = army({ capacity: 2 });
    const [first, second] = [at(0, 0), at(1, 0)];
    const error = thrown(() => crowd.add());
    expect([error.code, error.message]).toEqual(['LIMIT_EXCEEDED', expect.stringContaining('capacity of 2')]);
    crowd.update(0.1);
    expect([crowd.size, drawn(crowd)]).toEqual([2, [2]]);
    crowd.remove(first);
    crowd.remove(first);
    const third = crowd.add();
    crowd.update(0);
    expect([crowd.size, third.current().normalizedTime, second.current().normalizedTime > 0]).toEqual([2, 0, true]);
  });

  test("each has a place, a scale and a colour of its own, which start as the model's", () => {
    const model = createKnight();
    model.scale.setScalar(2);
    const { crowd } = army({}, model);
    const [changed, other] = [crowd.add(), crowd.add()];
    changed.scale.setScalar(5);
    changed.color.set('red');
    expect([changed.scale.x, other.scale.x, model.scale.x, other.color.g, crowd.add().scale.x]).toEqual([
      5, 2, 2, 1, 2,
    ]);
  });

  test('calls on a removed member do not reach the one that took its place', () => {
    const { crowd } = army();
    const gone = crowd.add();
    crowd.update(0.1);
    crowd.remove(gone);
    const [heir, other] = [crowd.add(), crowd.add()];
    for (let frame = 0; frame < 5; frame++) {
      crowd.update(0.1);
      gone.play('Die');
      gone.setFloat('speed', 1);
    }
    expectClose(heir.save(), other.save());
  });

  test('listeners may add and remove members, and one that throws stops no other', () => {
    const { crowd } = army();
    const members = [crowd.add(), crowd.add(), crowd.add()];
    const heard = [];
    for (const [i, member] of members.entries()) {
      member.setTrigger('attack');
      member.addEventListener('event', () => {
        heard.push(i);
        if (i > 0) return;
        crowd.remove(members[1]);
        crowd.add();
        crowd.add();
        crowd.update(0);
      });
    }
    expect(thrown(() => crowd.update(2)).code).toBe('REENTRANT_CALL');
    expect([heard, drawn(crowd)]).toEqual([[0, 2], [4]]);
  });

  test('root motion, and all else in the format, come out as for an Animator', () => {
    const { animator } = everything();
    const options = { rootMotion: 'hips', onWarning() {} };
    const crowd = new AnimatorCrowd(
      withMeshes(makeModel().model),
      [...extraClips, ...clips],
      fixture('controller-v1.json'),
      options,
    );
    const [member, bystander] = [crowd.add(), crowd.add()];
    const randoms = [randomFrom(5), randomFrom(5)];
    let travelled = 0;
    for (let frame = 0; frame < 500; frame++) {
      meddle(animator, randoms[0]);
      meddle(member, randoms[1]);
      animator.update(1 / 60);
      crowd.update(1 / 60);
      expect([...member.deltaPosition]).toEqual([...animator.deltaPosition]);
      travelled += member.deltaPosition.distanceTo(bystander.deltaPosition);
    }
    expect(member.save()).toEqual(animator.save());
    expect(travelled).toBeGreaterThan(0.1);
  });

  test('a quiet frame allocates nothing', { timeout: 60_000 }, async () => {
    const { crowd, at } = army();
    for (let i = 0; i < 10; i++) at(i, -20 - i);
    const camera = eye();
    expect(await bytesAFrame(() => crowd.update(0.0001, camera))).toBeLessThan(1);
  });

  test('dispose stops the members and empties the scene, and leaves the model to others', () => {
    const { crowd, at, model } = army();
    const scene = new Group().add(crowd.object);
    const member = at(0, 0);
    let freed = false;
    for (const shared of [model.mesh.geometry, model.mesh.material])
      shared.addEventListener('dispose', () => (freed = true));
    crowd.dispose();
    crowd.dispose();
    crowd.update(1);
    expect([scene.children, crowd.size, member.current().normalizedTime, freed]).toEqual([[], 0, 0, false]);
    expect(thrown(() => crowd.add()).message).toContain('disposed');
  });
});

describe('what is drawn', () => {
  test('those out of view are left out, but not one whose sword may reach in, nor any without a camera', () => {
    const { crowd, at } = army();
    for (const x of [0, 12.5, 40]) at(x, -20);
    at(0, 30);
    at(0, -10).visible = false;
    at(40, -20).scale.setScalar(30);
    crowd.update(0, eye());
    expect(drawn(crowd)).toEqual([3]);
    crowd.update(0);
    expect(drawn(crowd)).toEqual([5]);
    crowd.object.position.z = -200;
    crowd.update(0, eye());
    expect(drawn(crowd)).toEqual([5]);
  });

  test('each level of detail draws those at its distance, and zooming in brings them nearer', () => {
    const coarse = clone(createKnight());
    coarse.getObjectByName('body').geometry = coarse.getObjectByName('body').geometry.clone();
    coarse.getObjectByName('body').geometry.setDrawRange(0, 30);
    const { crowd, at } = army({
      levels: [
        { distance: 20, model: coarse },
        { distance: 100, model: null },
      ],
    });
    for (const z of [-5, -19, -21, -30, -99, -101]) at(0, z);
    const camera = eye();
    crowd.update(0, camera);
    expect(drawn(crowd)).toEqual([2, 3]);
    expect(crowd.object.children[1].geometry.index.count).toBe(30);
    camera.zoom = 2;
    crowd.update(0, camera);
    expect(drawn(crowd)).toEqual([4, 2]);
  });

  test('meshes with one material are one draw, and hidden ones are none', () => {
    const model = createKnight();
    const [sword, shield, spare] = ['sword', 'shield', 'spare'].map(box);
    shield.material = sword.material;
    spare.visible = false;
    model.bones.head.add(sword, spare);
    model.bones.hips.add(shield);
    const { crowd, at } = army({}, model);
    for (let i = 0; i < 300; i++) at(i, 0);
    crowd.update();
    expect(drawn(crowd)).toEqual([300, 300]);
  });

  test("a material follows the model's, though a renderer has written to it in drawing both its sides", () => {
    const model = createKnight();
    const source = Object.assign(model.mesh.material.clone(), { side: DoubleSide });
    model.mesh.material = source;
    const mesh = army({}, model).crowd.object.getObjectByProperty('isMesh', true);
    const materials = [mesh.material, mesh.customDepthMaterial, mesh.customDistanceMaterial];
    for (const side of [BackSide, FrontSide, DoubleSide]) {
      Object.assign(mesh.material, { side, needsUpdate: true });
      expect([mesh.material.side, source.side, source.version]).toEqual([side, DoubleSide, 0]);
    }
    expect(materials.map(({ version }) => version)).toEqual([3, 0, 0]);
    Object.assign(source, { side: FrontSide, needsUpdate: true });
    expect([mesh.material.side, materials.map(({ version }) => version)]).toEqual([FrontSide, [4, 1, 1]]);
  });
});

describe('rays and bones', () => {
  test('a ray gives the members that it meets as they are posed, nearest first', () => {
    const { crowd, at } = army();
    const [far, near, aside] = [at(0, -5), at(0, 0), at(5, 0)];
    const met = (ray) => crowd.raycast(ray).map(({ member }) => [far, near, aside].indexOf(member));
    expect([met(rayAt(0, 1.2)), met(rayAt(5, 1.2)), met(rayAt(0, 2.3))]).toEqual([[1, 0], [2], []]);
    near.play('Die', { time: 1 });
    aside.visible = false;
    crowd.update(0.1);
    expect([met(rayAt(0, 1.2)), met(rayAt(5, 1.2))]).toEqual([[0], []]);
    crowd.object.position.x = 100;
    const hits = rayAt(100, 1.2).intersectObject(new Group().add(crowd.object));
    expect(hits.map(({ member, object }) => member === far && object === crowd.object)).toEqual([true]);
  });

  test('a prop is hit only on the members that show it', () => {
    const model = createKnight();
    const hat = Object.assign(box('hat'), { visible: false });
    hat.position.y = 2;
    model.bones.head.add(hat);
    const { crowd, at } = army({ props: ['hat'] }, model);
    const member = at(0, 0);
    const { x, y } = new Vector3().setFromMatrixPosition(member.boneMatrix('hat'));
    expect(crowd.raycast(rayAt(x, y))).toHaveLength(0);
    member.showProp('hat');
    expect(crowd.raycast(rayAt(x, y))).toHaveLength(1);
    expect(thrown(() => member.showProp('hatt')).message).toMatch(/props option.*"hat"/);
  });

  const files = modelsFolder ? Object.keys(REAL_RIGS).filter((file) => !file.includes('mixamo-clips')) : [];
  test.each(["the demo's knight", ...files])('on %s, bones and hits are where a clone has them', async (file) => {
    const model = file.includes('.') ? (await realModel(file)).model : createKnight();
    const moves = [wriggle(model)];
    const crowd = new AnimatorCrowd(model, moves, undefined, { onWarning() {} });
    const member = crowd.add();
    const animator = new Animator(model, moves, undefined, { onWarning() {} });
    for (const each of [member, model]) {
      each.position.set(3, 0, -2);
      each.quaternion.setFromAxisAngle(model.up, 1);
    }
    for (const each of [crowd, animator]) each.update(0.4);
    model.updateMatrixWorld();
    expectClose(member.boneMatrix('rightHand').elements, animator.bone('rightHand').matrixWorld.elements, 1e-5);
    model.traverse((node) => node.isSkinnedMesh && node.computeBoundingSphere());
    const { x, y } = animator.bone('spine').getWorldPosition(new Vector3());
    const ray = new Raycaster(new Vector3(x, y, 2000), new Vector3(0, 0, -1));
    expect(crowd.raycast(ray)[0].distance).toBeCloseTo(ray.intersectObject(model)[0].distance, 2);
  });
});

describe('mistakes', () => {
  test.each([
    [{ capacity: 0 }, 'BAD_ARGUMENT', 'capacity is 0'],
    [{ capacity: '10' }, 'BAD_ARGUMENT', 'capacity is "10"'],
    [{ capacity: 1e9 }, 'LIMIT_EXCEEDED', 'Share them among several crowds, or raise maxTextureSize'],
    [
      { capacity: 10, maxTextureSize: 32 },
      'LIMIT_EXCEEDED',
      'its clips need a texture size of 256, and the limit is 32',
    ],
    [{ sampleRate: 1e9 }, 'LIMIT_EXCEEDED', 'Lower sampleRate'],
    [{ sampleRate: NaN }, 'BAD_ARGUMENT', 'sampleRate is NaN'],
    [{ shadowReach: NaN }, 'BAD_ARGUMENT', 'shadowReach is NaN'],
    [{ props: ['haed'] }, 'BAD_ARGUMENT', '"head"'],
    [
      {
        levels: [
          { distance: 9, model: null },
          { distance: 5, model: null },
        ],
      },
      'BAD_ARGUMENT',
      'levels[1].distance is 5. Pass more than 9',
    ],
    [{ levels: [{ distance: 9 }] }, 'BAD_ARGUMENT', 'levels[0].model is undefined'],
  ])('the options %j are refused', (options, code, words) => {
    const error = thrown(() => army(options));
    expect([error.code, error.message]).toEqual([code, expect.stringContaining(words)]);
  });

  test('a level on other bones, and a shader that cannot be skinned, are refused by name', () => {
    const stranger = createKnight();
    stranger.bones.head.name = 'skull';
    expect(thrown(() => army({ levels: [{ distance: 9, model: stranger }] })).message).toContain('"skull"');
    const model = createKnight();
    model.mesh.material = new ShaderMaterial({ name: 'toon' });
    expect(thrown(() => army({}, model)).message).toMatch(/"toon" of "body".*skinning_vertex/);
  });

  test('tracks and lights that a crowd has no use for are named', () => {
    const model = createKnight();
    model.add(Object.assign(new PointLight(), { name: 'lantern' }));
    const tracks = ['body.material.opacity', 'head.rotation[x]'].map(
      (name) => new NumberKeyframeTrack(name, [0, 1], [0, 1]),
    );
    const warnings = [];
    new AnimatorCrowd(model, [new AnimationClip('Ghost', 1, tracks)], undefined, {
      onWarning: (text) => warnings.push(text),
    });
    expect(warnings).toEqual([
      expect.stringContaining('"body.material.opacity", "head.rotation[x]" will not be played'),
      expect.stringContaining('"lantern" in the model will not be drawn'),
    ]);
  });

  test('wrong calls say what to do', () => {
    const { crowd, at, warnings } = army();
    const member = at(0, 0);
    const messages = [
      () => member.addConstraint(lookAt(new Vector3())),
      () => member.update(0.1),
      () => member.setFloat('sped', 1),
      () => member.boneMatrix('tail'),
      () => crowd.update(-1),
      () => crowd.update(0.1, {}),
      () => crowd.remove(army().at(0, 0)),
      () => new AnimatorCrowd(createKnight(), knightClips, { capacity: 5 }),
    ].map((work) => thrown(work).message);
    const wanted = [
      'cannot have constraints',
      "Call the crowd's",
      '"speed"',
      'no node "tail"',
      'deltaTime is -1',
      'Pass a Camera',
      'another crowd',
      'undefined, options',
    ];
    expect(messages).toEqual(wanted.map((words) => expect.stringContaining(words)));
    expect([warnings, crowd.size]).toEqual([[], 1]);
  });
});
