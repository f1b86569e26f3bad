// The page of animator-crowd.ts. Every character is in view and in a two-clip blend, and 1% start an attack each frame.
import { InstancedMesh2 } from '@three.ez/instanced-mesh';
import { Crowd } from 'framechart';
import { AnimatorCrowd, type Controller } from 'framechart/three';
import {
  type AnimationAction,
  type AnimationClip,
  AnimationMixer,
  DirectionalLight,
  MathUtils,
  type Object3D,
  PerspectiveCamera,
  Scene,
  type SkinnedMesh,
  type Vector3,
  WebGLRenderer,
} from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { createMachine } from 'xstate';
import { createKnight, knightClips } from '../src/demo/knight/index.js';

/**
 * `quiet` is a crowd with no attacks. In a `steered` one, every member is also moved and given a new speed on every frame.
 * In a `charted` one, each member is run by a chart in a `Crowd`, whose time counts too.
 */
export type Way = 'clones' | 'instanced' | 'crowd' | 'quiet' | 'steered' | 'charted';

interface Cast {
  readonly model: Object3D;
  /** Idle, run and attack. */
  readonly clips: AnimationClip[];
  readonly count: number;
}

const STEP = 1 / 60;
const FADE = 0.1;
/** Each character attacks once in this many frames. */
const TURNS = 100;

const CHART = createMachine({
  initial: 'move',
  states: {
    move: { meta: { play: { state: 'Move', fade: FADE } }, on: { 'next.attack': 'attack' } },
    attack: { meta: { play: { state: 'Attack', fade: FADE } }, on: { 'clip.end': 'move' } },
  },
});

for (const name of ['clear', 'drawArrays', 'drawElements', 'drawArraysInstanced', 'drawElementsInstanced'] as const) {
  WebGL2RenderingContext.prototype[name] = (): void => {};
}
const renderer = new WebGLRenderer();
const scene = new Scene().add(new DirectionalLight());
const camera = new PerspectiveCamera(60, 1, 1, 5000);
let frame = 0;
let animate: () => void;

const speedOf = (index: number): number => 0.2 + 0.6 * ((index * 0.618) % 1);

function place(position: Vector3, index: number, count: number): void {
  const side = Math.ceil(Math.sqrt(count));
  position.set(2 * (index % side) - side, 0, 2 * Math.floor(index / side) - side);
}

/** Gives a mixer's actions the times and weights that the crowd's controller gives a member. */
function weigh([idle, run, attack]: AnimationAction[], index: number): void {
  const since = ((frame + TURNS - (index % TURNS)) % TURNS) * STEP;
  const { duration } = attack.getClip();
  const share = MathUtils.clamp(Math.min(since, duration + FADE - since) / FADE, 0, 1);
  idle.time = (frame * STEP + index) % idle.getClip().duration;
  run.time = (frame * STEP + index) % run.getClip().duration;
  attack.time = Math.min(since, duration - 1e-6);
  idle.weight = (1 - share) * (1 - speedOf(index));
  run.weight = (1 - share) * speedOf(index);
  attack.weight = share;
}

function clones({ model, clips, count }: Cast): () => void {
  const all = Array.from({ length: count }, (_, index) => {
    const copy = clone(model);
    const mixer = new AnimationMixer(copy);
    place(copy.position, index, count);
    scene.add(copy);
    return { mixer, actions: clips.map((clip) => mixer.clipAction(clip).play()) };
  });
  return () => {
    for (const [index, { mixer, actions }] of all.entries()) {
      weigh(actions, index);
      mixer.update(0);
    }
  };
}

