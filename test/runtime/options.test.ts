import { Crowd, FrameLoop, FSM, FunctionState, Runner, StateMachine } from 'framechart';
import * as handrolled from 'framechart/handrolled';
import { check } from 'framechart/inspect';
import { Animator, AnimatorCrowd, humanoid, lookAt } from 'framechart/three';
import { importController } from 'framechart/unity';
import { Object3D, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { createMachine } from 'xstate';
import { chart, thrown } from '../support/calls.js';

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
])('the unknown option "%s" is refused, and "%s" is offered', (wrong, right, call) => {
  expect(thrown(() => call({ [wrong]: 5 }))).toMatchObject({
    code: 'BAD_ARGUMENT',
    message: expect.stringContaining(`there is no option "${wrong}". Did you mean "${right}"?`),
  });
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
