import { Raycaster, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { ARENA_RADIUS, createScenery } from '../../src/demo/scene/index.js';

const scenery = createScenery();
const around = (radius, y) =>
  Array.from({ length: 36 }, (_, step) =>
    new Vector3().setFromCylindricalCoords(radius, (step * Math.PI) / 18 + 0.01, y),
  );
const firstHit = (from, to) => new Raycaster(from, to.clone().sub(from).normalize()).intersectObject(scenery)[0];

test('the scenery is two meshes, few enough triangles for a software renderer', () => {
  const triangles = scenery.children.map((mesh) => mesh.geometry.getAttribute('position').count / 3);
  expect(triangles).toHaveLength(2);
  expect(triangles[0] + triangles[1]).toBeLessThan(25_000);
});

test('the walkable circle is level, with nothing standing in it', () => {
  for (const above of [1, 8, ARENA_RADIUS - 0.1].flatMap((radius) => around(radius, 2.5))) {
    expect(Math.abs(firstHit(above, above.clone().setY(0)).point.y)).toBeLessThan(0.04);
  }
});

test('a camera to the south sees the chest of a knight anywhere on the rim', () => {
  for (const chest of around(ARENA_RADIUS - 0.5, 1.1)) {
    const camera = chest.clone().add(new Vector3(0, 6, 10));
    expect(firstHit(camera, chest).distance).toBeGreaterThan(camera.distanceTo(chest));
  }
});
