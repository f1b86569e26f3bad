import { Animator } from 'framechart/three';
import { AnimationClip, Bone, Group, NumberKeyframeTrack } from 'three';
import { expect, test } from 'vitest';
import { matchClip, rolesOf } from '../../src/studio/work/clip-names.js';
import { fitController, withMatches } from '../../src/studio/work/fitting.js';
import { partsOf } from '../../src/studio/work/parts.js';
import { starterController } from '../../src/studio/work/starter.js';
import { person } from '../three/humanoid/rigs.js';
import { shake } from '../unity/play.js';

/** A model whose clips each hold its first bone at their own number, from 1. */
function character(names, bones = ['hips']) {
  const model = new Group().add(...bones.map((name) => Object.assign(new Bone(), { name })));
  const track = (index) => new NumberKeyframeTrack(`${bones[0]}.position[x]`, [0], [index + 1]);
  const clips = names.map((name, index) => new AnimationClip(name, name.endsWith('Pose') ? 0 : 1, [track(index)]));
  return { name: 'test', model, clips, notes: [] };
}

const NAMES = [
  'Jump_Idle',
  'Rig|Idle',
  'Walk_Back',
  'Walking_A',
  'FastRun',
  'Jump_Full',
  'Jump_Land',
  'DeathPose',
  'Death_A',
  'Block_Hit',
  'Hit_A',
  'Blocking',
  'Sword_Slash',
  'Sword_Stab',
];

test('the usual moves are recognised, and variants and still poses are passed over', () => {
  expect(rolesOf(character(NAMES).clips)).toEqual({
    Idle: 'Rig|Idle',
    Walk: 'Walking_A',
    Run: 'FastRun',
    Jump: 'Jump_Full',
    Die: 'Death_A',
    Defend: 'Blocking',
    Hit: 'Hit_A',
    Attack1: 'Sword_Slash',
    Attack2: 'Sword_Stab',
  });
  expect(rolesOf(character(['角色待机', '跑步', 'Drunk']).clips)).toEqual({ Idle: '角色待机', Run: '跑步' });
  expect(rolesOf(character(['Sword And Shield Slash']).clips)).toEqual({ Attack1: 'Sword And Shield Slash' });
});

test.each([
  ['Hit_A', { name: 'Hit_A', guess: false }],
  ['idle (2)', { name: 'Rig|Idle', guess: false }],
  ['fast run', { name: 'FastRun', guess: false }],
  ['Walk', { name: 'Walking_A', guess: true }],
  ['Jump', { name: 'Jump_Full', guess: true }],
  ['Landing', { name: 'Jump_Land', guess: true }],
  ['Attack2', { name: 'Sword_Stab', guess: true }],
  ['Swim', undefined],
  ['', undefined],
])('a controller\'s clip "%s" is matched as %j', (wanted, match) => {
  expect(matchClip(wanted, NAMES, rolesOf(character(NAMES).clips))).toEqual(match);
});

test.each([
  [[], ['Idle']],
  [['Take 001'], ['Idle']],
  [
    ['Run', 'Defend', 'Die'],
    ['Block', 'Die', 'Idle'],
  ],
  [
    ['Idle', 'Walk', 'Move', 'speed', '__proto__'],
    ['Move', 'Move+', '__proto__', 'speed+'],
  ],
  [
    ['Idle', 'Run', 'Attack1', 'Attack2', 'Jump'],
    ['Attack', 'Combo', 'Jump', 'Move'],
  ],
])('the starter for the clips %j reaches the states %j', (names, states) => {
  expect([...shake(starterController(character(names)), 3000)[0]].sort()).toEqual(states);
});

test('the starter blocks with the upper body alone when the rig has a spine', () => {
  const { layers } = starterController(character(['Idle', 'Block'], ['hips', 'rigSpine', 'rigSpine1']));
  expect(layers[1].mask).toEqual(['rigSpine']);
});

