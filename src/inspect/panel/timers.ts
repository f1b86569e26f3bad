import type { AnyTransitionDefinition } from 'xstate';
import { lineOf } from '../../runtime/chart/tree.js';
import { playsOf } from '../plays.js';
import type { Probe, TimerView } from '../probe-types.js';

/** The running timer that will set a transition off. Of the clips that are due to end, a state hears only some. */
export function timerFor(
  { active }: Probe,
  timers: readonly TimerView[],
  transition: AnyTransitionDefinition,
): TimerView | undefined {
  const { source, eventType } = transition;
  return timers.find((timer) => {
    if (timer.eventType !== eventType) return false;
    const player = active.find(({ id }) => id === timer.state);
    const own = lineOf(source).find((node) => playsOf(node).length > 0);
    return !player || !own || own === player || (own !== source && lineOf(player).includes(source));
  });
}
