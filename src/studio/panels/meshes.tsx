import type { ReactNode } from 'react';
import { Bone, type Mesh } from 'three';
import { useStudio } from '../context.js';
import { Button, CheckField } from '../fields.js';
import { namedMeshes } from '../work/character.js';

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
  const { model, path = '' } = editor.character;
  const meshes = [...namedMeshes(model)];
  const spare = spareItems(meshes.map(([, mesh]) => mesh));
  const showOnly = (shown: (mesh: Mesh) => boolean): void => {
    const hidden = meshes.flatMap(([name, mesh]) => (shown(mesh) ? [] : name));
    editor.editSetup('Show or hide meshes', ({ hiddenMeshes }) => ({
      hiddenMeshes: new Map(hiddenMeshes).set(path, hidden),
    }));
  };
  return (
    <>
      <div className="studio-row">
        <Button onClick={() => showOnly(() => true)}>Show all</Button>
        {spare.size > 0 && (
          <Button onClick={() => showOnly((mesh) => mesh.visible && !spare.has(mesh))}>One item in each hand</Button>
        )}
      </div>
      {meshes.map(([name, mesh]) => (
        <CheckField
          key={name}
          label={name}
          value={mesh.visible}
          onChange={(on) => showOnly((each) => (each === mesh ? on : each.visible))}
        />
      ))}
    </>
  );
}
