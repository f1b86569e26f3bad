import { CoState, Crowd, FrameLoop, FSM, FunctionState, fromCoroutine, Runner, StateMachine } from 'framechart';
import { Character, FollowCamera, Input } from 'framechart/character';
import * as handrolled from 'framechart/handrolled';
import { check, connectXStateInspect, mountPanel, toMermaid, toSvg } from 'framechart/inspect';
import { loadCharacter } from 'framechart/load';
import { useAnimator, useCharacter, useRunner } from 'framechart/react';
import { useRapierCharacter } from 'framechart/react-rapier';
import { Animator, AnimatorCrowd, aim, humanoid, lookAt, plantFeet, reach, retarget } from 'framechart/three';
import { importController } from 'framechart/unity';
import { Object3D, PerspectiveCamera, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { createMachine } from 'xstate';
import { chart, thrown } from '../support/calls.js';
import { wriggle } from '../three/characters.js';
import { person } from '../three/humanoid/rigs.js';

const animator = (options?) => new Animator(person(), [wriggle(person())], undefined, options);
const member = () => new AnimatorCrowd(person(), [wriggle(person())]).add();
/** A chart that plays with these options in a state that it has yet to enter. */
const playsLater = (options) =>
  chart({ initial: 'a', states: { a: {}, b: { meta: { play: { state: 'Wriggle', ...options } } } } });
const refusal = (wrong, right) => ({
  code: 'BAD_ARGUMENT',
  message: expect.stringContaining(`there is no option "${wrong}". Did you mean "${right}"?`),
});

test.each([
  ['save', 'saved', (options) => new Runner(chart({}), options)],
  ['oder', 'order', (options) => new Crowd(chart({}), options)],
  ['animater', 'animator', (options) => new Crowd(chart({})).add({}, {}, options)],
  ['fixedstep', 'fixedStep', (options) => new FrameLoop(options)],
  ['enterInital', 'enterInitial', (options) => new FSM(1, options)],
  ['enterInital', 'enterInitial', (options) => new handrolled.FSM(1, options)],
  ['nmae', 'name', (options) => new StateMachine(options)],
  ['nmae', 'name', (options) => new handrolled.StateMachine(options)],
  ['afer', 'after', (options) => new StateMachine().AddAnyTransition('a', null, options)],
  ['onEntre', 'onEnter', (options) => new FunctionState(options)],
  ['rootmotion', 'rootMotion', (options) => new Animator(new Object3D(), [], undefined, options)],
  ['capcity', 'capacity', (options) => new AnimatorCrowd(new Object3D(), [], undefined, options)],
  ['maxyaw', 'maxYaw', (options) => lookAt(new Vector3(), options)],
  ['bone', 'bones', (options) => humanoid(new Object3D(), options)],
  ['clip', 'clips', (options) => check(chart({}), options)],
  ['cut', 'cuts', (options) => importController('', options)],
  ['lop', 'loop', (options) => new CoState(function* () {}, options)],
  ['restartible', 'restartable', (options) => fromCoroutine(function* () {}, options)],
  ['layr', 'layer', (options) => animator().play('Wriggle', options)],
  ['inertia', 'inertial', (options) => animator().crossFade('Wriggle', 0.2, options)],
  ['sped', 'speed', (options) => member().play('Wriggle', options)],
  ['fad', 'fade', (options) => new Runner(playsLater(options), { animator: animator() })],
  ['turnin', 'turning', (options) => animator({ rootMotion: { node: 'hips', ...options } })],
  ['axes', 'axis', (options) => aim(new Object3D(), new Vector3(), options)],
  ['pol', 'pole', (options) => reach('leftHand', new Vector3(), options)],
  ['maxstep', 'maxStep', (options) => plantFeet(undefined, options)],
  ['sourceBone', 'sourceBones', (options) => retarget([], person(), person(), options)],
  ['hieght', 'height', (options) => new Character(person(), [], options)],
  ['lookspeed', 'lookSpeed', (options) => new Input(options)],
  [
    'distnace',
    'distance',
    (options) => new FollowCamera(new PerspectiveCamera(), { model: person(), collider: {} }, options),
  ],
  ['onwarning', 'onWarning', (options) => toMermaid(chart({}), options)],
  ['them', 'theme', (options) => mountPanel(undefined, undefined, options)],
  ['ifame', 'iframe', (options) => connectXStateInspect(undefined, { url: 'http://127.0.0.1:1/', ...options })],
  // A hook checks its options before it asks React for anything.
  ['ownerref', 'ownerRef', (options) => useRunner(chart({}), options)],
  ['pause', 'paused', (options) => useAnimator(person(), [], undefined, options)],
  ['pause', 'paused', (options) => useRapierCharacter(person(), [], options)],
  ['units', 'unit', (options) => useCharacter('hero.glb', [], options)],
  ['units', 'unit', (options) => useCharacter.preload('hero.glb', [], options)],
  ['units', 'unit', (options) => useCharacter.clear('hero.glb', [], options)],
])('the unknown option "%s" is refused, and "%s" is offered', (wrong, right, call) => {
  expect(thrown(() => call({ [wrong]: 5 }))).toMatchObject(refusal(wrong, right));
});

test.each([
  ['units', 'unit', (options) => loadCharacter('hero.glb', [], options)],
  ['them', 'theme', (options) => toSvg(chart({}), options)],
])('the unknown option "%s" rejects the promise, and "%s" is offered', async (wrong, right, call) => {
  await expect(call({ [wrong]: 5 })).rejects.toMatchObject(refusal(wrong, right));
});

test('play takes "fade" only as part of a meta.play object', () => {
  const playing = animator();
  expect(thrown(() => playing.play('Wriggle', { fade: 0.2 })).message).toContain('there is no option "fade"');
  playing.play('Wriggle', { state: 'Wriggle', fade: 0.2, time: 0.25 });
  expect(playing.current().normalizedTime).toBe(0.25);
});

test('play looks again at the numbers in options that it has had before', () => {
  const [playing, options] = [animator(), { time: 0.25 }];
  playing.play('Wriggle', options);
  options.time = Number.NaN;
  expect(thrown(() => playing.play('Wriggle', options)).message).toContain('time is NaN');
});

test('a FrameLoop takes an instance of a class that has fields of its own', () => {
  class Game {
    time = 0;
    update(deltaTime) {
      this.time += deltaTime;
    }
  }
  const game = new Game();
  new FrameLoop(game).advance(0.125);
  expect(game.time).toBe(0.125);
});

test('the option inspect is shown Infinity as a number', () => {
  const seen = [];
  const inspect = (event) => event.type === '@xstate.snapshot' && seen.push(event.snapshot.context.range);
  new Runner(createMachine({ context: { range: Infinity } }), { inspect });
  expect(seen.at(-1)).toBe(Infinity);
});
