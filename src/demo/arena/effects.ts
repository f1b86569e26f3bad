import { Color, Group, InstancedMesh, MeshBasicMaterial, Object3D, OctahedronGeometry, Vector3 } from 'three';
import { type Decal, decal, ringShape } from './decal.js';
import { STEP } from './sim/controls.js';
import type { Cue, Fighter } from './sim/fighter.js';

const SPARKS = 160;
const SPARK_LIFE = 0.5;
const WAVES = 8;
const WAVE_LIFE = 0.3;
const RING = ringShape(0.8);
const CRESCENT = ringShape(0.72, 0.25);

interface Look {
  readonly colour: number;
  readonly sparks?: number;
  /** A crescent at the blade's height, or a ring along the ground. */
  readonly wave?: 'crescent' | 'ring';
}

const LOOKS: Record<Cue, Look | undefined> = {
  slash: { colour: 0xffffff, wave: 'crescent' },
  finisher: { colour: 0xffd166, wave: 'crescent' },
  shockwave: { colour: 0x6fd3ff, wave: 'ring', sparks: 36 },
  slam: { colour: 0xc77dff, wave: 'ring', sparks: 20 },
  hit: { colour: 0xffb02e, sparks: 14 },
  block: { colour: 0xbfe3ff, sparks: 10 },
  parry: { colour: 0xfff4b8, wave: 'ring', sparks: 28 },
  heal: { colour: 0x5fd38d, wave: 'ring', sparks: 20 },
  spawn: { colour: 0xff6b6b, wave: 'ring', sparks: 16 },
  alert: undefined,
};

/** Sparks and shock waves. Each is drawn from its age in steps, so they pause and slow down with the fight. */
export class Effects {
  readonly group = new Group();
  private readonly mesh = new InstancedMesh(new OctahedronGeometry(0.06), new MeshBasicMaterial(), SPARKS);
  private sparks: { born: number; from: Vector3; velocity: Vector3; colour: Color }[] = [];
  private readonly waves: { born: number; radius: number; mesh: Decal }[];
  private readonly placer = new Object3D();

  constructor() {
    this.waves = Array.from({ length: WAVES }, () => ({ born: -Infinity, radius: 1, mesh: decal(RING, 0xffffff, 1) }));
    this.mesh.frustumCulled = false;
    this.mesh.setColorAt(0, new Color());
    this.group.add(this.mesh, ...this.waves.map(({ mesh }) => mesh));
  }

  add(cue: Cue, { x, y, z, faceX, faceZ }: Fighter, amount: number, born: number): void {
    const look = LOOKS[cue];
    if (!look) return;
    const from = new Vector3(x + faceX * 0.35, y + 1.1, z + faceZ * 0.35);
    const colour = new Color(look.colour);
    for (let left = look.sparks ?? 0; left > 0 && this.sparks.length < SPARKS; left--) {
      const velocity = new Vector3().randomDirection().multiplyScalar(2.5 + Math.random() * 4);
      this.sparks.push({ born, from, velocity: velocity.setY(Math.abs(velocity.y) + 1), colour });
    }
    if (!look.wave) return;
    const wave = this.waves.reduce((oldest, other) => (other.born < oldest.born ? other : oldest));
    wave.born = born;
    wave.radius = cue === 'heal' || amount === 0 ? 1.6 : amount;
    wave.mesh.geometry = look.wave === 'ring' ? RING : CRESCENT;
    wave.mesh.material.color.copy(colour);
    wave.mesh.position.set(x, look.wave === 'ring' ? 0.12 : 1, z);
    wave.mesh.rotation.set(0, Math.atan2(faceX, faceZ), cue === 'finisher' ? 0.9 : 0);
  }

  clear(): void {
    this.sparks = [];
    for (const wave of this.waves) wave.born = -Infinity;
  }

  /** Draws them as they are at a step, which may be a fraction. */
  update(step: number): void {
    const { mesh, placer, sparks } = this;
    while (sparks.length > 0 && (step - sparks[0].born) * STEP > SPARK_LIFE) sparks.shift();
    mesh.count = sparks.length;
    for (const [index, { born, from, velocity, colour }] of sparks.entries()) {
      const age = Math.max(0, step - born) * STEP;
      placer.position.copy(from).addScaledVector(velocity, age).y -= 9 * age * age;
      placer.lookAt(from);
      placer.scale.set(1, 1, 3).multiplyScalar(1 - age / SPARK_LIFE);
      placer.updateMatrix();
      mesh.setMatrixAt(index, placer.matrix);
      mesh.setColorAt(index, colour);
    }
    mesh.instanceMatrix.needsUpdate = true;
    if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;

    for (const { born, radius, mesh: wave } of this.waves) {
      const left = 1 - (Math.max(0, step - born) * STEP) / WAVE_LIFE;
      wave.visible = left > 0;
      if (left <= 0) continue;
      wave.scale.setScalar(radius * (1 - 0.45 * left ** 3));
      wave.material.opacity = left * 0.85;
    }
  }
}
