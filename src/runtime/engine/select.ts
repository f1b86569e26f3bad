import type { Choice, Question } from '../chart/chart.js';
import type { Place } from '../chart/place.js';
import { areRelated } from '../chart/tree.js';
import type { Args } from '../xstate/internals.js';
import type { Call } from './call.js';
import type { Watcher } from './watcher.js';

/** Asks guards in order, and returns the index of the first that passes, or -1. One that throws is false. */
export function firstToPass(call: Call, questions: Question[], args: Args, watcher: Watcher | undefined): number {
  for (let index = 0; index < questions.length; index++) {
    const question = questions[index];
    const { run } = question;
    call.slot = question.slot;
    try {
      if (watcher === undefined ? run(args, question.params) : watcher.ask(call, question, args)) return index;
    } catch (error) {
      call.fail(error);
    }
  }
  return -1;
}

function choiceOf(passed: Question[]): Choice | undefined {
  if (passed.length < 2) return passed[0];
  const transitions = passed.map(({ transition }) => transition);
  return { id: passed.map(({ id }) => id).join(), transitions, slot: passed[0].slot };
}

/** The first question, which has passed, and those that pass in other regions. Each hides its own line of states. */
function selectInRegions(call: Call, [first, ...rest]: Question[], args: Args, watcher?: Watcher): Choice {
  const passed = [first];
  for (const question of rest) {
    // They come in the order of a walk of the tree, so only the last that passed can be in the same line.
    const isHidden = areRelated((passed.at(-1) as Question).transition.source, question.transition.source);
    if (!isHidden && firstToPass(call, [question], args, watcher) === 0) passed.push(question);
  }
  return choiceOf(passed) as Choice;
}

/** Asks guards in order, once each, and returns what XState would select. The one at `passed` is known to pass. */
export function select(
  call: Call,
  place: Place,
  questions: Question[],
  args: Args,
  watcher: Watcher | undefined,
  passed = -1,
): Choice | undefined {
  const first = passed < 0 ? firstToPass(call, questions, args, watcher) : passed;
  if (first < 0) return undefined;
  return place.isParallel ? selectInRegions(call, questions.slice(first), args, watcher) : questions[first];
}

/** A choice with its transitions thinned or put in another order. */
function revised({ id, slot }: Choice, transitions: Choice['transitions']): Choice | undefined {
  return transitions.length > 0 ? { id: `${id}'`, transitions, slot } : undefined;
}

/** The `interrupt` transitions that pass, outermost first. */
export function selectInterrupt(
  call: Call,
  place: Place,
  watcher: Watcher | undefined,
  passed = -1,
): Choice | undefined {
  call.isInterrupt = true;
  const choice = select(call, place, place.interrupts, call.args, watcher, passed);
  call.isInterrupt = false;
  if (choice === undefined || choice.transitions.length === 1) return choice;
  return revised(
    choice,
    choice.transitions.toSorted((a, b) => a.source.path.length - b.source.path.length),
  );
}

/** The transitions that grant a request, without those whose targets are already active. */
export function selectRequest(
  call: Call,
  place: Place,
  type: string,
  watcher: Watcher | undefined,
): Choice | undefined {
  const questions = place.onRequest(type);
  if (questions.length === 1 && !questions[0].isGuarded) return questions[0];
  call.requested = type;
  const choice = select(call, place, questions, call.args, watcher);
  call.requested = undefined;
  return choice && withoutReached(place, choice);
}

function withoutReached(place: Place, choice: Choice): Choice | undefined {
  const left = choice.transitions.filter((each) => !place.hasReached(each));
  return left.length === choice.transitions.length ? choice : revised(choice, left);
}

/** The `always` transitions that pass. XState asks them leaf by leaf. */
export function selectAlways(call: Call, chains: Question[][], args: Args, watcher?: Watcher): Choice | undefined {
  const passed: Question[] = [];
  for (const chain of chains) {
    const first = firstToPass(call, chain, args, watcher);
    if (first >= 0 && !passed.some(({ id }) => id === chain[first].id)) passed.push(chain[first]);
  }
  return choiceOf(passed);
}
