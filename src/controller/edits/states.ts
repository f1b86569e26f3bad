// Edits to states and sub-machines.
import { quote } from '../../runtime/errors.js';
import type { AnimatorState, Controller, Layer, MachinePositions, Position, SubMachine } from '../controller.js';
import { freeName, isSame, mapped, type Patch, patched, refusal } from './copying.js';
import { checkName } from './naming.js';
import { defaultOf, rearranged, refTo } from './references.js';
import {
  type Address,
  changedAt,
  type Machine,
  type Member,
  machineAt,
  type Path,
  sourceOf,
  startsWith,
  withNode,
} from './tree.js';

/** How far a copy lies from its original, in the graph. */
const COPY_OFFSET = 60;

function holder(
  controller: Controller,
  { layer, path }: Address,
): { index: number; top: Layer; members: readonly Member[] } {
  const index = sourceOf(controller, layer);
  const top = controller.layers[index];
  const machine = machineAt(top, path);
  if (!machine) throw refusal(`There is no sub-machine ${quote(path.join(' / '))}.`);
  return { index, top, members: machine.states ?? [] };
}

function withMembers(layer: Layer, path: Path, change: (members: readonly Member[]) => readonly Member[]): Layer {
  return changedAt<Machine>(layer, path, (machine) => ({ ...machine, states: change(machine.states ?? []) }));
}

/** The name that a new member of a machine gets, if it asks for `wanted`. */
export function freeStateName(controller: Controller, machine: Address, wanted: string): string {
  return freeName(
    wanted,
    holder(controller, machine).members.map(({ name }) => name),
  );
}

/** Adds a state or an empty sub-machine, with no transitions yet. If its name is taken, it is numbered. */
export function addState(controller: Controller, machine: Address, member: Member): Controller {
  const { index, top } = holder(controller, machine);
  const named = { ...member, name: freeStateName(controller, machine, member.name) };
  return rearranged(
    controller,
    index,
    withMembers(top, machine.path, (members) => [...members, named]),
  );
}

/** Removes members of a machine, and every transition that leads to them or into them. */
export function removeStates(controller: Controller, machine: Address, names: readonly string[]): Controller {
  const { index, top } = holder(controller, machine);
  const doomed = new Set(names);
  const after = withMembers(top, machine.path, (members) => members.filter(({ name }) => !doomed.has(name)));
  return rearranged(controller, index, after, { removed: names.map((name) => [...machine.path, name]) });
}

/** Renames a state or sub-machine, and every reference to it. */
export function renameState(controller: Controller, { layer, path }: Address, name: string): Controller {
  if (name === path.at(-1)) return controller;
  const to = [...path.slice(0, -1), name];
  const { index, top } = holder(controller, { layer, path: path.slice(0, -1) });
  const siblings = (machineAt(top, path.slice(0, -1))?.states ?? []).filter((member) => member.name !== path.at(-1));
  checkName(
    'state',
    name,
    siblings.map((member) => member.name),
    ' here',
  );
  const after = changedAt<Member>(top, path, (member) => ({ ...member, name }));
  return rearranged(controller, index, after, { moved: [[path, to]] });
}

/** Makes the state at `target` the one that a machine's Entry leads to. */
export function setDefault(controller: Controller, machine: Address, target: Path): Controller {
  const { top } = holder(controller, machine);
  if (isSame(defaultOf(top, machine.path), target)) return controller;
  return withNode<Machine>(controller, machine, (found) =>
    patched(found, { initial: refTo(top, target, machine.path, true) }),
  );
}

/** Moves members of a machine into another of the same layer. Their transitions, and the layer's default, go with them. */
export function moveStates(controller: Controller, machine: Address, names: readonly string[], into: Path): Controller {
  if (isSame(into, machine.path)) return controller;
  if (names.some((name) => startsWith(into, [...machine.path, name]))) {
    throw refusal('A sub-machine cannot be moved into itself.');
  }
  const { index, top, members } = holder(controller, machine);
  const taken = holder(controller, { ...machine, path: into }).members.map(({ name }) => name);
  const moving = new Set(names);
  const moved: [Path, Path][] = [];
  const arrivals = members
    .filter(({ name }) => moving.has(name))
    .map((member) => {
      const name = freeName(member.name, taken);
      taken.push(name);
      moved.push([
        [...machine.path, member.name],
        [...into, name],
      ]);
      return { ...member, name };
    });
  const without = withMembers(top, machine.path, (all) => all.filter(({ name }) => !moving.has(name)));
  const result = rearranged(
    controller,
    index,
    withMembers(without, into, (all) => [...all, ...arrivals]),
    { moved },
  );

  // A default that is only the first in its list would otherwise pass to whichever is first now.
  const start = defaultOf(top, machine.path);
  const move = start && moved.find(([from]) => startsWith(start, from));
  const target = move ? [...move[1], ...start.slice(move[0].length)] : start;
  return target && startsWith(target, machine.path) ? setDefault(result, machine, target) : result;
}

/** Puts members of a machine in a new sub-machine there. */
export function groupStates(
  controller: Controller,
  machine: Address,
  names: readonly string[],
  group: Pick<SubMachine, 'name' | 'position'>,
): Controller {
  const name = freeStateName(controller, machine, group.name);
  return moveStates(addState(controller, machine, { ...group, name, states: [] }), machine, names, [
    ...machine.path,
    name,
  ]);
}

/** Adds a copy of each of some members, at the end of their machine. */
export function duplicateStates(controller: Controller, machine: Address, names: readonly string[]): Controller {
  const { index, top, members } = holder(controller, machine);
  const taken = members.map(({ name }) => name);
  const copied: [Path, Path][] = [];
  const copies = members
    .filter(({ name }) => names.includes(name))
    .map((member) => {
      const name = freeName(member.name, taken);
      taken.push(name);
      copied.push([
        [...machine.path, member.name],
        [...machine.path, name],
      ]);
      const { position } = member;
      return patched<Member>(member, {
        name,
        position: position && [position[0] + COPY_OFFSET, position[1] + COPY_OFFSET],
      });
    });
  return rearranged(
    controller,
    index,
    withMembers(top, machine.path, (all) => [...all, ...copies]),
    { copied },
  );
}

/** Changes a state's own settings. */
export function updateState(
  controller: Controller,
  state: Address,
  patch: Patch<Omit<AnimatorState, 'name' | 'transitions'>>,
): Controller {
  return withNode<AnimatorState>(controller, state, (found) => patched(found, patch));
}

/** Sets where a machine's members, by name, and its own boxes are drawn. */
export function placeStates(
  controller: Controller,
  machine: Address,
  members: ReadonlyMap<string, Position>,
  boxes: MachinePositions = {},
): Controller {
  return withNode<Machine>(controller, machine, (found) =>
    patched(found, {
      states:
        found.states &&
        mapped(found.states, (member) =>
          patched<Member>(member, { position: members.get(member.name) ?? member.position }),
        ),
      positions: Object.keys(boxes).length > 0 ? { ...found.positions, ...boxes } : found.positions,
    }),
  );
}