test("a fitted controller plays the user's choice, lets the idle stand in, and loses only masks' missing nodes", () => {
  const states = ['Run', 'Swim'].map((clip) => ({ name: clip, clip }));
  const source = {
    version: 1,
    layers: [
      { name: 'Base', states },
      { name: 'Top', mask: ['Arm.L', 'Tail'] },
    ],
  };
  const hero = character(['Running', 'Idle', 'Crawl'], ['hips', 'ArmL']);
  const { controller, played, matches, notes } = fitController(source, hero, new Map([['Run', ['Sprint', 'Crawl']]]));
  const animator = new Animator(hero.model, played, controller);
  expect(withMatches(controller, matches).layers[0].states.map(({ clip }) => clip)).toEqual(['Crawl', 'Swim']);
  expect(controller.layers[1].mask).toEqual(['Arm.L']);
  expect(notes).toEqual([expect.stringContaining('"Tail"')]);
  expect(source.layers[0].states[0].clip).toBe('Run');
  animator.update(0.1);
  expect(hero.model.children[0].position.x).toBe(3);
  animator.play('Swim');
  animator.update(0.1);
  expect(hero.model.children[0].position.x).toBe(2);
});

test("a mask keeps a humanoid's bone names, and loses them, with a note, on any other model", () => {
  const controller = { version: 1, layers: [{ name: 'L', mask: ['leftUpperArm', 'leftIndexProximal', 'tail'] }] };
  const fitTo = (model) => fitController(controller, { name: 'test', model, clips: [], notes: [] }, new Map());
  expect(fitTo(person('Mixamo', { fingers: false })).controller.layers[0].mask).toEqual([
    'leftUpperArm',
    'leftIndexProximal',
  ]);
  expect(fitTo(new Group())).toMatchObject({
    controller: { layers: [{ mask: [] }] },
    notes: [expect.stringContaining('"leftUpperArm"')],
  });
});

test("Unity's keyframes are used where they move the model and it has no clip of that name", () => {
  const lift = (name, node) => ({
    name,
    duration: 1,
    tracks: [{ name: `${node}.position`, type: 'vector', times: [0], values: [0, 1, 0] }],
  });
  const states = ['Idle', 'Hover', 'Wag'].map((name) => ({ name, clip: name }));
  const fromUnity = [lift('Idle', 'hips'), lift('Hover', 'hips'), lift('Wag', 'tail')];
  const { clips, notes } = fitController(
    { version: 1, layers: [{ name: 'L', states }] },
    character(['Idle']),
    new Map(),
    fromUnity,
  );
  expect([clips.map(({ name }) => name), notes]).toEqual([
    ['Idle', 'Hover'],
    ['The model has no "tail", so the keyframes of "Wag" are not used.'],
  ]);
});

test("the Arena's parts follow the controller and its corrections, whatever the clips are called", () => {
  const hero = character(['a01', 'a02', 'a03', 'a04', 'a05', 'Slash', 'Wave']);
  const blend = {
    type: '1d',
    parameter: 'v',
    children: [
      { clip: 'a02', at: 1 },
      { clip: 'a01', at: 0 },
    ],
  };
  const states = [
    { name: 'Home', blend },
    { name: 'Attack', clip: 'Slash' },
    { name: 'Death', clip: 'a04' },
  ];
  const controller = { version: 1, parameters: { v: { type: 'float' } }, layers: [{ name: 'L', states }] };
  const fitting = fitController(controller, hero, new Map([['Slash', ['a03']]]));
  expect(partsOf(fitting, new Map([['Jump', 'a05']]))).toEqual({
    Idle: 'a01',
    Run: 'a02',
    Attack1: 'a03',
    Die: 'a04',
    Jump: 'a05',
    Scream: 'Wave',
  });
  states[0].blend = { type: 'gait', parameter: 'v', children: [{ clip: 'a02' }, { clip: 'a01' }] };
  expect(partsOf(fitController(controller, hero, new Map()), new Map())).toMatchObject({ Idle: 'a02', Run: 'a01' });
});
