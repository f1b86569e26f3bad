import type { Parameter } from 'framechart/three';
import type { ReactNode } from 'react';
import * as edits from '../../controller/edits/index.js';
import { useStudio } from '../context.js';
import { CheckField, Menu, NameField, NumberField, RowButtons } from '../fields.js';

/** The types of parameter, as a menu's options. */
export const PARAMETER_TYPES: [Parameter['type'], string][] = [
  ['float', 'Float'],
  ['int', 'Int'],
  ['bool', 'Bool'],
  ['trigger', 'Trigger'],
];

/** One parameter's settings. */
export function ParameterInspector({ name }: { name: string }): ReactNode {
  const { editor } = useStudio();
  const { parameters = {} } = editor.controller;
  const parameter = parameters[name];
  const names = Object.keys(parameters);
  const replace = (next: Parameter): unknown =>
    editor.edit('Edit parameter', (old) => edits.setParameter(old, name, next));
  const set = (patch: object): unknown => replace(edits.patched(parameter, patch));
  const rename = (next: string): unknown =>
    editor.edit('Rename parameter', (old) => edits.renameParameter(old, name, next), {
      place: { selection: { kind: 'parameter', name: next } },
    });
  return (
    <section>
      <NameField label="Parameter" value={name} onChange={rename} />
      <Menu label="Type" value={parameter.type} options={PARAMETER_TYPES} onChange={(type) => replace({ type })} />
      {edits.isNumeric(parameter) ? (
        <NumberField
          label="Starts at"
          usual={0}
          value={parameter.default as number | undefined}
          onChange={(start) => set({ default: start })}
        />
      ) : (
        <CheckField
          label="Starts set"
          value={!!parameter.default}
          onChange={(on) => set({ default: on || undefined })}
        />
      )}
      {parameter.type === 'float' && (
        <NumberField
          label="Damping"
          hint="Seconds in which it covers 63% of the way to a new value"
          usual={0}
          value={parameter.damping}
          onChange={(damping) => set({ damping })}
        />
      )}
      {parameter.type === 'trigger' && (
        <NumberField
          label="Buffer"
          hint="Seconds for which it waits to be used"
          usual="Until used"
          value={parameter.buffer}
          onChange={(buffer) => set({ buffer })}
        />
      )}
      <RowButtons
        what="parameter"
        index={names.indexOf(name)}
        count={names.length}
        move={(to) => editor.edit('Reorder', (old) => edits.moveParameter(old, name, to))}
        remove={() => editor.edit('Remove parameter', (old) => edits.removeParameter(old, name))}
      />
      <p className="studio-quiet">
        A new name follows through to every use. Removing it mutes each transition that has no other condition.
      </p>
    </section>
  );
}
