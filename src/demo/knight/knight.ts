import {
  type BufferGeometry,
  type ColorRepresentation,
  Group,
  Matrix4,
  MeshPhongMaterial,
  Skeleton,
  SkinnedMesh,
  Sphere,
  Vector3,
} from 'three';
import { merge } from '../scene/shapes.js';
import { armour } from './armour.js';
import { helmet } from './helmets.js';
import { type KnightLook, LIVERIES } from './looks.js';
import { keyed, STANCE } from './pose.js';
import { poseBones } from './rig.js';
import { type Bones, bindPosition, boneNames, createBones } from './skeleton.js';
import { weapons } from './weapons.js';

/** A knight, facing +Z and standing on y = 0. Move, turn and scale it freely, and give it to an Animator as the model. */
export interface Knight extends Group {
  /** The whole figure, in one draw call. */
  readonly mesh: SkinnedMesh<BufferGeometry, MeshPhongMaterial>;
  readonly bones: Bones;
  /** His size relative to the hero, who is 1.8 m to the top of his helm. */
  readonly size: number;
  /** Lights up this knight alone, from 0 (not at all) to 1. */
  flash(amount: number, colour?: ColorRepresentation): void;
  /** Frees what is his own. The geometry is shared by all knights of a look. */
  dispose(): void;
}

const geometries = new Map<KnightLook, BufferGeometry>();

/** Builds a knight in his ready stance, with a skeleton and a material of his own. */
export function createKnight(look: KnightLook = 'hero'): Knight {
  const { size } = LIVERIES[look];
  const material = new MeshPhongMaterial({ vertexColors: true, shininess: 24, specular: 0x2a2a2a });
  const mesh = new SkinnedMesh(geometryOf(look), material);
  const bones = createBones();
  const inverses = boneNames.map((name) => new Matrix4().makeTranslation(bindPosition(name).negate()));
  mesh.bind(
    new Skeleton(
      boneNames.map((name) => bones[name]),
      inverses,
    ),
    new Matrix4(),
  );
  poseBones(bones, keyed([[0, STANCE]]), 0);
  mesh.add(bones.root);
  mesh.name = 'body';
  mesh.scale.setScalar(size);
  mesh.castShadow = true;
  // Holds every pose. Left to itself, three.js would measure the first pose only.
  mesh.boundingSphere = new Sphere(new Vector3(0, 1, 0), 2.4);

  return Object.assign(new Group().add(mesh), {
    name: look,
    mesh,
    bones,
    size,
    flash(amount: number, colour: ColorRepresentation = 0xffffff): void {
      material.emissive.set(colour).multiplyScalar(amount);
    },
    dispose(): void {
      material.dispose();
      mesh.skeleton.dispose();
    },
  });
}

function geometryOf(look: KnightLook): BufferGeometry {
  const livery = LIVERIES[look];
  const geometry =
    geometries.get(look) ??
    merge([...helmet(look, livery), ...armour(livery, look !== 'hero'), ...weapons(look, livery)]);
  geometries.set(look, geometry);
  return geometry;
}
