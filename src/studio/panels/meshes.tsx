import type { ReactNode } from 'react';
import { Bone, type Mesh } from 'three';
import { useStudio } from '../context.js';
import { Button, CheckField } from '../fields.js';
import { meshesOf } from '../work/character.js';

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

/** A checkbox for each mesh. Models often come with every weapon in hand at once. */
export function Meshes(): ReactNode {
  const { editor } = useStudio();
  const { model, double = model } = editor.character;
  const [meshes, doubles] = [model, double].map(meshesOf);
  const spare = spareItems(meshes);
  const showOnly = (shown: (mesh: Mesh) => boolean): void => {
    for (const [index, mesh] of meshes.entries()) doubles[index].visible = mesh.visible = shown(mesh);
    editor.changed();
  };
  return (
    <>
      <div className="studio-row">
        <Button onClick={() => showOnly(() => true)}>Show all</Button>
        {spare.size > 0 && (
          <Button onClick={() => showOnly((mesh) => mesh.visible && !spare.has(mesh))}>One item in each hand</Button>
        )}
      </div>
      {meshes.map((mesh, index) => (
        <CheckField
          key={mesh.uuid}
          label={mesh.name || `Mesh ${index + 1}`}
          value={mesh.visible}
          onChange={(on) => showOnly((each) => (each === mesh ? on : each.visible))}
        />
      ))}
    </>
  );
}
