// A cycle is a chain of cause and effect that does not end. Many events from one cause are not one.
import type { Choice } from '../chart/chart.js';
import { FramechartError, MAX_FAN_OUT, MAX_TRANSITIONS, transitionCycle } from '../errors.js';
import { attempt, type Call, type Waiting } from './call.js';

/** A machine, which says how an error message names it and its state. */
interface Named {
  where(): string;
}

/** Whether the running chain has room for one more transition. If not, the cycle ends where it is. */
export function admit(call: Call, machine: Named): boolean {
  if (call.chain >= MAX_TRANSITIONS && !call.halted) {
    call.fail(transitionCycle(machine.where(), call.cycle ?? []));
    call.halted = true;
  }
  return !call.halted;
}

/** Adds a link to the chain: a microstep, or a timer of this type. Once a cycle is likely, it notes where. */
export function lengthen(call: Call, link: Choice | string): void {
  if (++call.chain >= MAX_TRANSITIONS / 2) noteLink(call, link);
}

function noteLink(call: Call, link: Choice | string): void {
  if (!call.cycle || call.chain === MAX_TRANSITIONS / 2) call.cycle = new Set();
  if (typeof link === 'string') call.cycle.add(link);
  else
    for (const each of link.transitions) call.cycle.add((each.target?.[0] ?? each.source).path.join('.') || '(root)');
}

/**
 * Goes back to the chain that a waiting event is in. A cycle that branches would fill the memory before any of its
 * chains grew long, so once `bred` events have come of other events, all that follow count as one chain.
 */
export function resumeChain(call: Call, { chain }: Waiting, bred: number): void {
  call.chain = bred > MAX_FAN_OUT ? Math.max(call.chain, MAX_TRANSITIONS / 2) + 1 : chain;
}

/** Machines that call each other nest this deep at most, which leaves the stack room for their hooks. */
export const MAX_NESTING = 200;

const MAX_POSTPONED = 1_000_000;

let postponed: (() => void)[] | undefined;

/** Runs work at the deepest nesting. What it asks of further machines runs after it, in a loop and not a recursion. */
export function runFlat(machine: Named, work: () => void): void {
  if (postponed) {
    if (postponed.push(work) <= MAX_POSTPONED) return;
    postponed.pop();
    throw new FramechartError(
      'TRANSITION_CYCLE',
      `${machine.where()}: machines have sent each other 1,000,000 events at one instant. Break it with a guard or a delay.`,
    );
  }
  postponed = [work];
  try {
    for (const each of postponed) attempt(each);
  } finally {
    postponed = undefined;
  }
}
