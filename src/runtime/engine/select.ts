import type { Candidate, Selection } from '../chart/chart.js';
import type { Configuration } from '../chart/configuration.js';
import { areRelated } from '../chart/tree.js';
import type { Args } from '../xstate/internals.js';
import type { Call } from './call.js';
import type { Watcher } from './watcher.js';

/** Asks guards in order, and returns the index of the first that passes, or -1. One that throws is false. */
export function firstToPass(call: Call, candidates: Candidate[], args: Args, watcher: Watcher | undefined): number {
  for (let index = 0; index < candidates.length; index++) {
    const candidate = candidates[index];
    const { run } = candidate;
    call.slot = candidate.slot;
    try {
      if (watcher === undefined ? run(args, candidate.params) : watcher.ask(call, candidate, args)) return index;
    } catch (error) {
      call.fail(error);
    }
  }
  return -1;
}

function selectionOf(passed: Candidate[]): Selection | undefined {
  if (passed.length < 2) return passed[0];
  const transitions = passed.map(({ transition }) => transition);
  return { id: passed.map(({ id }) => id).join(), transitions, slot: passed[0].slot };
}

/** The first question, which has passed, and those that pass in other regions. Each hides its own line of states. */
function selectInRegions(call: Call, [first, ...rest]: Candidate[], args: Args, watcher?: Watcher): Selection {
  const passed = [first];
  for (const candidate of rest) {
    // They come in the order of a walk of the tree, so only the last that passed can be in the same line.
    const isHidden = areRelated((passed.at(-1) as Candidate).transition.source, candidate.transition.source);
    if (!isHidden && firstToPass(call, [candidate], args, watcher) === 0) passed.push(candidate);
  }
  return selectionOf(passed) as Selection;
}

/** Asks guards in order, once each, and returns what XState would select. The one at `passed` is known to pass. */
export function select(
  call: Call,
  configuration: Configuration,
  candidates: Candidate[],
  args: Args,
  watcher: Watcher | undefined,
  passed = -1,
): Selection | undefined {
  const first = passed < 0 ? firstToPass(call, candidates, args, watcher) : passed;
  if (first < 0) return undefined;
  return configuration.chart.hasRegions
    ? selectInRegions(call, candidates.slice(first), args, watcher)
    : candidates[first];
}

/** A choice with its transitions thinned or put in another order. */
function revised({ id, slot }: Selection, transitions: Selection['transitions']): Selection | undefined {
  return transitions.length > 0 ? { id: `${id}'`, transitions, slot } : undefined;
}

/** The `interrupt` transitions that pass, outermost first. */
export function selectInterrupt(
  call: Call,
  configuration: Configuration,
  watcher: Watcher | undefined,
  passed = -1,
): Selection | undefined {
  call.isInterrupt = true;
  const selection = select(call, configuration, configuration.lists.interrupts, call.args, watcher, passed);
  call.isInterrupt = false;
  if (selection === undefined || selection.transitions.length === 1) return selection;
  return revised(
    selection,
    selection.transitions.toSorted((a, b) => a.source.path.length - b.source.path.length),
  );
}

/** The transitions that grant a request, without those whose targets are already active. */
export function selectRequest(
  call: Call,
  configuration: Configuration,
  type: string,
  watcher: Watcher | undefined,
): Selection | undefined {
  const candidates = configuration.onRequest(type);
  if (candidates.length === 1 && !candidates[0].transition.guard) return candidates[0];
  call.requested = type;
  const selection = select(call, configuration, candidates, call.args, watcher);
  call.requested = undefined;
  return selection && withoutReached(configuration, selection);
}

function withoutReached(configuration: Configuration, selection: Selection): Selection | undefined {
  const left = selection.transitions.filter((each) => !configuration.hasReached(each));
  return left.length === selection.transitions.length ? selection : revised(selection, left);
}

/** The `always` transitions that pass. XState asks them leaf by leaf. */
export function selectAlways(call: Call, chains: Candidate[][], args: Args, watcher?: Watcher): Selection | undefined {
  const passed: Candidate[] = [];
  for (const chain of chains) {
    const first = firstToPass(call, chain, args, watcher);
    if (first >= 0 && !passed.some(({ id }) => id === chain[first].id)) passed.push(chain[first]);
  }
  return selectionOf(passed);
}
