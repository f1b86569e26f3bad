import type { BlendChild, Layer, StateRef, Sync } from '../controller/controller.js';
import type { Conversion, Draft } from './conversion.js';
import type { Fields } from './fields.js';
import { layerMachine } from './machines.js';
import { maskOf } from './masks.js';
import { addStateMotion } from './motions.js';
import { Outline } from './outline.js';
import type { UnityObject } from './unity-file.js';

/** A controller's layers, in order. */
export function layersOf(controller: UnityObject, conversion: Conversion): Layer[] {
  const layers = controller.fields.list('m_AnimatorLayers');
  const sources = layers.map((layer) => layer.number('m_SyncedLayerIndex', -1));
  const outlines = layers.map((fields, index) => {
    conversion.spend();
    const layer = fields.text('m_Name');
    const reference = fields.reference('m_StateMachine');
    if (sources[index] !== -1 || !reference) return undefined;
    const machine = conversion.follow(reference, controller, 'state machine', { layer });
    return machine && new Outline(machine, layer, conversion);
  });

  return layers.map((fields, index) => {
    const name = fields.text('m_Name');
    const place = { layer: name };
    const warn = (message: string): void => conversion.warnings.add(place, message);
    const made: Draft<Layer> = { name };
    // The first layer always weighs 1, though Unity stores 0 for it.
    if (index > 0) made.weight = conversion.number(fields, 'm_DefaultWeight', place, 0, 0, 1);
    const blending = fields.number('m_BlendingMode');
    if (blending === 1) made.blending = 'additive';
    else if (blending !== 0) warn('its blending mode is unknown, so it overrides.');
    if (fields.flag('m_IKPass')) warn('its IK Pass is not carried over. Solve IK after the Animator has updated.');

    conversion.rigs.clear();
    const outline = outlines[index];
    const source = sources[index];
    let contents: Omit<Layer, 'name'> = { states: [] };
    if (outline) {
      contents = layerMachine(outline, conversion);
      if (contents.entry && controller.fields.flag('m_EvaluateTransitionsOnStart')) {
        warn('it starts in its default state: trying the Entry transitions at the start is not carried over.');
      }
    } else if (source !== -1 && sources[source] === -1) {
      contents = { sync: { layer: source, ...syncOf(fields, outlines[source], controller, conversion) }, states: [] };
    } else if (source !== -1) {
      warn(
        `it is synced to layer ${source}, which ${source in sources ? 'is synced too' : 'does not exist'}, so it is empty.`,
      );
    }
    // The mask comes after the clips, which show what kind of rig it is for.
    return { ...made, ...maskOf(fields.reference('m_Mask'), controller, place, conversion), ...contents };
  });
}

function syncOf(
  fields: Fields,
  source: Outline | undefined,
  controller: UnityObject,
  conversion: Conversion,
): Omit<Sync, 'layer'> {
  const layer = fields.text('m_Name');
  const motions = new Map<object, Draft<BlendChild> & { state: StateRef }>();
  for (const entry of fields.list('m_Motions')) {
    conversion.spend();
    const node = source?.find(entry.reference('m_State'), controller);
    const reference = entry.reference('m_Motion');
    if (!reference) continue;
    if (!source || node?.object.kind !== 'state' || motions.has(node)) {
      conversion.warnings.add({ layer }, 'a motion for a state that is deleted, or already has one, is left out.');
      continue;
    }
    const place = { layer, path: node.path };
    const motion: Draft<BlendChild> & { state: StateRef } = { state: source.nameOf(node) };
    const site = { conversion, from: controller, place, fallback: node.path.at(-1) ?? '', within: [] };
    addStateMotion(motion, reference, node.object.fields, site);
    if (motion.cycleOffset)
      conversion.warnings.add(place, "its clip's cycle offset is not carried over in a synced layer.");
    delete motion.cycleOffset;
    motions.set(node, motion);
  }
  for (const entry of fields.list('m_Behaviours')) {
    conversion.scripts(entry, controller, { layer, path: source?.find(entry.reference('m_State'), controller)?.path });
  }
  return { ...(fields.flag('m_SyncedLayerAffectsTiming') && { timing: true }), motions: [...motions.values()] };
}
