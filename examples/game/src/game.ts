// The game: a hero in a level, with controls and a camera.
import rapier from '@dimforge/rapier3d-compat';
import { FrameLoop } from 'framechart';
import { Character, type CharacterClips, type CharacterStates, FollowCamera, Input } from 'framechart/character';
import { type AnimationClip, Box3, type Camera, type Object3D, type Scene, Vector3 } from 'three';
import { createLevel, FALL_LIMIT, START } from './level.js';

await rapier.init();

/** In metres, and metres a second. */
const HEIGHT = 1.8;
const JUMP_HEIGHT = 1.2;
const WALK_SPEED = 1.5;
const RUN_SPEED = 4.5;

const BUTTONS = {
  walk: { keys: ['ShiftLeft', 'ShiftRight'] },
  attack: { keys: ['KeyJ'], gamepad: [2] },
  roll: { keys: ['KeyK'], gamepad: [1] },
};

interface Hero {
  model: Object3D;
  clips: readonly AnimationClip[];
  /** The clip of each move that it has. */
  moves: { attack?: string; roll?: string };
  /** Says which clip is the idle, the walk and so on, where their names do not. */
  clipNames?: CharacterClips;
}

interface View {
  scene: Scene;
  camera: Camera;
  canvas: HTMLElement;
  draw(): void;
}

/** Starts to play, and goes on until `stop`. */
export function startGame({ model, clips, moves, clipNames }: Hero, { scene, camera, canvas, draw }: View) {
  const world = new rapier.World({ x: 0, y: -20, z: 0 });
  const level = createLevel(world);
  scene.add(level.group, model);

  // The level is made for a person's size. A long, low animal is sized by its length.
  model.updateMatrixWorld(true);
  const size = new Box3().setFromObject(model, true).getSize(new Vector3());
  model.scale.multiplyScalar(HEIGHT / (Math.max(size.y, size.z / 1.5) || HEIGHT));
  model.position.copy(START);
  model.traverse((part) => Object.assign(part, { castShadow: true, frustumCulled: false }));

  // A move is one more state of the chart. It plays its clip once, and may turn but goes only where the clip takes it.
  const states: CharacterStates = {};
  const actions = (['attack', 'roll'] as const).filter((name) => moves[name]);
  for (const name of actions) {
    states[name] = {
      meta: { onStay: 'turn', play: { state: moves[name], loop: false, rootMotion: true, fade: 0.1, inertial: true } },
      on: { 'clip.end': 'ground' },
    };
  }
  const hero = new Character(model, clips, { rapier, world, states, clips: clipNames, jumpHeight: JUMP_HEIGHT });

  const requests = ['jump', ...actions] as const;
  const input = new Input({ element: canvas, buttons: BUTTONS });
  canvas.after(input.touchControls(requests));
  const follow = new FollowCamera(camera, hero, { rapier, world, input, distance: 6.5 });

  function step(deltaTime: number): void {
    input.update(deltaTime);
    const { x, z } = input.getMove(camera);
    const speed = input.getButton('walk') ? WALK_SPEED : RUN_SPEED;
    hero.move(x * speed, z * speed);
    // A press that comes a little early waits until the chart can grant it.
    for (const name of requests) if (input.getButtonDown(name)) hero.bufferRequest(name, 0.2);
    level.update(deltaTime);
    hero.FSMRun(deltaTime);
    world.timestep = deltaTime;
    world.step();
    if (model.position.y < FALL_LIMIT) hero.teleport(START);
  }

  const loop = new FrameLoop({
    // One step for each picture is smooth on any screen. A slow frame is cut into several.
    update(deltaTime) {
      const count = Math.ceil(deltaTime * 50);
      for (let i = 0; i < count; i++) step(deltaTime / count);
    },
    render(_, realDeltaTime) {
      level.show();
      follow.update(realDeltaTime);
      draw();
    },
  });
  loop.start();

  function stop(): void {
    loop.stop();
    for (const part of [input, follow, hero]) part.dispose();
    world.free();
  }

  const keys = [
    ['WASD', 'run'],
    ['Shift', 'walk'],
    ['Space', 'jump'],
    ...actions.map((name) => [BUTTONS[name].keys[0].slice(3), name]),
    ['Drag', 'look'],
  ];
  return { hero, world, loop, keys, stop };
}
