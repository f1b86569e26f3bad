import type { ClipEvent } from '../../controller/controller.js';
import type { Heard } from '../../runtime/link/animator-adapter.js';
import { SAME_INSTANT } from '../../runtime/time/seconds.js';
import { MOST_PASSES, type PlayheadStage, SAME_POINT, type Stretch } from './playhead.js';

/** What every animator event tells. */
interface EventSource<StateName extends string> {
  /** The index of the layer. */
  readonly layer: number;
  /** The name of the state. */
  readonly state: StateName;
  /** The state's names from the layer's top. */
  readonly path: readonly string[];
  readonly tag: string | undefined;
  /** When it happened, in seconds from the start of the update. */
  readonly elapsed: number;
}

/** A playing motion reached one of its `events`. */
export interface AnimatorClipEvent<StateName extends string = string, EventName extends string = string>
  extends EventSource<StateName> {
  readonly type: 'event';
  readonly name: EventName;
  readonly argument: string | number | boolean | undefined;
  /** The motion's weight at that moment: its share of the blend, times the fade's, times the layer's. */
  readonly weight: number;
  /** Its state is no longer current, and is fading out. */
  readonly leaving: boolean;
}

/** A state became, or stopped being, the one that `current()` names. */
export interface AnimatorStateEvent<StateName extends string = string> extends EventSource<StateName> {
  readonly type: 'enter' | 'exit';
  /** The same as `state`. */
  readonly name: StateName;
}

/** A fade has run its whole length, and `state` now plays alone. One that is interrupted or cut short has no such event. */
export interface AnimatorFadeEvent<StateName extends string = string> extends EventSource<StateName> {
  readonly type: 'fadeEnd';
  /** The same as `state`. */
  readonly name: StateName;
  /** The state that has faded out. */
  readonly from: StateName;
}

/** The event that listeners of each type are given. */
export interface AnimatorEventMap<StateName extends string = string, EventName extends string = string> {
  event: AnimatorClipEvent<StateName, EventName>;
  enter: AnimatorStateEvent<StateName>;
  exit: AnimatorStateEvent<StateName>;
  fadeEnd: AnimatorFadeEvent<StateName>;
}

/** Any of them. */
export type AnimatorEvent = AnimatorEventMap[keyof AnimatorEventMap];

/** Is given each event found in a stretch, with how far along it lies, from 0 to 1. */
export interface EventFinder {
  found(event: ClipEvent, along: number): void;
}

/**
 * Reports, in order, the events that a stretch passes. Most fire as their time is reached. One at time 0 fires just
 * after it, so that a loop which is left exactly at its end does not fire the first event of the next pass.
 */
export function findEvents(
  events: readonly ClipEvent[],
  stretch: Stretch,
  stage: PlayheadStage,
  finder: EventFinder,
): void {
  const { loop } = stretch;
  const backward = stretch.to === stretch.from ? stretch.backward : stretch.to < stretch.from;
  const from = backward ? 1 - stretch.from : stretch.from;
  const to = backward ? 1 - stretch.to : stretch.to;
  const first = loop ? Math.floor(from - SAME_POINT) : 0;
  const passes = loop ? Math.min(Math.floor(to + SAME_POINT) - first, MOST_PASSES) : 0;
  for (let pass = 0; pass <= passes; pass++) {
    for (let i = 0; i < events.length; i++) {
      const event = events[backward ? events.length - 1 - i : i];
      const at = backward ? 1 - event.at : event.at;
      const point = first + pass + at;
      let fires: boolean;
      if (stage !== 'moving' && Math.abs(point - from) <= SAME_POINT) fires = stage === 'new' && !(loop && at === 1);
      else if (at === 0) fires = from - SAME_POINT <= point && point < to - SAME_POINT;
      else fires = from + SAME_POINT < point && point <= to + SAME_POINT;
      if (fires) finder.found(event, to > from ? Math.max(0, Math.min(1, (point - from) / (to - from))) : 0);
    }
  }
}

/** Whether a stretch ends inside an event's window. A window opens as its near end is reached, and shuts at the far one. */
export function isInWindow({ at, until }: ClipEvent, { to, loop, backward }: Stretch): boolean {
  if (until === undefined) return false;
  const past = (backward ? until - to : to - at) + SAME_POINT;
  const width = until < at ? until + 1 - at : until - at;
  return loop ? past - Math.floor(past) < width : past >= 0 && past < width;
}

/** Events that only rounding sets apart keep the order in which they were found. */
const byTime = ({ elapsed: a }: AnimatorEvent, { elapsed: b }: AnimatorEvent): number =>
  Math.abs(a - b) > SAME_INSTANT ? a - b : 0;

type Listener = (event: never) => void;

/** The listeners of one type. `order` is a cached copy to loop over, so that a listener may add or remove listeners. */
export type Listeners = Set<Listener> & { order?: readonly Listener[] };

/** Holds an update's events until its pose is written, so that listeners see, and may change, a settled animator. */
export class Announcer {
  readonly queue: AnimatorEvent[] = [];
  /** While a chart runs the update, the clip events that it is to hear. */
  heard: Heard[] | undefined = undefined;
  /** The game's seconds of this update that have been played. */
  offset = 0;
  /** The animator's `speed` in this update. */
  speed = 1;
  /** No listener has ever been added, so `enter`, `exit` and `fadeEnd` events need not be made. */
  unheard = false;
  /** What users' code has thrown in this update. */
  readonly errors: unknown[] = [];
  /** By type, from its first listener on. */
  readonly listeners = new Map<string, Listeners>();

  /** Converts the animator's seconds since `offset` to the game's seconds since the update began. */
  timeOf(elapsed: number): number {
    return this.offset + (elapsed / this.speed || 0);
  }

  /** Calls the listeners in order of time. If any throw, the rest still run, and the first error comes out after. */
  flush(): void {
    const { errors } = this;
    if (this.queue.length === 0 && errors.length === 0) return;
    for (const event of this.queue.splice(0).sort(byTime)) {
      const known = this.listeners.get(event.type);
      if (!known) continue;
      known.order ??= [...known];
      for (const listener of known.order) {
        try {
          if (this.listeners.get(event.type)?.has(listener)) listener(event as never);
        } catch (error) {
          errors.push(error);
        }
      }
    }
    if (errors.length > 0) throw errors.splice(0)[0];
  }
}
