import type { AnyStateNode, AnyTransitionDefinition } from 'xstate';
import { delayOf, eventLabel, guardLabel, shownTransitions, stateLabel } from '../labels.js';
import { playsOf } from '../plays.js';
import type { Probe, Refusal, TimerView, Verdict } from '../probe-types.js';
import type { Line } from './dom.js';
import { timerFor } from './timers.js';

/** More rows than this are not read, and would cost time on every refresh. */
const MAX_ROWS = 80;
/** The timer of a clip that stands still runs for days. */
const ENDLESS = 1e5;

/** Where a transition leads from and to: `idle → move`. */
export function routeText({ source, target }: AnyTransitionDefinition): string {
  const from = source.parent ? stateLabel(source) : 'any state';
  return target?.length ? `${from} → ${target.map(stateLabel).join(', ')}` : `${from} (stays)`;
}

/** What sets a transition off: `frame [moving]`. */
export function causeText(transition: AnyTransitionDefinition): string {
  if (transition.meta?.hidden && !transition.guard) return 'play or crossFade';
  const guard = guardLabel(transition);
  return guard ? `${eventLabel(transition)} [${guard}]` : eventLabel(transition);
}

function winnerText(transition: AnyTransitionDefinition): string {
  return `${causeText(transition)} (${routeText(transition)})`;
}

function isPolled({ eventType }: AnyTransitionDefinition): boolean {
  return eventType === 'frame' || eventType === 'interrupt';
}

function isTimed(transition: AnyTransitionDefinition): boolean {
  return transition.eventType === 'clip.end' || delayOf(transition) !== undefined;
}

type Reason = Omit<Line, 'left'>;

function obstacleReason(probe: Probe, transition: AnyTransitionDefinition): Reason | undefined {
  const obstacle = probe.layer?.obstacle(transition);
  if (!obstacle) return undefined;
  if (obstacle.kind === 'condition') return { kind: 'failed', right: `condition [${obstacle.text}] failed` };
  if (obstacle.kind === 'fade') return { kind: 'waiting', right: 'waiting for the fade, which it may not interrupt' };
  const { exitTime } = obstacle;
  const { normalizedTime } = probe.layer ?? obstacle;
  // An exit time of up to 1 comes round on every pass of a looping clip.
  const now = exitTime <= 1 ? normalizedTime % 1 : normalizedTime;
  const right = `waiting for exit time ${Number(exitTime.toFixed(2))}, now at ${now.toFixed(2)}`;
  return { kind: 'waiting', right, fill: now <= exitTime ? now / exitTime : 0 };
}

function clipReason({ active }: Probe, transition: AnyTransitionDefinition, timer: TimerView): Reason {
  const player = active.find(({ id }) => id === timer.state);
  const clip = [(player && playsOf(player)[0]?.state) ?? 'its clip'].flat().join('.');
  const guard = guardLabel(transition);
  const left = timer.duration < ENDLESS ? `${timer.remaining.toFixed(2)} s left` : 'which stands still';
  const right = `waiting for the end of ${clip}${guard ? ` [${guard}]` : ''}, ${left}`;
  return { kind: 'waiting', right, fill: 1 - timer.remaining / timer.duration };
}

/** A state forgets its verdicts when it is entered again. The root never is, and "taken" answers no question for long. */
function presentVerdict(probe: Probe, transition: AnyTransitionDefinition, steppedAt: number): Verdict | undefined {
  const verdict = probe.verdict(transition);
  if (!verdict || isPolled(transition) || verdict.frame >= steppedAt) return verdict;
  return verdict.outcome === 'taken' || !transition.source.parent ? undefined : verdict;
}

