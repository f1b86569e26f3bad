// Real bodies with an idle, a walk and a run, their own or retargeted, and the trees that play them.
import { loadCharacter } from 'framechart/load';
import { Animator, humanoid, plantFeet, retarget } from 'framechart/three';
import { modelsFolder } from '../../support/models.js';
import { courseFor, drive, watchFeet } from './judge.js';

export const BODIES = {
  Knight: 'Knight.glb',
  Barbarian: 'Barbarian.meshopt.glb',
  Mannequin: 'rigs/Mannequin.glb',
  Male: 'rigs/Male.glb',
  Mixamo: 'rigs/Mixamo.fbx',
  'Mixamo.glb': 'rigs/Mixamo.glb',
  Robot: 'wild/RobotExpressive.glb',
  Godette: 'wild/Godette.vrm',
  Woman: 'wild/Woman.gltf',
};

const swordAndShield = ['Idle', 'Walk', 'Run'].map((name) => `Sword And Shield ${name}`);

/** By body, the names of its clips, and the speeds of the walk and the run in metres a second. */
const GAITS = {
  Knight: { names: ['Idle', 'Walking_A', 'Running_A'], speeds: [0.75, 4.4] },
  Mannequin: { names: ['Idle_Loop', 'Walk_Loop', 'Jog_Fwd_Loop'], speeds: [1.1, 5.8] },
  Mixamo: {
    names: swordAndShield,
    speeds: [1.6, 4.5],
    files: swordAndShield.map((name) => `rigs/mixamo-clips/${name}.fbx`),
  },
  Robot: { names: ['Idle', 'Walking', 'Running'], speeds: [2, 4] },
  Woman: { names: ['Idle', 'Walking', 'Running'], speeds: [1.5, 4] },
};

const loaded = new Map();

export function load(body) {
  const files = GAITS[body]?.files?.map((file) => modelsFolder + file) ?? [];
  if (!loaded.has(body)) loaded.set(body, loadCharacter(modelsFolder + BODIES[body], files));
  return loaded.get(body);
}

const legOf = (model) => {
  const { leftUpperLeg, leftFoot } = humanoid(model);
  return leftUpperLeg
    .getWorldPosition(model.position.clone())
    .distanceTo(leftFoot.getWorldPosition(model.position.clone()));
};

/** A real body with the gaits of `owner`. */
export async function walker(body, owner = body) {
  const [target, source] = [await load(body), await load(owner)];
  const { names, speeds } = GAITS[owner];
  const own = names.map((name) => source.clips.find((clip) => clip.name === name));
  const clips = body === owner ? own : retarget(own, source.model, target.model);
  const scaled = speeds.map((speed) => (speed * legOf(target.model)) / legOf(source.model));
  return walkerOf(() => target.clone(), clips, scaled);
}

/** `start` gives a new model under a gait tree with planted feet, or under a plain tree. */
export function walkerOf(makeModel, clips, [walk, run]) {
  const start = (type, height = undefined) => {
    const model = makeModel();
    const bones = humanoid(model);
    const feet = watchFeet(bones);
    const children = clips.map(({ name }, i) => ({ clip: name, ...(type === '1d' && { at: [0, walk, run][i] }) }));
    const states = [{ name: 'Move', blend: { type, parameter: 'speed', children } }];
    const controller = { version: 1, parameters: { speed: { type: 'float' } }, layers: [{ name: 'Base', states }] };
    const animator = new Animator(model, clips, controller, { onWarning() {} });
    if (type === 'gait') animator.addConstraint(plantFeet(height));
    const frame = (speed) => {
      animator.setFloat('speed', speed);
      animator.update(1 / 60);
      feet.note();
    };
    return { model, bones, animator, feet, frame };
  };
  return { walk, run, start };
}

/** The judge's verdict on a whole course. */
export function verdictOn({ walk, run, start }, type) {
  const { model, feet, frame } = start(type);
  drive(model, courseFor(walk, run), frame);
  return feet.verdict();
}
