import * as framechart from 'framechart';
import { mountPanel, toSvg } from 'framechart/inspect';
import { Animator } from 'framechart/three';
import { AnimationClip, NumberKeyframeTrack, Object3D } from 'three';
import { createMachine } from 'xstate';
import * as charts from '../../diagram/charts.js';

const { FrameLoop, Runner } = framechart;

/** A small game, stepped by the test. Every guard and action that runs is listed in `calls`. */
function makeGame() {
  const calls = [];
  const flags = { moving: false, dead: false, hasStamina: false, tired: false, lit: false };
  const guard = (name) => () => calls.push(`ask ${name}`) && flags[name];
  const action = (name) => () => calls.push(name);
  const machine = createMachine(
    {
      id: 'knight',
      type: 'parallel',
      states: {
        body: {
          initial: 'alive',
          states: {
            alive: {
              initial: 'idle',
              on: { interrupt: { guard: 'dead', target: 'die' } },
              states: {
                idle: {
                  on: {
                    frame: { guard: 'moving', target: 'move' },
                    'next.attack': { guard: 'hasStamina', target: 'attack' },
                  },
                },
                move: { meta: { onStay: 'walk' }, on: { frame: { guard: 'still', target: 'idle' } } },
                attack: { entry: 'swing', exit: 'sheathe', after: { 600: 'idle' } },
              },
            },
            die: { after: { 1000: 'alive' } },
          },
        },
        mood: {
          initial: 'fresh',
          states: { fresh: { on: { frame: { guard: 'tired', target: 'weary' } } }, weary: { after: { 300: 'fresh' } } },
        },
      },
    },
    {
      guards: {
        ...Object.fromEntries(Object.keys(flags).map((name) => [name, guard(name)])),
        still: () => calls.push('ask still') && !flags.moving,
      },
      actions: Object.fromEntries(['walk', 'swing', 'sheathe'].map((name) => [name, action(name)])),
    },
  );
  const runner = new Runner(machine);
  const loop = new FrameLoop();
  loop.add(runner);
  const run = (frames) => {
    for (let frame = 0; frame < frames; frame++) loop.advance(1 / 60);
  };
  return { calls, flags, runner, loop, run };
}

/** An Animator whose clips all have one length. */
function animate(controller, seconds = 1) {
  const names = new Set([...JSON.stringify(controller).matchAll(/"clip":"(.*?)"/g)].map(([, name]) => name));
  const track = new NumberKeyframeTrack('.position[x]', [0, 1], [0, 1]);
  const model = new Object3D().add(Object.assign(new Object3D(), { name: 'chest' }));
  return new Animator(
    model,
    [...names].map((name) => new AnimationClip(name, seconds, [track])),
    controller,
  );
}

/** The machines and controllers of machines/, by name. */
const shipped = Object.fromEntries(
  Object.values(import.meta.glob('../../../machines/*.ts', { eager: true }))
    .flatMap(Object.entries)
    .filter(([, value]) => value?.root || value?.layers),
);

const side = document.body.appendChild(Object.assign(document.createElement('div'), { id: 'side' }));
side.style.cssText = 'width: 420px; height: 100vh';
document.body.style.margin = '0';
const game = makeGame();
const heard = [];
for (const type of ['keydown', 'keyup']) {
  addEventListener(type, (event) => {
    heard.push(`${type} ${event.code}`);
    if (event.code === 'KeyW') game.flags.moving = type === 'keydown';
    game.run(1);
  });
}

const mount = (target = game.runner, options = { loop: game.loop }) => {
  window.panel = mountPanel(side, target, options);
};

Object.assign(window, {
  ...framechart,
  animate,
  charts,
  createMachine,
  game,
  heard,
  makeGame,
  mount,
  mountPanel,
  shipped,
  side,
  toSvg,
});
