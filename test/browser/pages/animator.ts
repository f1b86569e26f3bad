import { Animator } from 'framechart/three';
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const [WIDTH, HEIGHT, COLUMNS] = [220, 260, 5];
const { scene: model, animations } = await new GLTFLoader().loadAsync('/character.glb');
for (const name of ['1H_Sword_Offhand', '2H_Sword', 'Badge_Shield', 'Rectangle_Shield', 'Spike_Shield']) {
  model.getObjectByName(name).visible = false;
}

const animator = new Animator(model, animations, {
  version: 1,
  parameters: {
    speed: { type: 'float' },
    attack: { type: 'trigger' },
    block: { type: 'bool' },
    dead: { type: 'bool' },
  },
  layers: [
    {
      name: 'Base',
      anyState: [{ to: 'Die', when: [['dead']], duration: 0.3 }],
      states: [
        {
          name: 'Move',
          blend: {
            type: '1d',
            parameter: 'speed',
            children: [
              { clip: 'Idle', at: 0 },
              { clip: 'Walking_A', at: 1 },
              { clip: 'Running_A', at: 4 },
            ],
          },
          transitions: [{ to: 'Attack', when: [['attack']], duration: 0.2 }],
        },
        {
          name: 'Attack',
          clip: '1H_Melee_Attack_Chop',
          loop: false,
          transitions: [{ to: 'Move', exitTime: 1, duration: 0.2 }],
        },
        { name: 'Die', clip: 'Death_A', loop: false },
        { name: 'Sit', clip: 'Sit_Floor_Pose' },
      ],
    },
    {
      name: 'Upper',
      mask: ['chest'],
      states: [
        { name: 'Free', transitions: [{ to: 'Block', when: [['block']], duration: 0.1 }] },
        {
          name: 'Block',
          clip: 'Blocking',
          transitions: [{ to: 'Free', when: [['block', '==', false]], duration: 0.1 }],
        },
      ],
    },
  ],
});

const renderer = new THREE.WebGLRenderer({ preserveDrawingBuffer: true });
renderer.setSize(WIDTH * COLUMNS, HEIGHT * 2);
renderer.setScissorTest(true);
document.body.append(renderer.domElement);
const scene = new THREE.Scene().add(model, new THREE.HemisphereLight('white', 'gray', 3), new THREE.GridHelper(4, 4));
scene.background = new THREE.Color('#456');
const camera = new THREE.PerspectiveCamera(40, WIDTH / HEIGHT);
camera.position.set(3.6, 2.4, 3.8);
camera.lookAt(0, 1, -0.2);
let shots = 0;

/** Plays on, draws the next cell of a contact sheet, and says where some bones are. */
function shoot(frames) {
  for (let i = 0; i < frames; i++) animator.update(1 / 60);
  const cell = [(shots % COLUMNS) * WIDTH, shots++ < COLUMNS ? HEIGHT : 0, WIDTH, HEIGHT] as const;
  renderer.setViewport(...cell);
  renderer.setScissor(...cell);
  renderer.render(scene, camera);
  const place = (name) => ({ ...model.getObjectByName(name).getWorldPosition(new THREE.Vector3()) });
  return {
    state: animator.current().name,
    head: place('head'),
    sword: place('handr'),
    shield: place('handl'),
    foot: place('footl'),
  };
}

Object.assign(window, { animator, shoot });