/** A mixer poses one skeleton for each instance in turn. It takes one mesh, so the body is merged and props are left out. */
function instanced({ model, clips, count }: Cast): () => void {
  const parts = model.getObjectsByProperty('isSkinnedMesh', true) as SkinnedMesh[];
  const mesh = new InstancedMesh2(mergeGeometries(parts.map(({ geometry }) => geometry)), parts[0].material, {
    capacity: count,
    renderer,
  });
  const mixer = new AnimationMixer(model);
  const actions = clips.map((clip) => mixer.clipAction(clip).play());
  model.updateMatrixWorld();
  mesh.initSkeleton(parts[0].skeleton);
  mesh.addInstances(count, ({ position }, index) => place(position, index, count));
  scene.add(mesh);
  return () => {
    for (let index = 0; index < count; index++) {
      weigh(actions, index);
      mixer.update(0);
      mesh.setBonesAt(index);
    }
  };
}

function crowd({ model, clips, count }: Cast, way: Way): () => void {
  const [idle, run, attack] = clips.map(({ name }) => name);
  const controller: Controller = {
    version: 1,
    parameters: { speed: { type: 'float' }, attack: { type: 'trigger' } },
    layers: [
      {
        name: 'Base',
        states: [
          {
            name: 'Move',
            blend: { type: '1d', parameter: 'speed', children: [idle, run].map((clip, at) => ({ clip, at })) },
            transitions: [{ to: 'Attack', when: [['attack']], duration: FADE }],
          },
          {
            name: 'Attack',
            clip: attack,
            loop: false,
            transitions: way === 'charted' ? [] : [{ to: 'Move', exitTime: 1, duration: FADE }],
          },
        ],
      },
    ],
  };
  const army = new AnimatorCrowd(model, clips, controller, { capacity: count });
  const soldiers = Array.from({ length: count }, (_, index) => {
    const soldier = army.add();
    place(soldier.position, index, count);
    soldier.quaternion.setFromAxisAngle(model.up, index);
    soldier.setFloat('speed', speedOf(index));
    return soldier;
  });
  scene.add(army.object);
  if (way === 'charted') {
    const charts = new Crowd(CHART);
    const minds = soldiers.map((animator) => charts.add(undefined, undefined, { animator }));
    return () => {
      for (let i = frame % TURNS; i < count; i += TURNS) minds[i].nextState = 'attack';
      charts.FSMRun(STEP);
      army.update(STEP, camera);
    };
  }
  return () => {
    if (way !== 'quiet') for (let i = frame % TURNS; i < count; i += TURNS) soldiers[i].setTrigger('attack');
    for (let i = 0; way === 'steered' && i < count; i++) {
      soldiers[i].position.x += frame % 2 ? 0.01 : -0.01;
      soldiers[i].setFloat('speed', speedOf(i + frame));
    }
    army.update(STEP, camera);
  };
}

/** Builds the scene. `file` is a glTF in base 64. */
export async function prepare(options: { way: Way; count: number; file?: string; clips: string[] }): Promise<void> {
  const { way, count, file } = options;
  const gltf = file && (await new GLTFLoader().loadAsync(`data:model/gltf-binary;base64,${file}`));
  const all = gltf ? gltf.animations : knightClips;
  const clips = ['Idle', 'Run', 'Attack1'].map((usual, i) => {
    const clip = all.find(({ name }) => name === (options.clips[i] ?? usual));
    if (!clip)
      throw new Error(`Name three clips, an idle, a run and an attack, of: ${all.map(({ name }) => name).join(', ')}`);
    return clip;
  });
  const cast = { model: gltf ? gltf.scene : createKnight(), clips, count };
  camera.position.set(0, 3 * Math.sqrt(count) + 10, 1);
  camera.lookAt(0, 0, 0);
  renderer.setSize(64, 64);
  animate = way === 'clones' ? clones(cast) : way === 'instanced' ? instanced(cast) : crowd(cast, way);
}

/** Runs some frames, waits until their uploads have been taken, and gives the draws in the last. */
export function run(frames: number): number {
  const gl = renderer.getContext();
  for (let i = 0; i < frames; i++, frame++) {
    animate();
    renderer.render(scene, camera);
    gl.flush();
  }
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  return renderer.info.render.calls;
}
