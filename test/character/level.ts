// Levels on real Rapier, and a character to put in them.
import { readFileSync } from 'node:fs';
import rapier21 from '@dimforge/rapier3d-compat';
import { Character } from 'framechart/character';
import { loadCharacter } from 'framechart/load';
import rapier19 from 'rapier019';
import { AnimationClip, BoxGeometry, Euler, Object3D, Quaternion, Vector3, VectorKeyframeTrack } from 'three';
import { createKnight, knightClips } from '../../src/demo/knight/index.js';
import { modelsFolder } from '../support/models.js';

await rapier21.init();
await rapier19.init();

export const RAPIERS = [
  ['0.21', rapier21],
  ['0.19', rapier19],
];
export const degrees = (angle) => (angle * Math.PI) / 180;
export const turned = (x, y = 0, z = 0) => new Quaternion().setFromEuler(new Euler(x, y, z, 'YXZ'));

/** A model with no meshes and one node that its clips move, so that tests of the body spend no time on a pose. */
export function puppet() {
  const model = new Object3D().add(Object.assign(new Object3D(), { name: 'root' }));
  const roll = new AnimationClip('Roll', 1, [new VectorKeyframeTrack('root.position', [0, 1], [0, 0, 0, 0, 0, 3])]);
  return { model, clips: [...['Idle', 'Walk', 'Land'].map((name) => new AnimationClip(name, 0.5, [])), roll] };
}

export const knight = () => ({ model: createKnight(), clips: knightClips });

const MIXAMO = ['Idle', 'Walk', 'Run', 'Jump'].map((name) => `rigs/mixamo-clips/Sword And Shield ${name}.fbx`);
const REAL = { male: ['rigs/Male.glb', 'wild/Library.glb'], mixamo: ['rigs/Mixamo.fbx', ...MIXAMO] };
const loaded = new Map();

/** A fresh copy of `male`, of `mixamo`, or of one file with its own clips. */
export async function real(name) {
  const fileOf = (path) => new File([readFileSync(modelsFolder + path)], path.split('/').at(-1));
  const [main, ...others] = REAL[name] ?? [name];
  if (!loaded.has(name)) loaded.set(name, loadCharacter(fileOf(main), others.map(fileOf)));
  const { clone, clips } = await loaded.get(name);
  return { model: clone(), clips };
}

export const rolling = (clip = 'Roll') => ({
  roll: { meta: { play: { state: clip, loop: false, rootMotion: true } }, on: { 'clip.end': 'ground' } },
});

/** A world. Its solids are boxes or, with `mesh`, the triangles of one trimesh, which `spawn` makes. */
export class Level {
  heroes = [];
  vertices = [];
  indices = [];

  constructor(rapier = rapier21, { rate = 60, floor = 50, mesh = false, gravity = -9.81 } = {}) {
    Object.assign(this, { rapier, mesh, step: 1 / rate, world: new rapier.World({ x: 0, y: gravity, z: 0 }) });
    this.world.timestep = this.step;
    if (floor) this.floor = this.box([-floor, -1, -floor], [floor, 0, floor]);
  }

  solid(size, center, rotation = new Quaternion()) {
    if (!this.mesh) {
      const shape = this.rapier.ColliderDesc.cuboid(size.x / 2, size.y / 2, size.z / 2);
      return this.world.createCollider(shape.setTranslation(...center).setRotation(rotation));
    }
    const { index, attributes } = new BoxGeometry(...size).applyQuaternion(rotation).translate(...center);
    this.indices.push(...Array.from(index.array, (i) => i + this.vertices.length / 3));
    this.vertices.push(...attributes.position.array);
  }

  /** From one corner to the other. */
  box(from, to) {
    const [min, max] = [new Vector3(...from), new Vector3(...to)];
    return this.solid(max.clone().sub(min), max.add(min).divideScalar(2));
  }

  /** Rises along +Z from the floor at `z`, to a landing. It gives the landing's height and where that begins. */
  slope(z, angle, length = 8) {
    const rotation = turned(-angle);
    this.solid(
      new Vector3(20, 1, length),
      new Vector3(0, -0.5, length / 2).applyQuaternion(rotation).add(new Vector3(0, 0, z)),
      rotation,
    );
    const [top, end] = [length * Math.sin(angle), z + length * Math.cos(angle)];
    this.box([-10, top - 0.2, end], [10, top, end + 20]);
    return { top, end };
  }

  /** The same, in steps. */
  stairs(z, count = 10, rise = 0.18, tread = 0.3) {
    for (let i = 0; i < count; i++)
      this.box([-10, i * rise, z + i * tread], [10, (i + 1) * rise, z + count * tread + 20]);
    return { top: count * rise, end: z + (count - 1) * tread };
  }

  /** Terrain of a function from x and z to y. */
  terrain(heightAt, size = 40, cells = 80) {
    const along = (i) => (i / cells - 0.5) * size;
    const heights = Float32Array.from({ length: (cells + 1) ** 2 }, (_, i) =>
      heightAt(along(Math.floor(i / (cells + 1))), along(i % (cells + 1))),
    );
    return this.world.createCollider(
      this.rapier.ColliderDesc.heightfield(cells, cells, heights, { x: size, y: 1, z: size }),
    );
  }

  /** A box on a body of a `kind` such as `dynamic`. */
  body(kind, size, center, mass = 10) {
    const body = this.world.createRigidBody(this.rapier.RigidBodyDesc[kind]().setTranslation(...center));
    this.world.createCollider(this.rapier.ColliderDesc.cuboid(...size.map((side) => side / 2)).setMass(mass), body);
    return body;
  }

  spawn(at = [0, 0, 0], options = {}, { model, clips } = puppet()) {
    const { rapier, world } = this;
    if (this.indices.length > 0) {
      world.createCollider(
        rapier.ColliderDesc.trimesh(new Float32Array(this.vertices.splice(0)), new Uint32Array(this.indices.splice(0))),
      );
    }
    model.position.set(...at);
    const hero = new Character(model, clips, { rapier, world, ...options });
    this.heroes.push(hero);
    return hero;
  }

  /** Plays for some seconds, and gives the first character's frames. `before` and `after` are called around each. */
  run(seconds, before = undefined, after = undefined) {
    const [hero] = this.heroes;
    return Array.from({ length: Math.round(seconds / this.step) }, (_, frame) => {
      before?.(frame);
      for (const each of this.heroes) each.FSMRun(this.step);
      this.world.step();
      after?.(frame);
      const { x, y, z } = hero.model.getWorldPosition(new Vector3());
      return { x, y, z, state: hero.curState, grounded: hero.grounded, speed: hero.velocity.length() };
    });
  }
}

/** The states of some frames, without repeats. */
export const statesOf = (frames) => frames.map(({ state }) => state).filter((state, i, all) => state !== all[i - 1]);
export const changes = (values) => values.slice(1).map((value, i) => value - values[i]);
export const largest = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
export const highest = (frames) => frames.reduce((most, { y }) => Math.max(most, y), -Infinity);
