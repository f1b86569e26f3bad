import type { Playing } from 'framechart';
import { AnimatorCrowd, type AnimatorCrowdMember } from 'framechart/three';
import { type BufferGeometry, type Camera, Color, MeshLambertMaterial, type Raycaster, Vector3 } from 'three';
import type { AnyStateNode } from 'xstate';
import { soldierMachine } from '../../../machines/crowd.js';
import { createKnight, type Knight, knightClips } from '../knight/index.js';
import { Doing, type Recruit } from './recruit.js';
import { FAR, MIDDLE, NEAR } from './shapes.js';

/** The colour of a soldier in each state. */
export const COLOURS: Record<keyof typeof Doing, string> = {
  idle: '#9aa8c8',
  wander: '#4f97ff',
  watch: '#ffd21f',
  taunt: '#d24dff',
  flee: '#ff3524',
  rest: '#22e6b0',
};

const CHEST_HEIGHT = 0.9;
/** A click that misses everyone still counts for a soldier whose chest is within this many radians of it. */
const NEAR_MISS = 0.02;

const leavesOf = (node: AnyStateNode): AnyStateNode[] =>
  node.type === 'atomic' ? [node] : Object.values(node.states).flatMap(leavesOf);

/** By `Doing`: each state's colour, and what the chart says that it plays. */
const LOOKS = new Map(
  leavesOf(soldierMachine.root).map(({ key, meta }) => [
    Doing[key as keyof typeof Doing],
    { colour: new Color(COLOURS[key as keyof typeof Doing]), play: meta.play as Playing },
  ]),
);

function knightOf(geometry: BufferGeometry): Knight {
  const knight = createKnight();
  const material = new MeshLambertMaterial({ vertexColors: true, flatShading: true });
  Object.assign(knight.mesh, { geometry, material, castShadow: false });
  return knight;
}

/** A knight for each recruit, all in one AnimatorCrowd. */
export class Bodies {
  readonly crowd: AnimatorCrowd;
  readonly members: AnimatorCrowdMember[] = [];
  /** What each was doing when he was last shown. */
  private readonly shown: Uint8Array;

  /** Knights are drawn in full up to `detail` metres away, and simplified up to twice as far. */
  constructor(capacity: number, detail = 40) {
    const levels = [MIDDLE, FAR].map((shape, i) => ({ distance: detail * (i + 1), model: knightOf(shape) }));
    this.crowd = new AnimatorCrowd(knightOf(NEAR), knightClips, undefined, { capacity, levels });
    this.shown = new Uint8Array(capacity);
  }

  /** Gives a recruit a new body, which no chart has yet. */
  renew(index: number): AnimatorCrowdMember {
    if (this.members[index]) this.crowd.remove(this.members[index]);
    this.members[index] = this.crowd.add();
    this.shown[index] = 0;
    return this.members[index];
  }

  /** Removes all but the first `count`. */
  keep(count: number): void {
    for (const member of this.members.splice(count)) this.crowd.remove(member);
  }

  /** Puts each body where its recruit is. Unless their charts drive them, it also plays what each new state plays. */
  follow(recruits: readonly Recruit[], driven: boolean, deltaTime: number, camera?: Camera): void {
    const { members, shown } = this;
    for (let index = 0; index < members.length; index++) {
      const { x, z, facingX, facingZ, doing } = recruits[index];
      const member = members[index];
      const half = Math.atan2(facingX, facingZ) / 2;
      member.position.set(x, 0, z);
      member.quaternion.set(0, Math.sin(half), 0, Math.cos(half));
      const look = doing === shown[index] ? undefined : LOOKS.get(doing);
      if (!look) continue;
      shown[index] = doing;
      member.color.copy(look.colour);
      if (!driven) member.crossFade(look.play.state, look.play.fade ?? 0, { ...look.play, time: 0 });
    }
    this.crowd.update(deltaTime, camera);
  }

  /** The index of the soldier whom a ray meets first, or else passes close by. */
  pick(raycaster: Raycaster): number | undefined {
    const [hit] = this.crowd.raycast(raycaster);
    if (hit) return this.members.indexOf(hit.member);
    const { origin, direction } = raycaster.ray;
    const chest = new Vector3();
    const angles = this.members.map(({ position }) =>
      chest.copy(position).setY(CHEST_HEIGHT).sub(origin).angleTo(direction),
    );
    const least = angles.reduce((a, b) => Math.min(a, b), Infinity);
    return least <= NEAR_MISS ? angles.indexOf(least) : undefined;
  }
}
