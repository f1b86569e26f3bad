import { Animator } from 'framechart/three';
import { importController } from 'framechart/unity';
import { AnimationClip, Group } from 'three';
import { expect, test } from 'vitest';
import { valuesOf } from './play.js';
import {
  anim,
  asset,
  blendTree,
  clip,
  controller,
  curve,
  event,
  file,
  key,
  layer,
  machine,
  override,
  parameter,
  ref,
  state,
  withMeta,
} from './unity-writer.js';

const BASE = asset('b', 9100000);
const over = (seed) => asset(seed, 22100000);
const lift = (name, y, id?) => anim(name, 1, { m_PositionCurves: [curve('', [key(0, [0, y, 0])])] }, {}, id);

// Clip 1 plays in a state, in a blend tree and in a synced layer.
const base = file(
  controller(
    [parameter('x', 'float')],
    [
      layer('Base', 1),
      layer('Synced', 0, { m_SyncedLayerIndex: 0, m_Motions: [{ m_State: ref(3), m_Motion: asset(1) }] }),
    ],
  ),
  machine(1, 'Base', [2, 3, 4]),
  state(2, 'A', [], { m_Motion: asset(1) }),
  state(3, 'B', [], { m_Motion: ref(10) }),
  state(4, 'C', [], { m_Motion: ref(74) }),
  blendTree(10, 0, [{ m_Motion: asset(1) }, { m_Motion: asset(2), m_Threshold: 1 }]),
  lift('Inner', 9, 74),
);
const project = [
  ...withMeta('b', 'Base.controller', base),
  ...[1, 2, 3, 4].flatMap((seed) => withMeta(seed, `${seed}.anim`, file(lift(`Clip${seed}`, seed)))),
  ...withMeta(5, '5.anim', file(clip('Loop', 2, true, [event(1, 'Step')]))),
];
const clipsOf = (text, ...more) =>
  valuesOf(importController(text, { assets: [...project, ...more] }).controller, 'clip');

test('an override controller plays its own clips wherever the base plays the originals', () => {
  const text = override('Ogre', BASE, [
    [asset(1), asset(3)],
    [asset(2), ref()],
    [asset('b', 74), asset(4)],
    [asset(99), asset(5)],
  ]);
  const { controller, clips, warnings } = importController(text, { assets: project });
  expect([controller.name, warnings]).toEqual(['Ogre', []]);
  expect(valuesOf(controller, 'clip')).toEqual(['Clip3', 'Clip3', 'Clip2', 'Clip4', 'Clip3']);

  const model = new Group();
  const animator = new Animator(
    model,
    clips.map((each) => AnimationClip.parse(each)),
    controller,
  );
  animator.setFloat('x', 0.5);
  const heights = ['A', 'B', 'C'].map((name) => {
    animator.play(name);
    animator.update(0.1);
    return model.position.y;
  });
  expect(heights).toEqual([3, 2.5, 4]);
});

test("the loop flag and the events are the new clip's", () => {
  const { controller } = importController(override('O', BASE, [[asset(1), asset(5)]]), { assets: project });
  expect(controller.layers[0].states[0]).toEqual({
    name: 'A',
    clip: 'Loop',
    loop: true,
    events: [{ at: 0.5, name: 'Step' }],
  });
});

test('two clips can change places', () => {
  const text = override('O', BASE, [
    [asset(1), asset(2)],
    [asset(2), asset(1)],
  ]);
  expect(clipsOf(text)).toEqual(['Clip2', 'Clip2', 'Clip1', 'Inner', 'Clip2']);
});

test.each([
  ['the original', 1],
  ["the inner one's clip", 3],
])('in a chain the outer override wins, naming %s, and the inner one fills in', (_, seed) => {
  const inner = withMeta(
    'c',
    'Inner.overrideController',
    override('Inner', BASE, [
      [asset(1), asset(3)],
      [asset(2), asset(5)],
    ]),
  );
  const outer = override('Outer', over('c'), [[asset(seed), asset(4)]]);
  expect(clipsOf(outer, ...inner)).toEqual(['Clip4', 'Clip4', 'Loop', 'Inner', 'Clip4']);
});

const link = (seed, name, to) => withMeta(seed, `${name}.overrideController`, override(name, to, []));

test.each([
  ['no base', ref(), [], /"Top" is based on no controller/],
  ['a base that was not given', asset('d', 9100000), [], /"Top" holds no states.*was not given.*guid 0+d\)/],
  ['a gap further down', over('c'), link('c', 'Mid', asset('d', 9100000)), /"Mid" holds no states/],
  [
    'only the .meta of its base',
    asset('d', 9100000),
    withMeta('d', 'D.controller', '').slice(1),
    /"D.controller" was not given/,
  ],
  ['a binary base', asset('d', 9100000), withMeta('d', 'D.controller', '\0\0\0\0'), /"D.controller" is binary/],
  [
    'a base cut short',
    asset('d', 9100000),
    withMeta('d', 'D.controller', base.slice(0, 495)),
    /"D.controller".* cut short/,
  ],
  ['a clip for a base', asset(1), [], /file id 7400000 in "1.anim", which is no controller/],
  ['itself for a base', ref(22100000), [], /cycle: "Top", "Top"/],
  ['a cycle', over('c'), [...link('c', 'P', over('d')), ...link('d', 'Q', over('c'))], /cycle: "P", "Q", "P"/],
])('an override controller with %s is refused with the cause', (_, to, more, pattern) => {
  expect(() => clipsOf(override('Top', to, []), ...more)).toThrow(
    expect.objectContaining({ code: 'BAD_UNITY_FILE', message: expect.stringMatching(pattern) }),
  );
});
