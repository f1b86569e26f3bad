// A cycle is a chain of cause and effect that does not end. Many events from one cause are not one.
import type { Selection } from '../chart/chart.js';
import { MAX_FAN_OUT, MAX_TRANSITIONS, transitionCycle } from '../errors.js';
import { attempt, type Call } from './call.js';

/** Whether the running chain has room for one more transition. If not, the cycle ends where it is. */
export function mayContinue(call: Call, machine: { where(): string }): boolean {
  if (call.chain >= MAX_TRANSITIONS && !call.halted) {
    call.fail(transitionCycle(machine.where(), call.cycle ?? []));
    call.halted = true;
  }
  return call.halted === false;
}

/** Adds a microstep to the running chain. */
export function countTransition(call: Call, selection: Selection): void {
  if (++call.chain >= MAX_TRANSITIONS / 2) noteInCycle(call, selection);
}

/** Notes the states of a microstep, or the event of a timer, in a chain that is long enough to look like a cycle. */
export function noteInCycle(call: Call, cause: Selection | string): void {
  if (!call.cycle || call.chain === MAX_TRANSITIONS / 2) call.cycle = new Set();
  if (typeof cause === 'string') call.cycle.add(cause);
  else
    for (const { target, source } of cause.transitions)
      call.cycle.add((target?.[0] ?? source).path.join('.') || '(root)');
}

/**
 * Goes back to the chain that a waiting event is in. A cycle that branches would fill the memory before any of its
 * chains grew long, so once `descendants` events have come of other events, all that follow count as one chain.
 */
export function resumeChain(call: Call, chain: number, descendants: number): void {
  call.chain = descendants > MAX_FAN_OUT ? Math.max(call.chain, MAX_TRANSITIONS / 2) + 1 : chain;
}

/** Machines that send to each other nest this deep at most, which leaves the stack room for their hooks. */
export const MAX_NESTING = 200;

let postponed: (() => void)[] | undefined;

/** Runs work at the deepest nesting. What it asks of further machines runs after it, in a loop and not a recursion. */
export function runFlat(machine: { where(): string }, work: () => void): void {
  if (postponed && postponed.length > MAX_FAN_OUT * 10) throw transitionCycle(machine.where(), ['other machines']);
  if (postponed?.push(work)) return;
  postponed = [work];
  try {
    for (const each of postponed) attempt(each);
  } finally {
    postponed = undefined;
  }
}
