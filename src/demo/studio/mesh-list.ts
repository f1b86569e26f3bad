import { Bone, type Mesh, type Object3D } from 'three';
import { button, element } from '../element.js';
import { meshesOf } from '../../studio/work/character.js';

/** A checkbox for each mesh. Models often come with every weapon in hand at once. */
export function meshList(model: Object3D): HTMLElement[] {
  const meshes = meshesOf(model);
  const boxes = meshes.map((mesh) => {
    const box = element('input', { type: 'checkbox' });
    box.checked = mesh.visible;
    box.addEventListener('change', () => {
      mesh.visible = box.checked;
    });
    return box;
  });
  const showOnly = (shown: (mesh: Mesh) => boolean): void => {
    for (const [index, mesh] of meshes.entries()) boxes[index].checked = mesh.visible = shown(mesh);
  };
  const spare = spareItems(meshes);
  const buttons = [button('Show all', () => showOnly(() => true))];
  if (spare.size > 0)
    buttons.push(button('One item in each hand', () => showOnly((mesh) => mesh.visible && !spare.has(mesh))));
  return [
    element('div', { class: 'toolbar' }, ...buttons),
    ...meshes.map((mesh, index) =>
      element('label', { class: 'studio-mesh' }, boxes[index], mesh.name || `Mesh ${index + 1}`),
    ),
  ];
}

/** The meshes that hang from a hand's bone, but for one in each hand: a shield if it has one, else the first. */
function spareItems(meshes: Mesh[]): Set<Mesh> {
  const held = meshes.filter(({ parent }) => parent instanceof Bone && /hand|weapon|slot/i.test(parent.name));
  const spare = new Set(held);
  for (const hand of new Set(held.map(({ parent }) => parent))) {
    const items = held.filter(({ parent }) => parent === hand);
    spare.delete(items.find(({ name }) => /shield/i.test(name)) ?? items[0]);
  }
  return spare;
}
