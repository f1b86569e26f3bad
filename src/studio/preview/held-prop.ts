import { Animator } from 'framechart/three';
import { BoxGeometry, Group, Matrix4, Mesh, MeshLambertMaterial, Object3D, Vector3 } from 'three';

/** A stand-in for a game's prop, and the hand that holds it. */
export interface Prop {
  readonly shape: 'sword' | 'pistol';
  readonly hand: 'leftHand' | 'rightHand';
}

/** Each shape's boxes, as a size and a centre. A blade lies along +Y and a barrel along +Z, as `attach` expects. */
const SHAPES = {
  sword: [
    [0.035, 0.2, 0.035, 0, 0, 0],
    [0.04, 0.035, 0.22, 0, 0.11, 0],
    [0.016, 0.75, 0.065, 0, 0.5, 0],
  ],
  pistol: [
    [0.035, 0.14, 0.05, 0, 0, 0],
    [0.04, 0.05, 0.28, 0, 0.09, 0.1],
  ],
};
const STEEL = 0x8fa3bd;
const LIT = 0xffb020;

/** Where `attach` puts a prop: the bone, and the prop's matrix in it. */
function gripOf(model: Object3D, hand: string): { bone: Object3D; matrix: Matrix4 } {
  const animator = new Animator(model, [], { version: 1, layers: [] }, { onWarning: () => {} });
  const socket = animator.attach(hand, new Object3D());
  const bone = socket.parent as Object3D;
  socket.removeFromParent();
  animator.dispose();
  return { bone, matrix: socket.matrix };
}

/** Draws a prop in a hand. It is no child of the model, so that no export and no list of meshes has it. */
export class HeldProp {
  readonly object = new Group();
  readonly #box = new BoxGeometry();
  readonly #material = new MeshLambertMaterial();
  #held: { model: Object3D; prop: Prop; grip: ReturnType<typeof gripOf> } | undefined;

  /** Follows the hand of a humanoid. A prop that `isLit` is amber. */
  update(model: Object3D, prop: Prop | undefined, isLit: boolean): void {
    this.object.visible = !!prop;
    if (!prop) return;
    if (this.#held?.model !== model || this.#held.prop !== prop) {
      this.#held = { model, prop, grip: gripOf(model, prop.hand) };
      this.object.clear();
      for (const numbers of SHAPES[prop.shape]) {
        const mesh = Object.assign(new Mesh(this.#box, this.#material), { castShadow: true });
        mesh.scale.fromArray(numbers);
        mesh.position.fromArray(numbers, 3);
        this.object.add(mesh);
      }
    }
    const { bone, matrix } = this.#held.grip;
    const { position, quaternion } = this.object;
    bone.updateWorldMatrix(true, false);
    new Matrix4().multiplyMatrices(bone.matrixWorld, matrix).decompose(position, quaternion, new Vector3());
    this.#material.color.set(isLit ? LIT : STEEL);
  }

  dispose(): void {
    this.#box.dispose();
    this.#material.dispose();
  }
}
