import type { Sync } from 'framechart/three';
import type { ReactNode } from 'react';
import * as edits from '../../controller/edits/index.js';
import { useStudio } from '../context.js';
import { CheckField, Menu, NameField, NumberField } from '../fields.js';
import { MaskTree } from './mask-tree.js';

/** The shown layer's settings, and the controller's name. */
export function LayerInspector(): ReactNode {
  const { editor } = useStudio();
  const { controller, place } = editor;
  const index = place.layer;
  const layer = controller.layers[index];
  if (!layer) return <p className="studio-quiet">This controller has no layers. Add one in the Controls tab.</p>;
  const set = (patch: Parameters<typeof edits.updateLayer>[2]): unknown =>
    editor.edit('Edit layer', (old) => edits.updateLayer(old, index, patch));
  const sources = controller.layers.flatMap(({ name, sync }, at) =>
    sync || at === index ? [] : [[at, name] as const],
  );
  return (
    <>
      <section>
        <NameField
          label="Layer"
          value={layer.name}
          onChange={(name) => editor.edit('Rename layer', (old) => edits.renameLayer(old, index, name))}
        />
        {index > 0 && (
          <NumberField label="Weight" usual={1} value={layer.weight} onChange={(weight) => set({ weight })} />
        )}
        <Menu
          label="Blending"
          value={layer.blending === 'additive'}
          options={[
            [false, 'Override'],
            [true, 'Additive'],
          ]}
          onChange={(adds) => set({ blending: adds ? 'additive' : undefined })}
        />
        {sources.length > 0 && (
          <Menu<number | undefined>
            label="Synced to"
            value={layer.sync && edits.sourceOf(controller, index)}
            options={[[undefined, '(Its own states)'], ...sources]}
            onChange={(source) => editor.edit('Sync layer', (old) => edits.syncLayer(old, index, source))}
          />
        )}
        {layer.sync && (
          <CheckField
            label="Its motions affect timing"
            value={!!layer.sync.timing}
            onChange={(on) => set({ sync: edits.patched(layer.sync as Sync, { timing: on || undefined }) })}
          />
        )}
        <NameField
          label="Controller"
          placeholder="No name"
          value={controller.name ?? ''}
          onChange={(name) =>
            editor.edit('Rename controller', (old) => edits.patched(old, { name: name || undefined }))
          }
        />
      </section>
      <MaskTree layer={index} />
    </>
  );
}
