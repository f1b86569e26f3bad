// What the user can do to the machine that is shown, from the mouse, the keyboard or the inspector.
import type { Controller } from 'framechart/three';
import * as edits from '../../controller/edits/index.js';
import { isOneShot } from '../work/clip-names.js';
import type { EditOptions, Editor } from '../work/editor.js';
import type { Selection } from '../work/selection.js';
import { freeSpot } from './arrange.js';
import { pinned, type Shape, sceneOf, withPositions } from './scene.js';

/** The exit time that a new transition has, so that it does something before it has a condition. */
export const FIRST_EXIT_TIME = 0.9;
const FIRST_FADE = 0.2;

const states = (...names: string[]): EditOptions => ({ place: { selection: { kind: 'states', names } } });

/** An edit to the shown machine's structure. */
export function restructure(
  editor: Editor,
  label: string,
  change: (controller: Controller) => Controller,
  options?: EditOptions,
): boolean {
  return editor.edit(label, (controller) => change(pinned(controller, editor.place)), options);
}

/** The names of the selected states and sub-machines. */
export function selectedNames({ place: { selection } }: Editor): readonly string[] {
  return selection?.kind === 'states' ? selection.names : [];
}

/** What selecting a shape selects. */
export function selectionOf({ kind, name }: Shape): Selection {
  return kind === 'state' || kind === 'machine' ? { kind: 'states', names: [name] } : { kind: 'box', box: kind };
}

/** Adds a state, a blend tree or a sub-machine at a spot, or else at a free one beside Entry. */
export function addMember(
  editor: Editor,
  what: { clip: string } | 'state' | 'blend' | 'machine',
  spot?: edits.Position,
): void {
  if (editor.controller.layers.length === 0)
    editor.edit('Add layer', (controller) => edits.addLayer(controller, 'Base'));
  const { place } = editor;
  const { shapes } = sceneOf(editor.controller, place);
  const [x, y] = shapes[0].position;
  const position = freeSpot(
    spot ?? [x + 240, y],
    shapes.map((shape) => shape.position),
  );
  const wanted =
    typeof what === 'object' ? what.clip : { state: 'New State', blend: 'Blend Tree', machine: 'Sub-Machine' }[what];
  const name = edits.freeStateName(editor.controller, place, wanted);
  const at = { layer: place.layer, path: [...place.path, name], children: [] };
  const add = (controller: Controller): Controller =>
    edits.addState(
      pinned(controller, place),
      place,
      what === 'machine' ? { name, states: [], position } : { name, position },
    );
  if (typeof what !== 'object') {
    editor.edit(
      'Add state',
      (controller) => (what === 'blend' ? edits.setBlendType(add(controller), at, '1d') : add(controller)),
      states(name),
    );
    return;
  }
  // A death that starts again, or a slash that never ends, is nobody's wish.
  const loop = isOneShot(what.clip) ? false : undefined;
  editor.editWithClip(
    'Add state',
    what.clip,
    (controller) => edits.updateMotion(add(controller), at, { ...what, loop }),
    states(name),
  );
}

/** Gives a motion a clip: as one more child if it is a blend tree, and otherwise as what it plays. */
export function giveClip(editor: Editor, at: edits.MotionAddress, clip: string): void {
  const change = (controller: Controller): Controller =>
    edits.motionAt(controller, at)?.blend
      ? edits.addChild(controller, at, { clip })
      : edits.updateMotion(controller, at, { clip });
  editor.editWithClip('Set clip', clip, change, {
    place: { selection: { kind: 'states', names: at.path.slice(-1), children: at.children } },
  });
}

/** The list that holds the transitions from a shape, if it can have any. */
export function listFrom(
  { controller, place }: Editor,
  { kind, name }: Pick<Shape, 'kind' | 'name'>,
): edits.TransitionList | undefined {
  const layer = edits.sourceOf(controller, place.layer);
  if (kind === 'exit' || kind === 'parent') return undefined;
  if (kind === 'anyState') return { layer, path: [], list: kind };
  return kind === 'entry'
    ? { layer, path: place.path, list: kind }
    : { layer, path: [...place.path, name], list: 'transitions' };
}

