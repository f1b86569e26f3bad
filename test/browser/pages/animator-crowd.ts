// Draws a crowd and Animators with the same calls, on the renderer that ?renderer= names, and compares the pictures.
import { Animator, AnimatorCrowd as WebGLCrowd } from 'framechart/three';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { createKnight, knightClips } from '../../../src/demo/knight/index.js';

const SIZE = 192;
const kind = new URLSearchParams(location.search).get('renderer') ?? 'webgl';
const nodes = kind === 'webgl' ? undefined : await import('three/webgpu');
const AnimatorCrowd = nodes ? (await import('framechart/webgpu')).AnimatorCrowd : WebGLCrowd;
let renderer = nodes
  ? await new nodes.WebGPURenderer({ forceWebGL: kind === 'nodes' }).init()
  : new THREE.WebGLRenderer();
renderer.setSize(SIZE, SIZE);
renderer.shadowMap.enabled = true;
const target = new (nodes?.RenderTarget ?? THREE.WebGLRenderTarget)(SIZE, SIZE, { colorSpace: THREE.SRGBColorSpace });

const scene = new THREE.Scene();
scene.background = new THREE.Color(0x203040);
const sun = new THREE.DirectionalLight(0xffffff, 2.5);
sun.position.set(3, 6, 4);
sun.shadow.mapSize.setScalar(256);
sun.shadow.normalBias = 0.05;
const ground = new THREE.Mesh(new THREE.PlaneGeometry(30, 30).rotateX(-Math.PI / 2), new THREE.MeshLambertMaterial());
ground.receiveShadow = true;
ground.visible = false;
scene.add(new THREE.HemisphereLight(0xffffff, 0x444444, 1.2), sun, ground);
const camera = new THREE.PerspectiveCamera(40, 1, 0.1, 200);
camera.position.set(2, 2.2, 4.2);
camera.lookAt(0, 1, 0);

/** The scene's pixels with these objects in it. A copy is left on the page, for screenshots. */
async function picture(...objects) {
  if (objects.length > 0) scene.add(...objects);
  // WebGPURenderer draws a shadow map once an animation frame.
  if (nodes) await new Promise(requestAnimationFrame);
  renderer.info.reset();
  renderer.setRenderTarget(target);
  renderer.render(scene, camera);
  renderer.setRenderTarget(null);
  const { calls, drawCalls = calls, triangles } = renderer.info.render;
  if (objects.length > 0) scene.remove(...objects);
  let pixels = new Uint8Array(SIZE * SIZE * 4);
  if (nodes) pixels = await renderer.readRenderTargetPixelsAsync(target, 0, 0, SIZE, SIZE);
  else renderer.readRenderTargetPixels(target, 0, 0, SIZE, SIZE, pixels);
  const canvas = Object.assign(document.createElement('canvas'), { width: SIZE, height: SIZE });
  canvas.getContext('2d').putImageData(new ImageData(new Uint8ClampedArray(pixels), SIZE), 0, 0);
  if (kind !== 'webgpu') canvas.style.scale = '1 -1';
  if (objects.length > 0) document.body.append(canvas);
  return { pixels, draws: drawCalls, triangles };
}

const differsAt = (a, b, at) => [0, 1, 2].some((i) => Math.abs(a.pixels[at + i] - b.pixels[at + i]) > 8);

/** How many pixels either picture has drawn over the empty scene, and the share of those in which they differ. */
async function compare(a, b) {
  const empty = await picture();
  let covered = 0;
  let different = 0;
  for (let at = 0; at < a.pixels.length; at += 4) {
    if (differsAt(a, empty, at) || differsAt(b, empty, at)) covered++;
    if (differsAt(a, b, at)) different++;
  }
  return { covered, share: different / covered };
}

/** A crowd, and for each of its members a clone with an Animator. */
function twins({ model, clips }, controller, options = {}) {
  const crowd = new AnimatorCrowd(model, clips, controller, { capacity: 1000, ...options });
  const pairs = [];
  return {
    crowd,
    /** Gives the member, and a function that makes a call on both it and its Animator. */
    add() {
      const copy = clone(model);
      const pair = {
        member: crowd.add(),
        copy,
        animator: new Animator(copy, clips, controller, { rootMotion: options.rootMotion }),
      };
      pairs.push(pair);
      return { ...pair, both: (call) => [pair.member, pair.animator].map(call) };
    },
    run(frames) {
      for (let i = 0; i < frames; i++) {
        crowd.update(1 / 70, camera);
        for (const { animator } of pairs) animator.update(1 / 70);
      }
    },
    async compare() {
      for (const { member, copy } of pairs)
        for (const part of ['position', 'quaternion', 'scale']) copy[part].copy(member[part]);
      return compare(await picture(crowd.object), await picture(...pairs.map(({ copy }) => copy)));
    },
  };
}

/** The demo's knight, with a lopsided prop in his hand. */
function ownKnight() {
  const model = createKnight();
  const prop = new THREE.Mesh(new THREE.ConeGeometry(0.15, 0.5), new THREE.MeshStandardMaterial({ color: 0xff8800 }));
  prop.name = 'torch';
  prop.scale.set(-1, 2, 0.7);
  prop.position.y = 0.6;
  model.bones.head.add(prop);
  return { model, clips: knightClips };
}

async function load(url) {
  const { scene: model, animations: clips } = await new GLTFLoader().loadAsync(url);
  return { model, clips };
}

/** Ends the WebGPU device, and goes on with a new renderer. */
async function renew() {
  renderer.backend.device.destroy();
  renderer = await new nodes.WebGPURenderer().init();
}

window.rig = {
  renew,
  THREE,
  nodes,
  AnimatorCrowd,
  WebGLCrowd,
  renderer,
  scene,
  sun,
  ground,
  camera,
  picture,
  compare,
  twins,
  ownKnight,
  load,
};
