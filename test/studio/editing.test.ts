import { Animator, humanoid } from 'framechart/three';
import { AnimationClip, Group, Vector3, VectorKeyframeTrack } from 'three';
import { describe, expect, test } from 'vitest';
import { clipPartsOf } from '../../src/character/animation/clip-parts.js';
import * as edits from '../../src/controller/edits/index.js';
import { changeBlendType } from '../../src/studio/inspector/blend-type.js';
import { isCutOff, recut } from '../../src/studio/panels/recut.js';
import { Player } from '../../src/studio/preview/player.js';
import { isOneShot, rolesOf } from '../../src/studio/work/clip-names.js';
import { Editor } from '../../src/studio/work/editor.js';
import { meterOf } from '../../src/studio/work/measures.js';
import { starterController } from '../../src/studio/work/starter.js';
import { person } from '../three/humanoid/rigs.js';
import { gaitClips, stride } from '../three/stages/walker.js';

const AT = { layer: 0, path: ['Move'], children: [] };
const float = { type: 'float' };
const holding = (blend, parameters = { speed: float }) => ({
  version: 1,
  parameters,
  layers: [{ name: 'Base', states: [{ name: 'Move', blend }, { name: 'Rest' }] }],
});
const treeOf = (controller) => edits.motionAt(controller, AT).blend;
const placed = (...spots) => spots.map((at, index) => ({ clip: `c${index}`, at }));

describe('a change of blend type', () => {
  const TYPES = [['1d'], ['freeformCartesian'], ['direct'], ['gait', false], ['gait', true]];
  const two = { x: float, z: float };
  const starts = [
    holding({ type: '1d', parameter: 'speed', children: placed(0, 1.5, 5) }),
    holding({ type: 'freeformCartesian', parameters: ['x', 'z'], children: placed([0, 0], [0, 2], [-3, 1]) }, two),
    holding({ type: 'direct', normalize: true, children: [{ clip: 'a', parameter: 'z' }] }, two),
    holding({ type: 'gait', parameter: 'speed', children: [{ clip: 'a' }, { clip: 'b', at: 4 }] }),
    holding({ type: 'gait', parameters: ['x', 'z'], children: [{ clip: 'a' }, { clip: 'b', at: [1, 0] }] }, two),
  ];
  const through = (controller, types) => types.reduce((old, type) => changeBlendType(old, AT, ...type), controller);

  test.each(TYPES.map((type, index) => [type, starts[index]]))(
    'from %j through every other and back loses nothing',
    (own, start) => {
      expect(through(start, [...TYPES, own])).toEqual(start);
      const meanwhile = edits.addLayer(
        through(
          start,
          TYPES.filter((type) => type !== own),
        ),
        'Top',
      );
      expect(treeOf(through(meanwhile, [own]))).toEqual(treeOf(start));
    },
  );

  test("between a gait's speed and its velocity keeps the speed along Z", () => {
    const strafing = structuredClone(through(starts[3], [['gait', true]]));
    expect(treeOf(strafing)).toMatchObject({ parameters: ['blend', 'speed'], children: [{}, { at: [0, 4] }] });
    expect(treeOf(through(strafing, [['gait', false]]))).toEqual(treeOf(starts[3]));
  });

  test('turns root motion off for a gait, which the game moves itself, and on again afterward', () => {
    const gait = structuredClone(through(starts[0], [['gait', false]]));
    const rootMotionOf = (controller) => controller.layers[0].states[0].rootMotion;
    expect([gait, through(gait, [['1d']])].map(rootMotionOf)).toEqual([false, undefined]);
  });

  test('keeps the thresholds of a 2D tree that has been edited, or saved and opened again', () => {
    const flat = structuredClone(through(starts[0], [['freeformCartesian']]));
    const edited = edits.updateTree(flat, AT, { children: placed([0, 0], [1.5, 1], [6, 0]) });
    expect(treeOf(through(edited, [['1d']])).children).toEqual(placed(0, 1.5, 6));
  });
});