function reasonOf(probe: Probe, transition: AnyTransitionDefinition, steppedAt: number): Reason {
  const hold = probe.waitReason(transition);
  if (hold) return { kind: 'waiting', right: `held back, waiting for ${hold}` };
  const { eventType } = transition;
  const timer = isTimed(transition) ? timerFor(probe, probe.timers, transition) : undefined;
  if (timer?.state !== undefined) return clipReason(probe, transition, timer);
  if (timer) {
    const right = `waiting for its timer, ${timer.remaining.toFixed(2)} s left`;
    return { kind: 'waiting', right, fill: 1 - timer.remaining / timer.duration };
  }
  const verdict = presentVerdict(probe, transition, steppedAt);
  if (!verdict) {
    if (eventType === 'clip.end') return { kind: 'idle', right: 'no clip is due to end' };
    if (isTimed(transition)) return { kind: 'idle', right: 'its timer is not running' };
    if (isPolled(transition) || !eventType) return { kind: 'idle', right: `${causeText(transition)} not asked yet` };
    return { kind: 'idle', right: `waiting for ${causeText(transition)}` };
  }
  // A polled transition's verdict is this frame's. Any other says when it was reached.
  const when = isPolled(transition) ? '' : `, on ${eventLabel(transition)} in frame ${verdict.frame}`;
  const guard = `guard [${verdict.part ?? guardLabel(transition)}]`;
  switch (verdict.outcome) {
    case 'failed':
      return obstacleReason(probe, transition) ?? { kind: 'failed', right: `${guard} failed${when}` };
    case 'threw':
      return { kind: 'threw', right: `${guard} threw an error${when}` };
    case 'outranked':
      return { kind: 'outranked', right: verdict.by ? `outranked by ${winnerText(verdict.by)}` : 'outranked' };
    case 'active':
      return { kind: 'idle', right: `already there${when}` };
    default:
      return { kind: 'taken', right: `taken in frame ${verdict.frame}` };
  }
}

/** What refused a `nextState`. */
export function refusalText({ reason, by, parts }: Refusal): string {
  if (reason === 'guard')
    return `${by.map((each, index) => `guard [${parts[index] ?? guardLabel(each)}]`).join(' and ')} failed`;
  if (reason === 'interrupt') return `outranked by ${by.map(winnerText).join(' and ')}`;
  if (reason === 'active') return 'it is already active';
  return reason === 'unknown' ? 'there is no such state' : 'no active state has a transition for it';
}

/** The heading of a refusal, naming the state as the drawing does. */
export function refusalTitle(probe: Probe, { request }: Refusal, outcome = 'refused'): string {
  const state: AnyStateNode | undefined = Object.hasOwn(probe.machine.states, request)
    ? probe.machine.states[request]
    : undefined;
  return `nextState ${state ? stateLabel(state) : request} ${outcome}`;
}

/**
 * For each transition out of the active states, why it has not been taken. It reads only what was recorded.
 * `steppedAt` is the frame of the latest transition.
 */
export function whyNot(probe: Probe, refusals: readonly Refusal[], prefix: string, steppedAt = 0): Line[] {
  const { buffered, snapshot } = probe;
  if (snapshot.status !== 'active')
    return [{ left: `${prefix}${snapshot.status}`, right: 'frames do nothing now', kind: 'idle' }];
  // What can happen by itself comes first, then what waits for a request or an event. Inner states lead in both.
  const all = [...probe.active].sort((a, b) => b.path.length - a.path.length).flatMap(shownTransitions);
  const isLive = (each: AnyTransitionDefinition): boolean =>
    isPolled(each) || isTimed(each) || !!probe.waitReason(each);
  const ordered = [...all.filter(isLive), ...all.filter((each) => !isLive(each))];
  const lines: Line[] = ordered
    .slice(0, MAX_ROWS)
    .map((transition) => ({ left: prefix + routeText(transition), ...reasonOf(probe, transition, steppedAt) }));
  if (ordered.length > MAX_ROWS)
    lines.push({ left: '…', right: `and ${ordered.length - MAX_ROWS} more`, kind: 'idle' });
  const requests: Line[] = refusals.map((refusal) => ({
    left: prefix + refusalTitle(probe, refusal),
    right: `${refusalText(refusal)}, in frame ${refusal.frame}`,
    kind: 'refused',
  }));
  if (buffered) {
    const right = `${refusalText(buffered)}, ${buffered.remaining.toFixed(2)} s left`;
    requests.push({ left: prefix + refusalTitle(probe, buffered, 'is buffered'), right, kind: 'waiting' });
  }
  return [...requests, ...lines];
}
