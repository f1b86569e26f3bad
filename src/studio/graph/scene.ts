// One machine as the graph draws it. Like Unity's window, it shows one level at a time.
import type { Controller, Transition } from 'framechart/three';
import {
  type Address,
  defaultOf,
  destinationOf,
  isSubMachine,
  type Machine,
  type Member,
  machineAt,
  membersOf,
  motionAt,
  type Path,
  type Position,
  placeStates,
  scopeOf,
  sourceOf,
  startsWith,
  type TransitionAddress,
  type TransitionList,
  transitionsIn,
} from '../../controller/edits/index.js';
import type { BuiltInBox } from '../work/selection.js';
import { arrange, freeSpot } from './arrange.js';

/** A state, a sub-machine or one of a machine's own boxes. */
export interface Shape {
  /** A `BuiltInBox`, or `s` and the member's index. */
  readonly id: string;
  readonly kind: BuiltInBox | 'state' | 'machine';
  readonly name: string;
  readonly caption: string;
  readonly isDefault: boolean;
  readonly position: Position;
}

/** All the transitions from one shape to another. The one from Entry to the default state may have none. */
export interface Arrow {
  readonly id: string;
  readonly source: string;
  readonly target: string;
  readonly transitions: { at: TransitionAddress; transition: Transition }[];
  isDefault?: boolean;
}

/** What the graph draws. */
export interface Scene {
  readonly shapes: readonly Shape[];
  readonly arrows: readonly Arrow[];
  /** Whether every shape's position is stored in the controller. */
  readonly isPlaced: boolean;
  /** The shape that is, holds or leads up to a path. */
  shapeAt(path: Path): string;
}

/** What a machine's own boxes are called. */
export const BOX_NAMES = { entry: 'Entry', exit: 'Exit', anyState: 'Any State', parent: '(Up)' } as const;

/** A transition's conditions, in a few words. */
export function conditionsOf({ when = [], exitTime }: Transition): string {
  const tests = when.map(([name, comparison, value]) => {
    if (typeof value === 'number') return `${name} ${comparison} ${Number(value.toPrecision(6))}`;
    return !comparison || (comparison === '==') === value ? name : `not ${name}`;
  });
  return [...tests, ...(exitTime === undefined ? [] : [`at ${Math.round(exitTime * 100)}%`])].join(', ');
}

/** Lays a machine out. Stored positions stand, unless `afresh`. */
export function sceneOf(controller: Controller, { layer: shown, path }: Address, afresh = false): Scene {
  const layer = sourceOf(controller, shown);
  const top = controller.layers[layer];
  const machine: Machine = machineAt(top, path) ?? { name: '' };
  const members = machine.states ?? [];
  const ids = new Map(members.map(({ name }, index) => [name, `s${index}`]));
  const shapeAt = (at: Path): string => (startsWith(at, path) ? (ids.get(at[path.length]) ?? 'entry') : 'parent');

  const arrows = new Map<string, Arrow>();
  const arrow = (source: string, target: string): Arrow => {
    const id = `${source}-${target}`;
    return arrows.get(id) ?? (arrows.set(id, { id, source, target, transitions: [] }).get(id) as Arrow);
  };
  const start = top && defaultOf(top, path);
  if (start) arrow('entry', shapeAt(start)).isDefault = true;
  const draw = (list: TransitionList, source: string): void =>
    transitionsIn(controller, list).forEach((transition, index) => {
      const to = destinationOf(controller, list, transition);
      const scope = scopeOf(list);
      const isOwn = scope.length === path.length && startsWith(scope, path);
      if (to === 'exit' && !isOwn) return;
      const target = to === 'exit' ? 'exit' : shapeAt(to);
      if ((source === target && !isOwn) || (source === 'anyState' && target === 'parent')) return;
      arrow(source, target).transitions.push({ at: { ...list, index }, transition });
    });
  draw({ layer, path, list: 'entry' }, 'entry');
  draw({ layer, path: [], list: 'anyState' }, 'anyState');
  for (const each of top ? membersOf(top) : []) {
    const isSelf = each.path.length === path.length && startsWith(each.path, path);
    if (!isSelf) draw({ layer, path: each.path, list: 'transitions' }, shapeAt(each.path));
  }

  const captionOf = (member: Member): string => {
    if (isSubMachine(member)) return `${member.states.length} inside`;
    const { clip, blend } = motionAt(controller, { layer: shown, path: [...path, member.name], children: [] }) ?? {};
    return blend
      ? `${blend.type === 'gait' ? 'Gait' : 'Blend'} of ${blend.children.length}`
      : clip === undefined
        ? 'No motion'
        : clip === member.name
          ? ''
          : clip;
  };
  const box = (id: BuiltInBox) => ({
    id,
    kind: id,
    name: id === 'parent' ? `(Up) ${path.at(-2) ?? top.name}` : BOX_NAMES[id],
    caption: '',
    isDefault: false,
    position: machine.positions?.[id],
  });
  const stored = [
    box('entry'),
    box('anyState'),
    ...(path.length > 0 ? [box('parent')] : []),
    ...members.map((member, index) => ({
      id: `s${index}`,
      kind: isSubMachine(member) ? ('machine' as const) : ('state' as const),
      name: member.name,
      caption: captionOf(member),
      isDefault: !!start && shapeAt(start) === `s${index}`,
      position: member.position,
    })),
    box('exit'),
  ];
  const taken = afresh ? [] : stored.flatMap(({ position }) => (position ? [position] : []));
  const isPlaced = taken.length === stored.length;
  const auto = isPlaced
    ? undefined
    : arrange(
        stored.map(({ id }) => id),
        [...arrows.values()],
      );
  const isMixed = taken.length > 0;
  const shapes = stored.map((shape): Shape => {
    if (shape.position && !afresh) return shape as Shape;
    const wanted = auto?.get(shape.id) as Position;
    return { ...shape, position: isMixed ? taken[taken.push(freeSpot(wanted, taken)) - 1] : wanted };
  });
  return { shapes, arrows: [...arrows.values()], isPlaced, shapeAt };
}

/** A controller with these shapes' positions stored. */
export function withPositions(controller: Controller, machine: Address, shapes: readonly Shape[]): Controller {
  const isMember = ({ kind }: Shape): boolean => kind === 'state' || kind === 'machine';
  const members = new Map(shapes.filter(isMember).map(({ name, position }) => [name, position]));
  return placeStates(
    controller,
    machine,
    members,
    Object.fromEntries(shapes.filter((shape) => !isMember(shape)).map(({ id, position }) => [id, position])),
  );
}

/** A controller with a machine's layout stored as it is shown, so that the next edit does not shuffle it. */
export function pinned(controller: Controller, machine: Address): Controller {
  const { shapes, isPlaced } = sceneOf(controller, machine);
  return isPlaced ? controller : withPositions(controller, machine, shapes);
}