describe('a cut', () => {
  const WHOLE = [0, 2];
  const cutTo = (event, ...cuts) => cuts.reduce((old, cut, index) => recut(old, cuts[index - 1] ?? WHOLE, cut), event);

  test.each([{ at: 0.25 }, { at: 0.12345 }, { at: 0.2, until: 0.9 }, { at: 0.8, until: 0.2 }])(
    'that passes the event %j and comes back leaves it as it was',
    (event) => expect(cutTo(event, [1, 2], [1, 1.1], [1.1, 1.1], [0, 1.1], WHOLE)).toEqual(event),
  );

  test('says which events it has passed, and gives them their frames again in any cut that holds them', () => {
    expect(isCutOff(cutTo({ at: 0.25 }, [1, 2]), [1, 2])).toBe(true);
    const back = cutTo({ at: 0.25 }, [1, 2], [0, 1]);
    expect([back, isCutOff(back, [0, 1])]).toEqual([{ at: 0.5 }, false]);
  });
});

test.each([
  ['state', (controller, name) => edits.renameState(controller, AT, name), 'Rest'],
  ['layer', (controller, name) => edits.renameLayer(controller, 0, name), 'Upper body'],
  ['parameter', (controller, name) => edits.renameParameter(controller, 'x', name), 'top speed'],
])('a %s cannot have a blank name, or one that only spaces tell from another', (kind, rename, taken) => {
  const controller = edits.addLayer(holding(undefined, { x: float, 'top speed': float }), 'Upper body');
  for (const blank of ['', ' ', '\u00a0\u200b'])
    expect(() => rename(controller, blank)).toThrow(`A ${kind} needs a name.`);
  for (const twin of [`${taken} `, ` ${taken}`, taken.replace(' ', '  '), taken.replace(' ', '\u00a0')])
    expect(() => rename(controller, twin)).toThrow(`is called "${taken}"`);
});

describe('guesses from names', () => {
  const named = (...names) => names.map((name) => ({ name, duration: 1 }));

  test.each([
    ['Sword And Shield Slash', 'Attack1', true],
    ['Sword And Shield Impact', 'Hit', true],
    ['Sword And Shield Casting', 'Skill', true],
    ['Sword And Shield Block', 'Defend', false],
    ['Sword And Shield Turn', undefined, false],
    ['Sword And Shield', undefined, false],
    ['Shield Bash', 'Attack1', true],
    ['Guard_Hit', 'Hit', true],
    ['Shield_Up', 'Defend', false],
    ['Guard', 'Defend', false],
  ])('"%s" is %s', (name, role, once) => {
    expect([Object.keys(rolesOf(named(name)))[0], isOneShot(name)]).toEqual([role, once]);
  });

  test('an action that is done standing or running plays once, and a hurt walk loops', () => {
    expect(['Standing Melee Attack', 'Run To Death', 'Walk Hurt'].map(isOneShot)).toEqual([true, true, false]);
  });

  test('the starter and a Character take the same idle, walk and run', () => {
    const moving = (name) => stride(name, { speed: 1, seconds: 1 });
    const clips = [
      moving('Standing Attack'),
      moving('Sword And Shield Idle'),
      stride('Walk', { speed: 0, seconds: 1 }),
      moving('Walking_A'),
      moving('Jog Forward'),
    ];
    const { idle, walk, run } = clipPartsOf(clips);
    const names = treeOf(starterController({ model: person(), clips })).children.map(({ clip }) => clip);
    expect(names).toEqual(['Sword And Shield Idle', 'Walking_A', 'Jog Forward']);
    expect([idle.name, walk.name, run.name]).toEqual(names);
  });
});

