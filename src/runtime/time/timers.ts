import type { AnyActorRef, AnyEventObject } from 'xstate';
import { coarsePart, SAME_INSTANT } from './seconds.js';

/** What a timer sends, and under which name it can be cancelled. Machines on one chart share these. */
export interface DelayedEvent {
  readonly event: AnyEventObject;
  readonly id: string | undefined;
  /** In seconds. */
  readonly duration: number;
  /** Set when an actor other than the machine's own sends or receives it. */
  readonly source?: AnyActorRef;
  readonly target?: AnyActorRef;
  /** Runs in place of sending the event. A save leaves such a timer out. */
  readonly callback?: () => void;
}

/** A pending timer, in a list ordered by deadline. */
export interface Timer {
  readonly delayed: DelayedEvent;
  coarse: number;
  fine: number;
  /** It was set since the running round of timers began. */
  isFresh: boolean;
  next: Timer | undefined;
}

/** The list with one more timer, due `seconds` after a time. Timers due together keep the order they were set in. */
export function withTimer(
  first: Timer | undefined,
  delayed: DelayedEvent,
  coarse: number,
  fine: number,
  seconds: number,
): Timer {
  const part = coarsePart(seconds);
  const timer: Timer = { delayed, coarse: coarse + part, fine: fine + (seconds - part), isFresh: true, next: first };
  let before: Timer | undefined;
  while (timer.next && timer.next.coarse - timer.coarse + (timer.next.fine - timer.fine) <= SAME_INSTANT) {
    before = timer.next;
    timer.next = before.next;
  }
  if (!before) return timer;
  before.next = timer;
  return first as Timer;
}

/** The list without the timers that match. */
export function withoutTimers<TKey>(
  first: Timer | undefined,
  matches: (delayed: DelayedEvent, key: TKey) => boolean,
  key: TKey,
): Timer | undefined {
  let head = first;
  while (head && matches(head.delayed, key)) head = head.next;
  for (let timer = head; timer; timer = timer.next) {
    while (timer.next && matches(timer.next.delayed, key)) timer.next = timer.next.next;
  }
  return head;
}
