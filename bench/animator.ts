// 200 characters on Animators against the same 200 on bare AnimationMixers, with the same clips, times and weights.
// Run: npx tsx bench/animator.ts [model first-clip second-clip [clip-files...]]
import { loadCharacter } from 'framechart/load';
import { Animator, type Controller } from 'framechart/three';
import { type AnimationClip, AnimationMixer, type Object3D } from 'three';
import { createKnight, knightClips } from '../src/demo/knight/index.js';
import { bytesAFrame, millisecondsAFrame } from './frame-cost.js';
import { median } from './median.js';

const CHARACTERS = 200;
const ROUNDS = 41;
const STEP = 1 / 60;
const TARGET = 1.25;
const RESTORE_TARGET = 3;

interface Cast {
  make(): Object3D;
  clips: AnimationClip[];
}

interface Troupe {
  models: Object3D[];
  frame(): void;
}

async function loadCast([path, ...names]: string[]): Promise<Cast> {
  const pick = (all: readonly AnimationClip[], wanted: string[]): AnimationClip[] =>
    wanted.map((name) => {
      const clip = all.find((each) => each.name === name);
      if (!clip) throw new Error(`There is no clip "${name}". Name two of: ${all.map((each) => each.name).join(', ')}`);
      return clip;
    });
  if (!path) return { make: () => createKnight('hero'), clips: pick(knightClips, ['Idle', 'Run']) };
  const { clone, clips } = await loadCharacter(path, names.slice(2));
  return { make: clone, clips: pick(clips, [names[0] ?? 'Idle', names[1] ?? 'Run']) };
}

/** Like a game's, it has transitions to poll and parameters that are set on every frame. */
function controllerFor([idle, run]: AnimationClip[]): Controller {
  const children = [idle, run].map(({ name }, at) => ({ clip: name, at }));
  return {
    version: 1,
    parameters: { speed: { type: 'float' }, attack: { type: 'trigger', buffer: 0.15 }, dead: { type: 'bool' } },
    layers: [
      {
        name: 'Base',
        anyState: [{ to: 'Other', when: [['dead']] }],
        states: [
          {
            name: 'Move',
            blend: { type: '1d', parameter: 'speed', children },
            transitions: [
              { to: 'Other', when: [['attack']], exitTime: 0.5 },
              { to: 'Other', when: [['speed', '>', 2]] },
            ],
          },
          { name: 'Other', clip: idle.name },
        ],
      },
    ],
  };
}

function animators({ make, clips }: Cast, weight: number): Troupe {
  const models = Array.from({ length: CHARACTERS }, make);
  const controller = controllerFor(clips);
  const all = models.map((model) => new Animator(model, clips, controller));
  for (const [i, animator] of all.entries()) animator.play('Move', { time: i / CHARACTERS });
  const frame = (): void => {
    for (let i = 0; i < CHARACTERS; i++) {
      all[i].setFloat('speed', weight);
      all[i].update(STEP);
    }
  };
  return { models, frame };
}

function mixers({ make, clips }: Cast, weight: number): Troupe {
  const models = Array.from({ length: CHARACTERS }, make);
  const weights = [1 - weight, weight];
  const length = clips[0].duration * weights[0] + clips[1].duration * weights[1];
  const all = models.map((model, i) => {
    const mixer = new AnimationMixer(model);
    for (const [c, clip] of clips.entries()) {
      if (weights[c] === 0) continue;
      mixer.clipAction(clip).setDuration(length).setEffectiveWeight(weights[c]).play().time =
        (clip.duration * i) / CHARACTERS;
    }
    return mixer;
  });
  const frame = (): void => {
    for (let i = 0; i < CHARACTERS; i++) all[i].update(STEP);
  };
  return { models, frame };
}

const timeOf = ({ frame }: Troupe): number => millisecondsAFrame(frame);

/** The race counts only if both sides end in the same pose. */
function checkSamePose(ours: Troupe, theirs: Troupe): void {
  const numbers = (model: Object3D): number[] => {
    const all: number[] = [];
    model.updateMatrixWorld(true);
    model.traverse((node) => all.push(...node.matrixWorld.elements));
    return all;
  };
  for (const [i, model] of ours.models.entries()) {
    const expected = numbers(theirs.models[i]);
    if (!numbers(model).every((value, j) => Math.abs(value - expected[j]) < 1e-3)) {
      throw new Error(`Character ${i} is not in the pose that its mixer gives.`);
    }
  }
}

/** Microseconds for an update and for a restore, both in the middle of an interrupted fade. */
function updateAndRestore({ make, clips }: Cast): number[] {
  const animator = new Animator(make(), clips, controllerFor(clips));
  const saves = [0.2, 0.4].map((speed) => {
    animator.setFloat('speed', speed);
    for (const state of ['Other', 'Move']) {
      animator.crossFade(state, 1e6);
      animator.update(0.1);
    }
    return JSON.parse(JSON.stringify(animator.save()));
  });
  const works = [(): void => animator.update(STEP), (i: number): void => animator.restore(saves[i % 2])];
  const troupes = works.map(
    (work): Troupe => ({
      models: [],
      frame: () => {
        for (let i = 0; i < CHARACTERS; i++) work(i);
      },
    }),
  );
  const rounds = Array.from({ length: ROUNDS }, () => troupes.map(timeOf));
  return works.map((_, side) => (1000 * median(rounds.map((round) => round[side]))) / CHARACTERS);
}

const cast = await loadCast(process.argv.slice(2));
console.log(
  `${CHARACTERS} characters, ${cast.clips[1].tracks.length} tracks a clip. Processor time, the collector's threads included; medians of ${ROUNDS} alternating rounds\n`,
);
console.log(
  '| Playing | Animator, ms a frame | Mixer, ms a frame | Ratio | Animator, bytes a frame | Mixer, bytes a frame |',
);
console.log('|---|---|---|---|---|---|');
for (const [name, weight] of [
  ['One clip', 1],
  ['Two clips blended', 0.4],
] as const) {
  const sides = [animators(cast, weight), mixers(cast, weight)];
  for (let i = 0; i < 15; i++) sides.forEach(timeOf);
  const rounds = Array.from({ length: ROUNDS }, () => sides.map(timeOf));
  const medians = sides.map((_, side) => median(rounds.map((round) => round[side])));
  const times = medians.map((time) => time.toFixed(2));
  const ratio = median(rounds.map(([ours, theirs]) => ours / theirs));
  const bytes = sides.map(({ frame }) => bytesAFrame(frame));
  checkSamePose(sides[0], sides[1]);
  console.log(`| ${[name, ...times, ratio.toFixed(2), ...bytes].join(' | ')} |`);
  if (ratio > TARGET) {
    console.error(`${name}: the ratio is above the target of ${TARGET}.`);
    process.exitCode = 1;
  }
}

const [update, restore] = updateAndRestore(cast);
console.log(
  `\nIn an interrupted fade, an update takes ${update.toFixed(1)} µs and a restore ${restore.toFixed(1)} µs: ${(restore / update).toFixed(1)} updates.`,
);
if (restore / update >= RESTORE_TARGET) {
  console.error(`A restore should cost under ${RESTORE_TARGET} updates.`);
  process.exitCode = 1;
}
