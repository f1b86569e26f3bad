// Events that wait their turn: in the queue of a running call, or on a timer.
import type { AnyEventObject } from 'xstate';
import type { Clock } from '../time/clock.js';
import { NO_DELAY, SAME_INSTANT } from '../time/seconds.js';
import type { ActorInside } from '../xstate/internals.js';
import type { Call } from './call.js';
import { mayContinue, noteInCycle, resumeChain } from './chains.js';

/** The machine that the events are for. */
export interface Receiver {
  readonly clock: Clock;
  where(): string;
  handle(call: Call, event: AnyEventObject): void;
}

/** Handles the events that hooks have sent, and returns whether it had to break a cycle. */
export function drain(call: Call, machine: Receiver): boolean {
  const { queue } = call;
  for (const length = queue?.length; queue && call.handled < queue.length; ) {
    const [event, chain] = queue[call.handled++];
    resumeChain(call, chain, queue.length - (length as number));
    machine.handle(call, event);
  }
  const { halted } = call;
  call.queue = undefined;
  call.chain = call.handled = 0;
  call.halted = false;
  return halted;
}

/** Fires the timers that are due by a time. The clock stops at each deadline on the way, so that leftover time carries. */
export function fireTimers(call: Call, machine: Receiver, coarse: number, fine: number): void {
  const { clock } = machine;
  for (let timer = clock.timers, round = 0, chain = 0; timer; timer = clock.timers) {
    const left = coarse - timer.coarse + (fine - timer.fine);
    if (left < -SAME_INSTANT) return;
    clock.times[clock.at] = left > SAME_INSTANT ? timer.coarse : coarse;
    clock.times[clock.at + 1] = left > SAME_INSTANT ? timer.fine : fine;
    clock.setTimers(timer.next);
    const { event, duration, source, target } = timer.delayed;
    // Timers with no delay that come of one another are a chain too, though they may belong to a child. Many from
    // one cause are not, so the first rounds of them do not count.
    round = duration < NO_DELAY ? round + Number(timer.isFresh) : 0;
    for (let each = clock.timers; timer.isFresh && each; each = each.next) each.isFresh = false;
    call.chain = chain = round > 3 ? chain + 1 : 0;
    if (source && chain > 0) noteInCycle(call, event.type);
    if (mayContinue(call, machine) && !source) machine.handle(call, event);
    else if (!call.halted) (source as unknown as ActorInside).system._relay(source, target, event);
    // After a cycle through timers with no delay, the others like them would start it again.
    if (drain(call, machine) && duration < NO_DELAY) clock.cancel((delayed) => delayed.duration < NO_DELAY);
  }
}
