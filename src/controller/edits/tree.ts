// Finding and replacing a layer's states by their paths.
import { quote } from '../../runtime/errors.js';
import type { AnimatorState, Controller, Layer, SubMachine } from '../controller.js';
import { mapped, patched, refusal } from './copying.js';

/** Names from a layer's top. The empty path is the layer itself. */
export type Path = readonly string[];

/** What a machine holds. */
export type Member = AnimatorState | SubMachine;

/** What holds states. */
export type Machine = Layer | SubMachine;

/** A state or machine of a controller. */
export interface Address {
  readonly layer: number;
  readonly path: Path;
}

/** Whether a member is a sub-machine. */
export function isSubMachine(member: Member): member is SubMachine {
  return 'states' in member;
}

/** Whether `path` is `ancestor`, or lies inside it. */
export function startsWith(path: Path, ancestor: Path): boolean {
  return ancestor.length <= path.length && ancestor.every((name, depth) => name === path[depth]);
}

/** The index of the layer that holds a layer's states: its own, unless it is synced. */
export function sourceOf({ layers }: Controller, layer: number): number {
  const ref = layers[layer]?.sync?.layer ?? layer;
  return typeof ref === 'number' ? ref : layers.findIndex(({ name, sync }) => name === ref && !sync);
}

const indexes = new WeakMap<readonly Member[], Map<string, Member>>();

function childOf(holder: Machine | Member | undefined, name: string): Member | undefined {
  const states = (holder as Machine | undefined)?.states;
  if (!states) return undefined;
  if (!indexes.has(states)) indexes.set(states, new Map(states.map((member) => [member.name, member])));
  return indexes.get(states)?.get(name);
}

/** The state or sub-machine at a path that is not empty. */
export function memberAt(layer: Layer | undefined, path: Path): Member | undefined {
  return path.length > 0 ? (path.reduce<Machine | Member | undefined>(childOf, layer) as Member) : undefined;
}

/** The sub-machine at a path, or the layer for the empty one. */
export function machineAt(layer: Layer | undefined, path: Path): Machine | undefined {
  const member = memberAt(layer, path);
  return path.length === 0 ? layer : member && isSubMachine(member) ? member : undefined;
}

/** Everything in a machine at any depth, in document order. `above` is the machine's own path. */
export function membersOf(machine: Machine, above: Path = []): { path: Path; member: Member }[] {
  return (machine.states ?? []).flatMap((member) => {
    const path = [...above, member.name];
    return [{ path, member }, ...(isSubMachine(member) ? membersOf(member, path) : [])];
  });
}

/** A controller with one layer changed. */
export function withLayer(controller: Controller, index: number, change: (layer: Layer) => Layer): Controller {
  if (!controller.layers[index]) throw refusal(`There is no layer ${index}.`);
  return patched(controller, {
    layers: mapped(controller.layers, (layer, at) => (at === index ? change(layer) : layer)),
  });
}

/** A layer with what lies at a path changed. The caller says what that is. */
export function changedAt<T extends Machine | Member>(layer: Layer, path: Path, change: (found: T) => T): Layer {
  const visit = (holder: Machine | Member, depth: number): Machine | Member => {
    if (depth === path.length) return change(holder as T);
    const child = childOf(holder, path[depth]);
    if (!child) throw refusal(`There is no state ${quote(path.join(' / '))}.`);
    const next = visit(child, depth + 1) as Member;
    const states = (holder as SubMachine).states.map((member) => (member === child ? next : member));
    return next === child ? holder : { ...holder, states };
  };
  return visit(layer, 0) as Layer;
}

/** A controller with what lies at an address changed. In a synced layer, that is in its source. */
export function withNode<T extends Machine | Member>(
  controller: Controller,
  { layer, path }: Address,
  change: (found: T) => T,
): Controller {
  return withLayer(controller, sourceOf(controller, layer), (source) => changedAt(source, path, change));
}