test('the starter measures its gait, and gives speeds where the clips cannot be measured', () => {
  expect(treeOf(starterController({ model: person(), clips: gaitClips }))).toEqual({
    type: 'gait',
    parameter: 'speed',
    children: [{ clip: 'Idle' }, { clip: 'Walk' }, { clip: 'Run' }],
  });
  const model = new Group();
  const controller = starterController({ model, clips: gaitClips });
  expect(treeOf(controller).children.map(({ at }) => at)).toEqual([0, 1.5, 5]);
  expect(new Animator(model, gaitClips, controller, { onWarning() {} }).current().name).toBe('Move');
});

test("a clip's speed and footfalls are those that it was made with", () => {
  const model = person();
  const clip = stride('Walk', { speed: 1.2, seconds: 1, duty: 0.6, phase: 0.2 });
  const { z, footfalls } = meterOf(model).measure(clip);
  const near = (value) => expect.closeTo(value, 1);
  expect([z, footfalls]).toEqual([near(1.2), [[[near(0.2), near(0.8)]], [[near(0.7), near(1.3)]]]]);
  expect(meterOf(model).measure(clip, { timeScale: 2 }).z).toBeCloseTo(2.4, 1);
});

describe('the preview', () => {
  /** The model stands scaled, as in the picture. */
  function preview(clips = gaitClips, model = person()) {
    const stand = new Group().add(model);
    stand.scale.setScalar(3);
    const editor = new Editor({ name: 'hero', model, clips, notes: [] });
    const player = new Player(editor);
    const run = (frames) => {
      for (let frame = 0; frame < frames; frame++) player.frame(1 / 60);
    };
    return { editor, player, model, run };
  }

  /** How far the left foot goes over the ground in each frame of a second, least first. */
  function footSteps({ player, model, run }, each = () => {}) {
    const { leftFoot } = humanoid(model);
    const places = Array.from({ length: 61 }, (_, frame) => {
      each(frame);
      run(1);
      return leftFoot.getWorldPosition(new Vector3()).divideScalar(3).add(player.treadmill.position).setY(0);
    });
    return places
      .slice(1)
      .map((place, frame) => place.distanceTo(places[frame]))
      .sort((a, b) => a - b);
  }

  test("moves the ground at the gait's speed, so that a foot that is down stays on its spot", () => {
    const shown = preview();
    shown.player.set('speed', 1, 0);
    expect(footSteps(shown)[25]).toBeLessThan(0.001);
    expect(shown.player.treadmill.position.z).toBeCloseTo(61 / 60, 5);
  });

  test('shows feet that slide in a stop, unless they are planted', () => {
    const [loose, planted] = [false, true].map((plantsFeet) => {
      const shown = preview();
      shown.player.plantsFeet = plantsFeet;
      return footSteps(shown, (frame) => shown.player.set('speed', frame % 20 < 10 ? 1 : 0.1, 0.05))[20];
    });
    expect(planted).toBeLessThan(loose / 4);
  });

  test("moves the ground by a state's root motion, or leaves the travel in the pose", () => {
    const { editor, player, model, run } = preview([
      gaitClips[0],
      stride('Lunge', { speed: 2, seconds: 1, travels: true }),
    ]);
    const at = { layer: 0, path: ['Lunge'] };
    const lunge = () => {
      const before = player.treadmill.position.z;
      player.act((animator) => animator.play('Lunge', { time: 0 }));
      run(30);
      return [player.treadmill.position.z - before, humanoid(model).hips.position.z, player.setup.rootNode];
    };
    expect(lunge()).toEqual([expect.closeTo(1), expect.closeTo(0), 'Hips']);
    editor.edit('Edit state', (old) => edits.updateState(old, at, { rootMotion: false }));
    expect(lunge()).toEqual([0, expect.closeTo(1), undefined]);
  });

  test('takes no root motion from a door that slides', () => {
    const model = new Group().add(Object.assign(new Group(), { name: 'Door' }));
    const open = new AnimationClip('Open', 1, [new VectorKeyframeTrack('Door.position', [0, 1], [0, 0, 0, 2, 0, 0])]);
    preview([open], model).run(30);
    expect(model.children[0].position.x).toBeCloseTo(1);
  });
});
