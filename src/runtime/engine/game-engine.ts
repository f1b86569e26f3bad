import type { Choice } from '../chart/chart.js';
import type { Place } from '../chart/place.js';
import { unknownState } from '../errors.js';
import { NO_DELAY, SAME_INSTANT } from '../time/clock.js';
import { type Alarm, withoutTimers, withTimer } from '../time/timers.js';
import type { ActorInside } from '../xstate/internals.js';
import type { Call } from './call.js';
import { admit, noteLink } from './chains.js';
import { Engine, revised } from './engine.js';

function withoutReached(place: Place, choice: Choice): Choice | undefined {
  const left = choice.transitions.filter((each) => !place.hasReached(each));
  return left.length === choice.transitions.length ? choice : revised(choice, left);
}

/** Fills in the frame's requests and timers, and adds the fixed step. An Animator's layers have none of these. */
export class GameEngine extends Engine {
  /** Writes `nextState`. */
  setRequest(request: unknown): void {
    if (this.running === false && !this.isNoRequest(request)) this.ignore('nextState');
    this.request = request;
    this.isRequested = true;
    this.disturb();
  }

  isNoRequest(request: unknown): boolean {
    return request === 0 || request === null;
  }

  /** The event that asks for a state, or undefined if there is no such name. */
  override eventFor(request: unknown): string | undefined {
    return this.place.chart.requests.get(typeof request === 'number' ? `${request}` : (request as string));
  }

  /** Whether there is a state of this name to ask for. */
  canRequest(request: unknown): boolean {
    return this.eventFor(request) !== undefined;
  }

  /** Runs the fixed stay actions, as one call. */
  runFixed(method: string, deltaTime: number): void {
    const call = this.openFrame(method, deltaTime);
    try {
      if (this.stale && this.running) this.refresh();
      if (this.running) this.stay(call, this.place.onFixedStay, deltaTime);
      this.drain(call);
    } catch (error) {
      call.fail(error);
    }
    this.close(call);
  }

  /** Takes up a request as the switch begins, and returns the event to poll for it, if any. */
  protected override accept(call: Call, request: unknown): string | undefined {
    // A hook can take back a request, between the stay actions and the switch.
    if (this.isNoRequest(request) || (this.isRequested && this.isNoRequest(this.request))) return undefined;
    const type = this.eventFor(request);
    if (type === undefined) call.fail(unknownState(this.where(), request, this.requestable()));
    if (this.extras !== undefined) this.extras.watcher?.polling(request, type);
    return type;
  }

  /** What an error offers in place of an unknown request. */
  requestable(): Iterable<unknown> {
    return this.place.chart.requests.keys();
  }

  /** Ends a request once the guards have been asked, whether or not it was granted. */
  protected override retire(_choice: Choice | undefined): void {
    if (!this.isRequested) this.request = 0;
  }

  /** The transitions that grant a request, without those whose targets are already active. */
  protected override grant(call: Call, type: string): Choice | undefined {
    const { place } = this;
    const questions = place.onRequest(type);
    if (questions.length === 1 && questions[0].isGuarded === false) return questions[0];
    call.requested = type;
    const choice = this.select(call, place, questions, call.args, -1);
    call.requested = undefined;
    return choice && withoutReached(place, choice);
  }

  /** Stops at each deadline on the way to a time, so that leftover time carries. */
  override fireTimers(call: Call, coarse: number, fine: number): void {
    const { times, at } = this;
    for (let timer = this.timers, round = 0, chain = 0; timer; timer = this.timers) {
      const left = coarse - timer.coarse + (fine - timer.fine);
      if (left < -SAME_INSTANT) return;
      times[at] = left > SAME_INSTANT ? timer.coarse : coarse;
      times[at + 1] = left > SAME_INSTANT ? timer.fine : fine;
      this.setTimers(timer.next);
      const { event, duration, source, target } = timer.alarm;
      // Timers with no delay that come of one another are a chain too, though they may belong to a child. Many from
      // one cause are not, so the first rounds of them do not count.
      round = duration < NO_DELAY ? round + Number(timer.isFresh) : 0;
      for (let each = this.timers; timer.isFresh && each; each = each.next) each.isFresh = false;
      call.chain = chain = round > 3 ? chain + 1 : 0;
      if (source && chain > 0) noteLink(call, event.type);
      if (admit(call, this) && !source) this.handle(call, event);
      else if (!call.halted) (source as unknown as ActorInside).system._relay(source, target, event);
      // After a cycle through timers with no delay, the others like them would start it again.
      if (this.drain(call) && duration < NO_DELAY) this.cancel((alarm) => alarm.duration < NO_DELAY);
    }
  }

  schedule(alarm: Alarm, seconds: number = alarm.duration): void {
    if (seconds === Infinity) return;
    this.syncClock();
    this.disturb();
    this.setTimers(withTimer(this.timers, alarm, this.times[this.at], this.times[this.at + 1], seconds));
  }

  cancel<TKey>(matches: (alarm: Alarm, key: TKey) => boolean, key?: TKey): void {
    this.setTimers(withoutTimers(this.timers, matches, key as TKey));
  }
}
