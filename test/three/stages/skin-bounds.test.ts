import { Animator } from 'framechart/three';
import * as THREE from 'three';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { describe, expect, it } from 'vitest';
import { realModel } from '../../support/models.js';
import { sharedPath } from '../../support/shared.js';
import { addBone } from '../humanoid/rigs.js';

/** A unit box on one bone, which a clip carries 8 m along Z in a second. */
function flyer() {
  const geometry = new THREE.BoxGeometry();
  const each = (...values) => Array.from({ length: geometry.attributes.position.count }, () => values).flat();
  geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(each(0, 0, 0, 0), 4));
  geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(each(1, 0, 0, 0), 4));
  const mesh = new THREE.SkinnedMesh(geometry);
  const model = new THREE.Group().add(mesh);
  const bone = addBone(model, 'body', 0, 0, 0);
  model.updateMatrixWorld(true);
  mesh.bind(new THREE.Skeleton([bone]));
  const track = new THREE.VectorKeyframeTrack('body.position', [0, 1], [0, 0, 0, 0, 0, 8]);
  return { model, clips: [new THREE.AnimationClip('Fly', 1, [track])] };
}

const skinsOf = (model) => model.getObjectsByProperty('isSkinnedMesh', true);

/** Whether a narrow camera that looks along -X at this Z draws the model, and whether a ray there hits it. */
function look(model, z) {
  model.updateMatrixWorld(true);
  const camera = new THREE.OrthographicCamera(-0.1, 0.1, 0.1, -0.1);
  camera.rotateY(Math.PI / 2).position.set(10, 0, z);
  camera.updateMatrixWorld();
  const frustum = new THREE.Frustum().setFromProjectionMatrix(
    camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse),
  );
  const ray = new THREE.Raycaster(camera.position, new THREE.Vector3(-1, 0, 0));
  return [frustum.intersectsObject(skinsOf(model)[0]), ray.intersectObject(model).length > 0];
}

describe('a skinned body that a clip carries away', () => {
  it.each([
    ['', (model) => model],
    [', in a copy of a model that is playing', clone],
  ])('is drawn and hit where it is, and not where it was%s', (_, copy) => {
    const { model: first, clips } = flyer();
    const earlier = new Animator(first, clips);
    const model = copy(first);
    const animator = model === first ? earlier : new Animator(model, clips);
    model.position.z = 100;
    expect(look(model, 100)).toEqual([true, true]);
    new THREE.Box3().setFromObject(model);
    animator.update(0.5);
    expect([...look(model, 104), ...look(model, 100)]).toEqual([true, true, false, false]);
    expect(new THREE.Box3().setFromObject(model).min.z).toBeCloseTo(103.5, 5);
  });

  it('has a radius for a game that asks for that alone', () => {
    const { model, clips } = flyer();
    new Animator(model, clips).update(0.5);
    model.updateMatrixWorld(true);
    const [mesh] = skinsOf(model);
    const radii = [mesh.boundingSphere.radius];
    mesh.computeBoundingSphere();
    radii.push(mesh.boundingSphere.radius);
    expect(radii.map((radius) => radius >= Math.sqrt(0.75) && radius < 2)).toEqual([true, true]);
  });

  it('keeps a radius that the game sets, and has its own sphere back after dispose', () => {
    const [set, disposed] = [flyer(), flyer()].map(({ model, clips }) => [
      skinsOf(model)[0],
      new Animator(model, clips),
    ]);
    set[0].boundingSphere.radius = 100;
    set[1].update(0.5);
    disposed[1].dispose();
    expect([set[0].boundingSphere.radius, disposed[0].boundingSphere]).toEqual([100, null]);
  });

  it.skipIf(!sharedPath('models')).each([
    ['wild/Library.glb', 'Roll_RM'],
    ['wild/RobotExpressive.glb', 'Death'],
    ['rigs/Mixamo.fbx', 'mixamo.com'],
  ])('has every vertex within its bounds: %s', async (file, name) => {
    const { model, clips } = await realModel(file);
    const animator = new Animator(model, [clips.find((clip) => clip.name === name)], undefined, { onWarning() {} });
    model.rotateY(1).scale.multiplyScalar(2);
    animator.update(0.9);
    model.updateMatrixWorld(true);
    for (const mesh of skinsOf(model)) {
      const { center, radius } = mesh.boundingSphere.clone();
      let furthest = 0;
      for (let vertex = 0; vertex < mesh.geometry.attributes.position.count; vertex += 7)
        furthest = Math.max(furthest, mesh.getVertexPosition(vertex, new THREE.Vector3()).distanceTo(center));
      expect(furthest / radius).toSatisfy((share) => share <= 1 && share > 0.3);
    }
  });
});
