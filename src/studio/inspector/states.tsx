import type { AnimatorState } from 'framechart/three';
import type { ReactNode } from 'react';
import * as edits from '../../controller/edits/index.js';
import { useStudio } from '../context.js';
import { Button, CheckField, Menu, NameField, NumberField, named } from '../fields.js';
import * as actions from '../graph/actions.js';
import type { Editor } from '../work/editor.js';
import { carriersOf, gaitTreeIn } from '../work/measures.js';
import { MotionFields, numbersOf } from './motion.js';
import { TransitionList } from './transitions.js';

const USES = [
  ['speedParameter', 'Speed times'],
  ['timeParameter', 'Motion time'],
  ['cycleOffsetParameter', 'Offset plus'],
  ['mirrorParameter', 'Mirror when'],
] as const;

/** What the Root motion box does to this state. */
function travelOf({ character, fitting }: Editor, state: AnimatorState, rootNode: string | undefined): string {
  const isOn = state.rootMotion ?? true;
  if (gaitTreeIn(state))
    return isOn
      ? 'Turn it off if the game moves the model at the speed that it gives this gait.'
      : 'The game moves the model.';
  const carriers = carriersOf(character.model, fitting, state).map(({ name }) => name);
  if (carriers.length === 0) return 'This motion stays in place.';
  if (!isOn) return 'This motion travels, and leaves the model behind.';
  return rootNode === undefined || carriers.includes(rootNode)
    ? 'This motion travels, and moves the model with it.'
    : `This motion travels by ${carriers[0]}. Root motion is taken from ${rootNode}, so it leaves the model behind.`;
}

function StateSettings({ at, state }: { at: edits.Address; state: AnimatorState }): ReactNode {
  const { editor, player } = useStudio();
  const { parameters = {} } = editor.controller;
  const set = (patch: edits.Patch<AnimatorState>): unknown =>
    editor.edit('Edit state', (old) => edits.updateState(old, at, patch));
  const bools = named(Object.keys(parameters).filter((name) => parameters[name].type === 'bool'));
  return (
    <section>
      <NumberField
        label="Speed"
        hint="Negative plays backward"
        usual={1}
        value={state.speed}
        onChange={(speed) => set({ speed })}
      />
      <NumberField
        label="Cycle offset"
        usual={0}
        value={state.cycleOffset}
        onChange={(cycleOffset) => set({ cycleOffset })}
      />
      <CheckField
        label="Root motion"
        hint="Turned off, the motion's travel stays in the pose"
        value={state.rootMotion ?? true}
        onChange={(on) => set({ rootMotion: on && undefined })}
      />
      <small>{travelOf(editor, state, player.setup.rootNode)}</small>
      <NameField label="Tag" value={state.tag ?? ''} onChange={(tag) => set({ tag: tag || undefined })} />
      {USES.map(([field, label]) => (
        <Menu<string | undefined>
          key={field}
          label={label}
          value={state[field]}
          onChange={(name) => set({ [field]: name })}
          options={[
            [undefined, '(No parameter)'],
            ...(field === 'mirrorParameter' ? bools : numbersOf(editor.controller)),
          ]}
        />
      ))}
    </section>
  );
}

/** What can be done with one state or several alike. */
function Arranging({ names }: { names: readonly string[] }): ReactNode {
  const { editor } = useStudio();
  const { controller, place } = editor;
  const top = controller.layers[edits.sourceOf(controller, place.layer)];
  const machines = [
    [],
    ...edits
      .membersOf(top)
      .filter(({ member }) => edits.isSubMachine(member))
      .map(({ path }) => path),
  ];
  const move = (into: string): unknown =>
    actions.moveInto(editor, names, JSON.parse(into), {
      place: { path: JSON.parse(into) },
    });
  return (
    <section>
      <Menu
        label="Inside"
        value={JSON.stringify(place.path)}
        options={machines.map((path) => [JSON.stringify(path), path.join(' / ') || top.name])}
        onChange={move}
      />
      <div className="studio-row">
        <Button onClick={() => actions.duplicateSelection(editor)}>Duplicate</Button>
        <Button onClick={() => actions.groupSelection(editor)}>Group</Button>
        <Button onClick={() => actions.removeSelection(editor)}>Delete</Button>
      </div>
    </section>
  );
}

/** The selected state, child of a blend tree, sub-machine, or several states. */
export function StatesInspector({ names, inside }: { names: readonly string[]; inside: readonly number[] }): ReactNode {
  const { editor, player } = useStudio();
  const { controller, place } = editor;
  if (names.length > 1)
    return (
      <>
        <h2>{names.length} states</h2>
        <Arranging names={names} />
      </>
    );
  const [name] = names;
  const source = edits.sourceOf(controller, place.layer);
  const at = { layer: place.layer, path: [...place.path, name] };
  const member = edits.memberAt(controller.layers[source], at.path) as edits.Member;
  if (inside.length > 0) {
    return (
      <>
        <Button
          className="studio-item"
          onClick={() => editor.select({ kind: 'states', names, children: inside.slice(0, -1) })}
        >
          ← Back to the tree in {name}
        </Button>
        <MotionFields at={{ ...at, children: inside }} />
      </>
    );
  }
  const isMachine = edits.isSubMachine(member);
  const rename = (next: string): unknown =>
    editor.edit('Rename', (old) => edits.renameState(old, at, next), {
      place: { selection: { kind: 'states', names: [next] } },
    });
  return (
    <>
      <section>
        <NameField label="Name" value={name} onChange={rename} />
        <div className="studio-row">
          <Button onClick={() => player.play(at)}>Play</Button>
          <Button
            disabled={edits.isSame(edits.defaultOf(controller.layers[source], place.path), at.path)}
            onClick={() => actions.makeDefault(editor, name)}
          >
            Set as default
          </Button>
          {isMachine && <Button onClick={() => editor.go({ path: at.path })}>Open</Button>}
        </div>
      </section>
      {!isMachine && <MotionFields at={{ ...at, children: [] }} />}
      <TransitionList from={{ layer: source, path: at.path, list: 'transitions' }} />
      {!isMachine && <StateSettings at={at} state={member} />}
      <Arranging names={names} />
    </>
  );
}
