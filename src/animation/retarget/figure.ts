import { type Bone, type Object3D, Quaternion, Vector3 } from 'three';
import { HUMANOID_BONES, type HumanoidBone } from '../../controller/humanoid-bones.js';
import { bindPose } from '../../three/humanoid/bind-pose.js';
import type { Body, RequiredBone } from '../../three/humanoid/body.js';
import type { Joint } from '../../three/humanoid/joints.js';
import { restOf } from '../../three/rest-pose.js';
import { aimsIn } from '../../three/retarget/aim.js';
import { Link, linksBetween } from './link.js';

/** Both sides, each with the sign of its X on the stage. */
export const SIDES = [
  ['left', 1],
  ['right', -1],
] as const;

/** A humanoid's skeleton as links. It starts in the pose that its skin was bound in, or else at rest. */
export class Figure {
  /** Its turn takes the model's space to the stage. */
  readonly stage = new Link();
  /** Parents first. */
  readonly links: Link[] = [];
  readonly nodes = new Map<Link, Object3D>();
  readonly bones: { [bone in RequiredBone]: Link } & { [bone in HumanoidBone]?: Link };
  /** Whether the model rests in another pose than its skin was bound in. */
  isPosed = false;
  /** The turn of the hips in the skin's own space, if there is a skin to trust. */
  readonly hipsInSkin?: Quaternion;
  /** What a track sets in its model. */
  readonly aimOf: ReturnType<typeof aimsIn>;
  readonly #children = new Map<Link, Link[]>();

  constructor({ joints, body }: { joints: Joint[]; body: Body }) {
    this.aimOf = aimsIn(joints[0].node);
    const bound = bindPose(joints[0].node);
    const links = new Map<Joint | undefined, Link>();
    for (const joint of joints) {
      const link = new Link(links.get(joint.parent) ?? this.stage);
      links.set(joint, link);
      this.links.push(link);
      this.nodes.set(link, joint.node);
      this.#children.set(link, []).get(link.parent)?.push(link);
    }
    const entries = HUMANOID_BONES.flatMap((bone) => (body[bone] ? [[bone, links.get(body[bone])]] : []));
    this.bones = Object.fromEntries(entries);
    this.rest();
    for (const [link, node] of this.nodes) {
      const local = bound.get(node)?.local;
      if (!local) continue;
      const [position, quaternion] = [new Vector3(), new Quaternion()];
      const signs = new Vector3(...link.scale.toArray().map((value) => Math.sign(value) || 1));
      local.clone().scale(signs).decompose(position, quaternion, new Vector3());
      const isTurned = quaternion.normalize().angleTo(link.quaternion) > 0.01;
      if (isTurned) link.quaternion.copy(quaternion);
      // A bone that is only longer or shorter than it was bound is the character's own build.
      const isAskew = position.angleTo(link.position) > 0.02;
      const isMoved = isAskew && position.distanceTo(link.position) > 0.02 * position.length() + 1e-4;
      if (isMoved) link.position.copy(position);
      this.isPosed ||= isTurned || isMoved;
    }
    const { skin, local } = bound.get(body.hips.node) ?? {};
    // The hips are the exception, as they may have sunk straight down.
    if (this.isPosed && local) this.bones.hips.position.setFromMatrixPosition(local);
    if (skin && skin.determinant() > 0) {
      this.hipsInSkin = new Quaternion();
      skin.decompose(new Vector3(), this.hipsInSkin, new Vector3());
      this.hipsInSkin.normalize();
    }
    this.place();
  }

  /** Gives every link its node's rest transform. The model's own, which the game sets, counts only if it is a bone. */
  rest(): void {
    for (const [link, node] of this.nodes) {
      const isOwn = link.parent !== this.stage || (node as Bone).isBone;
      const { position, quaternion, scale } = isOwn ? restOf(node) : this.stage;
      link.position.copy(position);
      link.quaternion.copy(quaternion).normalize();
      link.scale.copy(scale);
    }
  }

  /** Returns a function that brings back the present pose. */
  remember(): () => void {
    const saved = this.links.map(
      (link) => [link.position.clone(), link.quaternion.clone(), link.scale.clone()] as const,
    );
    return () => {
      for (const [index, [position, quaternion, scale]] of saved.entries()) {
        this.links[index].position.copy(position);
        this.links[index].quaternion.copy(quaternion);
        this.links[index].scale.copy(scale);
      }
      this.place();
    };
  }

  /** Works out where every link is. */
  place(): void {
    for (const link of this.links) link.place();
  }

  /** Everything that hangs from a link, nearest first. */
  below(link: Link): Link[] {
    const all = [...(this.#children.get(link) ?? [])];
    for (const each of all) all.push(...(this.#children.get(each) ?? []));
    return all;
  }

  /** The back's links from the spine up, and the neck's, whether or not they have humanoid names. */
  column(): { back: Link[]; neck: Link[] } {
    const { spine, chest, upperChest, neck, head } = this.bones;
    if (!head.isUnder(spine)) {
      return { back: [spine, chest, upperChest].filter((link) => !!link), neck: neck ? [neck] : [] };
    }
    const all = [spine, ...linksBetween(spine, head)];
    const split = neck && all.indexOf(neck) > 0 ? all.indexOf(neck) : all.length;
    return { back: all.slice(0, split), neck: all.slice(split) };
  }

  /** Exchanges left and right, for a model whose names are those of its mirror image. */
  swapSides(): void {
    const bones: Record<string, Link | undefined> = this.bones;
    for (const left of HUMANOID_BONES.filter((bone) => bone.startsWith('left'))) {
      const right = left.replace('left', 'right');
      [bones[left], bones[right]] = [bones[right], bones[left]];
    }
  }
}
