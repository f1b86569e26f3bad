import type { Position } from '../../controller/edits/index.js';
import type { Studio } from '../context.js';
import * as actions from './actions.js';
import type { Shape } from './scene.js';

/** Something to do in the graph. The menu and the keyboard both go by this list. */
export interface Command {
  readonly name: string;
  /** As the menu shows it, such as `Ctrl+D`. */
  readonly key: string;
  run(): void;
}

/** What only the view can do. */
export interface GraphControls {
  startLink(from: Shape): void;
  fit(): void;
}

/** Puts the cursor in the inspector's first field, once that has been drawn. */
export function focusInspector(): void {
  setTimeout(() => {
    const field = document.querySelector<HTMLInputElement>('.studio-inspector :is(input, select, button)');
    field?.focus();
    field?.select?.();
  });
}

/** Goes into a sub-machine, up out of one, or to the inspector of anything else. */
export function openShape({ editor }: Studio, shape: Shape | undefined): void {
  const { path } = editor.place;
  if (shape?.kind === 'machine') editor.go({ path: [...path, shape.name] });
  else if (shape?.kind === 'parent') editor.reveal(editor.place);
  else focusInspector();
}

/** What can be done with these shapes selected. New states go to `spot`. */
export function commandsFor(
  studio: Studio,
  selected: readonly Shape[],
  view: GraphControls,
  spot?: Position,
): { own: Command[]; general: Command[] } {
  const { editor, player } = studio;
  const { layer, path, selection } = editor.place;
  const one = selected.length === 1 ? selected[0] : undefined;
  const hasMembers = selection?.kind === 'states';
  const list = (...entries: [holds: unknown, name: string, key: string, run: () => void][]): Command[] =>
    entries.flatMap(([holds, name, key, run]) => (holds ? { name, key, run } : []));
  const all = (): void => {
    const names = actions.memberNames(editor);
    editor.select(names.length > 0 ? { kind: 'states', names } : undefined);
  };
  return {
    own: list(
      [one && actions.listFrom(editor, one), 'Make transition', 'T', () => view.startLink(one as Shape)],
      [one && hasMembers, 'Play', 'P', () => player.play({ layer, path: [...path, one?.name as string] })],
      [one && hasMembers, 'Set as default', 'D', () => actions.makeDefault(editor, one?.name as string)],
      [one && hasMembers, 'Rename', 'F2', focusInspector],
      [hasMembers, 'Duplicate', 'Ctrl+D', () => actions.duplicateSelection(editor)],
      [hasMembers, 'Group in a sub-machine', 'Ctrl+G', () => actions.groupSelection(editor)],
      [hasMembers || selection?.kind === 'transition', 'Delete', 'Delete', () => actions.removeSelection(editor)],
    ),
    general: list(
      [true, 'New state', 'N', () => actions.addMember(editor, 'state', spot)],
      [true, 'New blend tree', 'B', () => actions.addMember(editor, 'blend', spot)],
      [true, 'New sub-machine', 'M', () => actions.addMember(editor, 'machine', spot)],
      [true, 'Select all', 'Ctrl+A', all],
      [true, 'Show all', 'A', view.fit],
      [true, 'Lay out', 'L', () => actions.layOut(editor)],
      [path.length > 0, 'Go up', 'U', () => editor.reveal(editor.place)],
    ),
  };
}

/** The nearest shape in a direction, with those straight ahead counting as nearer. */
export function neighbour(shapes: readonly Shape[], from: Shape, [dx, dy]: Position): Shape | undefined {
  const costs = shapes.map(({ position }) => {
    const [x, y] = [position[0] - from.position[0], position[1] - from.position[1]];
    const ahead = x * dx + y * dy;
    return ahead > 0 ? ahead + 2 * Math.abs(x * dy - y * dx) : Infinity;
  });
  const least = costs.reduce((a, b) => Math.min(a, b), Infinity);
  return least === Infinity ? undefined : shapes[costs.indexOf(least)];
}
