// What a chart's states play and set, read from their `meta` without trusting its shape.
import type { AnyStateNode } from 'xstate';
import type { Playing } from '../runtime/link/animator-adapter.js';

const isRef = (state: unknown): boolean =>
  typeof state === 'string' || (Array.isArray(state) && state.every((name) => typeof name === 'string'));

/** What a state's `meta.play` starts, each in full. Whatever is not of that form is left out. */
export function playsOf(node: AnyStateNode): Playing[] {
  return [node.meta?.play ?? []]
    .flat()
    .map((each) => (typeof each === 'string' ? { state: each } : each))
    .filter((each) => isRef(each?.state));
}

/** The parameters that a state's `meta.set` names, with their values. */
export function setsOf(node: AnyStateNode): [name: string, value: unknown][] {
  const set = node.meta?.set;
  return Object(set) === set && Object.getPrototypeOf(set) === Object.prototype ? Object.entries(set) : [];
}
