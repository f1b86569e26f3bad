// three.js measures a skinned mesh's bounds once, in whatever pose it has then. So a body that a clip carries away is
// culled, and rays miss it.
import { Box3, type BufferGeometry, type Matrix4, type Object3D, type SkinnedMesh, Sphere, Vector3 } from 'three';

/** For each bone that moves any of a mesh's vertices, a sphere in its own space that holds them. */
type BoneSpheres = readonly { readonly bone: number; readonly sphere: Sphere }[];

/** By geometry, and then by the skin's bind pose, which clones share. */
const measured = new WeakMap<BufferGeometry, WeakMap<readonly Matrix4[], BoneSpheres>>();

const box = new Box3();
const sphere = new Sphere();
const point = new Vector3();

function measureBones({ geometry, skeleton, bindMatrix }: SkinnedMesh): BoneSpheres {
  const { position, skinIndex, skinWeight } = geometry.attributes;
  // This one holds every vertex with its morph targets too, so it says how far those can move one.
  const plain = new Box3().setFromBufferAttribute(position as never);
  if (!geometry.boundingBox) geometry.computeBoundingBox();
  const { min, max } = geometry.boundingBox as Box3;
  const morph = Math.max(0, ...plain.min.sub(min), ...plain.max.sub(max).negate());
  const toBones = skeleton.boneInverses.map((inverse) => inverse.clone().multiply(bindMatrix));
  const boxes: Box3[] = [];
  for (let vertex = 0; vertex < position.count; vertex++) {
    for (let i = 0; i < 4; i++) {
      const bone = skinIndex.getComponent(vertex, i);
      if (skinWeight.getComponent(vertex, i) === 0 || !toBones[bone]) continue;
      boxes[bone] ??= new Box3();
      boxes[bone].expandByPoint(point.fromBufferAttribute(position, vertex));
    }
  }
  return boxes.flatMap((each, bone) => ({
    bone,
    sphere: each.expandByScalar(morph).getBoundingSphere(new Sphere()).applyMatrix4(toBones[bone]),
  }));
}

/** A skinned mesh's bounding sphere that follows its bones. It costs nothing until three.js reads it. */
export class SkinBounds extends Sphere {
  private readonly found = new Sphere();
  /** three.js reads the centre first and then the radius, and one look at the bones serves for both. */
  private hasRadius = false;
  private readonly replaced: Sphere | null;

  /** Takes the place of the mesh's own sphere. */
  constructor(private readonly mesh: SkinnedMesh) {
    super();
    this.replaced = mesh.boundingSphere;
    mesh.boundingSphere = this;
    Object.defineProperties(this, {
      center: { get: () => this.follow().center },
      radius: { get: () => this.takeRadius(), set: (radius) => this.giveWay(radius) },
    });
  }

  /** three.js measures a box again if it has none. */
  forgetBox(): void {
    this.hasRadius = false;
    if (this.mesh.boundingBox) this.mesh.boundingBox = null as never;
  }

  /** A copy of the mesh gets a plain sphere, until it has an Animator of its own. */
  override clone(): this {
    return new Sphere().copy(this) as this;
  }

  /** It already holds every vertex, so `computeBoundingSphere` has nothing to add. */
  override expandByPoint(): this {
    return this;
  }

  /** Gives the mesh its own sphere back. */
  release(): void {
    if (this.mesh.boundingSphere === this) this.mesh.boundingSphere = this.replaced as Sphere;
  }

  /** A game that sets a radius wants bounds of its own. three.js sets one of -1 before it measures. */
  private giveWay(radius: number): void {
    if (radius > 0) this.mesh.boundingSphere = new Sphere(this.center.clone(), radius);
  }

  private takeRadius(): number {
    if (!this.hasRadius) this.follow();
    this.hasRadius = false;
    return this.found.radius;
  }

  private follow(): Sphere {
    const { geometry, skeleton, bindMatrixInverse } = this.mesh;
    const spheres = measured.get(geometry)?.get(skeleton.boneInverses) ?? this.measure();
    box.makeEmpty();
    for (let i = 0; i < spheres.length; i++) {
      const bone = skeleton.bones[spheres[i].bone];
      if (!bone) continue;
      const { center: middle, radius } = sphere.copy(spheres[i].sphere).applyMatrix4(bone.matrixWorld);
      box.expandByPoint(point.copy(middle).addScalar(radius)).expandByPoint(point.copy(middle).subScalar(radius));
    }
    this.hasRadius = true;
    return box.getBoundingSphere(this.found).applyMatrix4(bindMatrixInverse);
  }

  private measure(): BoneSpheres {
    const { geometry, skeleton } = this.mesh;
    const spheres = measureBones(this.mesh);
    measured.set(geometry, (measured.get(geometry) ?? new WeakMap()).set(skeleton.boneInverses, spheres));
    return spheres;
  }
}

/** Gives each skinned mesh among some nodes bounds that follow its bones. A sphere that the game sets later is left alone. */
export function trackSkins(nodes: readonly Object3D[]): SkinBounds[] {
  return (nodes as SkinnedMesh[])
    .filter((node) => node.isSkinnedMesh && node.skeleton && node.geometry.attributes.skinIndex)
    .map((mesh) => new SkinBounds(mesh));
}
