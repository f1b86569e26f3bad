import type { Choice, Question } from '../chart/chart.js';
import type { Place } from '../chart/place.js';
import { areRelated } from '../chart/tree.js';
import type { Args } from '../xstate/internals.js';
import type { Call } from './call.js';
import type { Watcher } from './watcher.js';

/** Asks a guard. One that throws is false. */
function ask(call: Call, question: Question, args: Args, watcher: Watcher | undefined): boolean {
  const { run, params, slot } = question;
  const { errors } = call;
  let passed = false;
  call.slot = slot;
  try {
    if (run(args, params)) passed = true;
  } catch (error) {
    call.fail(error);
  }
  watcher?.asked(question.transition, passed, call.errors > errors);
  return passed;
}

/** The index of the first guard that passes, or -1. */
export function firstToPass(call: Call, questions: Question[], args: Args, watcher: Watcher | undefined): number {
  for (let index = 0; index < questions.length; index++) if (ask(call, questions[index], args, watcher)) return index;
  return -1;
}

/** Several questions that have passed, as one choice. */
export function choiceOf(passed: readonly Question[]): Choice | undefined {
  if (passed.length < 2) return passed[0];
  const transitions = passed.map(({ transition }) => transition);
  return { id: passed.map(({ id }) => id).join(), transitions, slot: passed[0].slot };
}

/**
 * The question at `first`, which has passed, and the later ones that pass in other regions. A transition hides those
 * of its own state, of the states around it, and of the states inside it.
 */
export function passingFrom(
  call: Call,
  questions: Question[],
  first: number,
  args: Args,
  watcher: Watcher | undefined,
): Question[] {
  const passed = [questions[first]];
  for (const question of questions.slice(first + 1)) {
    const isHidden = passed.some(({ transition }) => areRelated(transition.source, question.transition.source));
    if (!isHidden && ask(call, question, args, watcher)) passed.push(question);
  }
  return passed;
}

/** Asks guards in order, once each, and returns what XState would select for an event that is sent. */
export function selectSent(call: Call, place: Place, args: Args, watcher: Watcher | undefined): Choice | undefined {
  const questions = place.onEvent(args.event.type);
  const first = firstToPass(call, questions, args, watcher);
  if (first < 0) return undefined;
  return place.isParallel ? choiceOf(passingFrom(call, questions, first, args, watcher)) : questions[first];
}

/** The same for `always` transitions, which XState asks leaf by leaf. */
export function selectAlways(call: Call, place: Place, args: Args, watcher: Watcher | undefined): Choice | undefined {
  const passed: Question[] = [];
  for (const chain of place.always) {
    const first = firstToPass(call, chain, args, watcher);
    if (first >= 0 && !passed.some(({ id }) => id === chain[first].id)) passed.push(chain[first]);
  }
  return choiceOf(passed);
}
