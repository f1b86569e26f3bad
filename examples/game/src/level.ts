// The level. Each piece is a mesh to draw and a body to collide with. Lengths are metres, and the hero starts facing +Z.
import rapier, { type RigidBody, type World } from '@dimforge/rapier3d-compat';
import {
  BoxGeometry,
  CylinderGeometry,
  EdgesGeometry,
  GridHelper,
  Group,
  LineBasicMaterial,
  LineSegments,
  MathUtils,
  Mesh,
  MeshLambertMaterial,
  Vector3,
} from 'three';

export const START = new Vector3(0, 0, -6);
/** Whatever falls below this height comes back. */
export const FALL_LIMIT = -12;

const [GRASS, STONE, CLAY, GOLD, WOOD] = [0x7fa863, 0xb9b4aa, 0xc4705a, 0xf5b942, 0xa9743f];

type Triple = [x: number, y: number, z: number];

const box = (color: number, size: Triple): Mesh =>
  new Mesh(new BoxGeometry(...size), new MeshLambertMaterial({ color }));

/** Fills a world. Call `update` before each of its steps, and `show` before each picture. */
export function createLevel(world: World): { group: Group; update(deltaTime: number): void; show(): void } {
  const group = new Group();
  const outline = new LineBasicMaterial({ color: 0, transparent: true, opacity: 0.3 });
  const meshes = new Map<RigidBody, Mesh>();

  /** Adds a convex mesh, with its middle at `at`. */
  function add(mesh: Mesh, at: Triple, kind: 'fixed' | 'dynamic' | 'kinematicPositionBased' = 'fixed'): RigidBody {
    const { geometry, quaternion } = mesh;
    const shape =
      geometry instanceof BoxGeometry
        ? rapier.ColliderDesc.cuboid(
            geometry.parameters.width / 2,
            geometry.parameters.height / 2,
            geometry.parameters.depth / 2,
          )
        : rapier.ColliderDesc.convexHull(geometry.attributes.position.array as Float32Array);
    if (!shape) throw new Error('The mesh has no volume, so nothing can collide with it.');
    const body = world.createRigidBody(
      rapier.RigidBodyDesc[kind]()
        .setTranslation(...at)
        .setRotation(quaternion),
    );
    world.createCollider(shape.setDensity(30), body);
    mesh.castShadow = mesh.receiveShadow = true;
    group.add(mesh.add(new LineSegments(new EdgesGeometry(geometry, 40), outline)));
    meshes.set(body, mesh);
    return body;
  }

  /** Adds a slope that rises to the terrace's edge. */
  function addSlope(color: number, x: number, degrees: number): void {
    const angle = (degrees * Math.PI) / 180;
    const length = 1.8 / Math.sin(angle);
    const mesh = box(color, [2.6, 1.5, length]).rotateX(-angle);
    add(mesh, new Vector3(0, -0.75, -length / 2).applyQuaternion(mesh.quaternion).add({ x, y: 1.8, z: 5 }).toArray());
  }

  add(box(GRASS, [26, 6, 26]), [0, -3, 0]);
  group.add(new GridHelper(26, 13, 0x6a9152, 0x6a9152).translateY(0.01));

  // A terrace, with stairs and a slope that lead up to it, and a slope that is too steep.
  add(box(STONE, [13, 1.8, 5]), [3.5, 0.9, 7.5]);
  for (let i = 1; i < 10; i++) add(box(STONE, [3, 0.18 * i, 0.3]), [0, 0.09 * i, 2.15 + 0.3 * i]);
  addSlope(STONE, 3.8, 25);
  addSlope(CLAY, 7.6, 55);

  // A tower, and the lift to its top.
  add(box(STONE, [4, 4.5, 5]), [-5, 2.25, 7.5]);
  const lift = add(box(GOLD, [3, 5, 3]), [-5, -2.4, 3.48], 'kinematicPositionBased');

  const disc = new Mesh(new CylinderGeometry(2.5, 2.5, 0.2, 12), new MeshLambertMaterial({ color: GOLD }));
  const turntable = add(disc.add(box(CLAY, [4.8, 0.21, 0.3])), [-5, 0.1, -2.5], 'kinematicPositionBased');

  const stack: Triple[] = [
    [3, 0.4, -2],
    [3.9, 0.4, -2],
    [4.8, 0.4, -2],
    [3.45, 1.2, -2],
    [4.35, 1.2, -2],
    [3.9, 2, -2],
  ];
  const crates = stack.map((at) => add(box(WOOD, [0.8, 0.8, 0.8]), at, 'dynamic'));

  let time = 0;
  return {
    group,
    update(deltaTime) {
      time += deltaTime;
      // The lift waits a moment at each end.
      const rise = MathUtils.smoothstep(-Math.cos(0.6 * time), -0.85, 0.85);
      lift.setNextKinematicTranslation({ x: -5, y: -2.4 + 4.4 * rise, z: 3.48 });
      turntable.setNextKinematicRotation({ x: 0, y: Math.sin(0.4 * time), z: 0, w: Math.cos(0.4 * time) });
      for (const crate of crates) {
        if (crate.translation().y > FALL_LIMIT) continue;
        crate.setTranslation({ x: 3.9, y: 6, z: -2 }, true);
        crate.setLinvel({ x: 0, y: 0, z: 0 }, true);
      }
    },
    show() {
      for (const [body, mesh] of meshes) {
        mesh.position.copy(body.translation());
        const { x, y, z, w } = body.rotation();
        mesh.quaternion.set(x, y, z, w);
      }
    },
  };
}
