// Edits to transitions, and to the routes of Entry and Exit.
import type { Controller, Layer, Transition } from '../controller.js';
import { type Patch, patched, refusal, reordered } from './copying.js';
import { refTo, resolve } from './references.js';
import { type Address, isSubMachine, machineAt, memberAt, type Path, sourceOf, withNode } from './tree.js';

/** A list of transitions: a state's or sub-machine's own, a machine's `entry`, or with the empty path, `anyState`. */
export interface TransitionList extends Address {
  readonly list: 'transitions' | 'entry' | 'anyState';
}

/** One transition. */
export interface TransitionAddress extends TransitionList {
  readonly index: number;
}

/** Where a transition leads: a path, or the Exit of the machine that holds its source. */
export type Destination = Path | 'exit';

type Owner = { name: string } & { readonly [list in TransitionList['list']]?: readonly Transition[] };

const topOf = (controller: Controller, { layer }: Address): Layer => controller.layers[sourceOf(controller, layer)];

/** The machine in which a list's names are read, and whose Exit it leads to. */
export function scopeOf({ path, list }: TransitionList): Path {
  return list === 'transitions' ? path.slice(0, -1) : path;
}

/** The transitions in a list, in the order in which they are tried. */
export function transitionsIn(controller: Controller, at: TransitionList): readonly Transition[] {
  const top = topOf(controller, at);
  return ((memberAt(top, at.path) ?? machineAt(top, at.path)) as Owner | undefined)?.[at.list] ?? [];
}

/** Whether a list holds routes, which have conditions and no timing. */
export function holdsRoutes(controller: Controller, at: TransitionList): boolean {
  const member = memberAt(topOf(controller, at), at.path);
  return at.list === 'entry' || (!!member && isSubMachine(member));
}

/** Where a transition of a list leads. */
export function destinationOf(controller: Controller, at: TransitionList, { to }: Transition): Destination {
  return to === undefined ? 'exit' : (resolve(topOf(controller, at), to, scopeOf(at)) ?? []);
}

function aim(controller: Controller, at: TransitionList, to: Destination): Patch<Transition> {
  if (to === 'exit') return { to: undefined, exit: true };
  return { to: refTo(topOf(controller, at), to, scopeOf(at)), exit: undefined };
}

function withList(
  controller: Controller,
  at: TransitionList,
  change: (list: readonly Transition[]) => readonly Transition[],
): Controller {
  return withNode<Owner>(controller, at, (owner) => {
    const list = change(owner[at.list] ?? []);
    return patched(owner, { [at.list]: list.length > 0 ? list : undefined });
  });
}

/** Adds a transition at the end of a list. */
export function addTransition(
  controller: Controller,
  at: TransitionList,
  to: Destination,
  settings: Omit<Transition, 'to' | 'exit'> = {},
): Controller {
  const added = patched<Transition>({}, { ...aim(controller, at, to), ...settings });
  return withList(controller, at, (list) => [...list, added]);
}

/** Changes a transition's conditions or timing. */
export function updateTransition(controller: Controller, at: TransitionAddress, patch: Patch<Transition>): Controller {
  return withList(controller, at, (list) => {
    if (!list[at.index]) throw refusal(`There is no transition ${at.index + 1} here.`);
    return list.with(at.index, patched(list[at.index], patch));
  });
}

/** Sends a transition somewhere else. */
export function redirectTransition(controller: Controller, at: TransitionAddress, to: Destination): Controller {
  return updateTransition(controller, at, aim(controller, at, to));
}

/** Gives a transition another place in the order. */
export function moveTransition(controller: Controller, at: TransitionAddress, to: number): Controller {
  return withList(controller, at, (list) => reordered(list, at.index, to));
}

/** Removes transitions, from any number of lists. */
export function removeTransitions(controller: Controller, all: readonly TransitionAddress[]): Controller {
  return all
    .toSorted((a, b) => b.index - a.index)
    .reduce((result, at) => withList(result, at, (list) => list.toSpliced(at.index, 1)), controller);
}