/** Adds a transition, and selects it. */
export function link(editor: Editor, from: edits.TransitionList, to: edits.Destination): void {
  const { controller } = editor;
  const timing =
    from.list === 'anyState' ? { duration: FIRST_FADE } : { exitTime: FIRST_EXIT_TIME, duration: FIRST_FADE };
  const settings = edits.holdsRoutes(controller, from) ? {} : timing;
  const at = { ...from, index: edits.transitionsIn(controller, from).length };
  restructure(editor, 'Add transition', (pin) => edits.addTransition(pin, from, to, settings), {
    place: { selection: { kind: 'transition', at } },
  });
}

/** Adds a transition between two shapes, or says why there can be none. */
export function connect(editor: Editor, source: Shape, target: Shape): void {
  const { path } = editor.place;
  const from = listFrom(editor, source);
  if (!from || target.kind === 'entry' || target.kind === 'anyState') {
    editor.report([
      from
        ? `No transition can lead to ${target.name}. Aim at a state, a sub-machine or Exit.`
        : `No transition can start at ${source.name}.`,
    ]);
  } else
    link(
      editor,
      from,
      target.kind === 'exit' ? 'exit' : target.kind === 'parent' ? path.slice(0, -1) : [...path, target.name],
    );
}

/** Removes what is selected. */
export function removeSelection(editor: Editor): void {
  const { place } = editor;
  const { selection } = place;
  const none = { place: { selection: undefined } };
  if (selection?.kind === 'states')
    restructure(editor, 'Delete', (pin) => edits.removeStates(pin, place, selection.names), none);
  if (selection?.kind === 'transition')
    restructure(editor, 'Delete transition', (pin) => edits.removeTransitions(pin, [selection.at]), none);
}

/** Copies the selected states, and selects the copies. */
export function duplicateSelection(editor: Editor): void {
  const { place } = editor;
  const names = selectedNames(editor);
  if (names.length === 0 || !restructure(editor, 'Duplicate', (pin) => edits.duplicateStates(pin, place, names)))
    return;
  editor.select({ kind: 'states', names: memberNames(editor).slice(-names.length) });
}

/** Puts the selected states in a new sub-machine. */
export function groupSelection(editor: Editor): void {
  const { place, controller } = editor;
  const names = selectedNames(editor);
  if (names.length === 0) return;
  const name = edits.freeStateName(controller, place, 'Sub-Machine');
  const position = sceneOf(controller, place).shapes.find(
    (shape) => shape.id.startsWith('s') && shape.name === names[0],
  )?.position;
  restructure(editor, 'Group', (pin) => edits.groupStates(pin, place, names, { name, position }), states(name));
}

/** Moves members of the shown machine into another, where they cover none of its boxes. */
export function moveInto(editor: Editor, names: readonly string[], into: edits.Path, options?: EditOptions): boolean {
  const target = { layer: editor.place.layer, path: into };
  const move = (controller: Controller): Controller => {
    const moved = edits.moveStates(pinned(controller, target), editor.place, names, into);
    const { shapes } = sceneOf(moved, target);
    const arrivals = shapes.filter(({ id }) => id.startsWith('s')).slice(-names.length);
    const taken = shapes.filter((shape) => !arrivals.includes(shape)).map(({ position }) => position);
    const placed = arrivals.map((shape) => {
      const position = freeSpot(shape.position, taken);
      taken.push(position);
      return { ...shape, position };
    });
    return withPositions(moved, target, placed);
  };
  return !edits.isSame(into, editor.place.path) && restructure(editor, 'Move into', move, options);
}

/** Makes a state the default of the shown machine. */
export function makeDefault(editor: Editor, name: string): void {
  restructure(editor, 'Set default', (pin) => edits.setDefault(pin, editor.place, [...editor.place.path, name]));
}

/** Stores new positions for some shapes. */
export function moveShapes(editor: Editor, shapes: readonly Shape[]): void {
  editor.edit('Move', (controller) => withPositions(pinned(controller, editor.place), editor.place, shapes), {
    layoutOnly: true,
  });
}

/** Lays the shown machine out afresh. */
export function layOut(editor: Editor): void {
  const { place } = editor;
  editor.opened++;
  editor.edit('Lay out', (controller) => withPositions(controller, place, sceneOf(controller, place, true).shapes), {
    layoutOnly: true,
  });
}

/** The names of the shown machine's members. */
export function memberNames({ controller, place }: Editor): string[] {
  return (
    edits
      .machineAt(controller.layers[edits.sourceOf(controller, place.layer)], place.path)
      ?.states?.map(({ name }) => name) ?? []
  );
}
