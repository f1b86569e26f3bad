// Events that wait their turn: in the queue of a running call, or on a timer.
import { coarsePart, NO_DELAY, SAME_INSTANT } from '../time/seconds.js';
import type { DelayedEvent } from '../time/timers.js';
import type { ActorInside } from '../xstate/internals.js';
import { attempt, type Call } from './call.js';
import { mayContinue, noteInCycle, resumeChain } from './chains.js';
import type { Host } from './host.js';

/** Handles the events that hooks have sent, and returns whether it had to break a cycle. */
export function drain(call: Call, machine: Host): boolean {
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

/** Moves the clock on by some seconds. It stops at each timer's deadline to fire it, so that leftover time carries. */
export function fireTimers(call: Call, machine: Host, seconds: number): void {
  const { clock } = machine;
  const coarse = clock.coarse + coarsePart(seconds);
  const fine = clock.fine + (seconds - coarsePart(seconds));
  for (let timer = clock.timers, round = 0, chain = 0; timer; timer = clock.timers) {
    const left = coarse - timer.coarse + (fine - timer.fine);
    if (left < -SAME_INSTANT) break;
    if (left > SAME_INSTANT) clock.follow(timer);
    else clock.set(coarse, fine);
    clock.setTimers(timer.next);
    const { delayed } = timer;
    // Timers with no delay that come of one another are a chain too, though they may belong to a child. Many from
    // one cause are not, so the first rounds of them do not count.
    round = delayed.duration < NO_DELAY ? round + Number(timer.isFresh) : 0;
    for (let each = clock.timers; timer.isFresh && each; each = each.next) each.isFresh = false;
    call.chain = chain = round > 3 ? chain + 1 : 0;
    if (delayed.source && chain > 0) noteInCycle(call, delayed.event.type);
    if (mayContinue(call, machine)) deliver(call, machine, delayed);
    // After a cycle through timers with no delay, the others like them would start it again.
    if (drain(call, machine) && delayed.duration < NO_DELAY) clock.cancel(({ duration }) => duration < NO_DELAY);
  }
  clock.set(coarse, fine);
}

function deliver(call: Call, machine: Host, { event, source, target, callback }: DelayedEvent): void {
  if (callback) attempt(callback);
  else if (source) (source as ActorInside).system._relay(source, target, event);
  else machine.handle(call, event);
}
