// The part of a `StateMachine`'s config by which a state holds requests back, and lets them go.
import type { AnyEventObject } from 'xstate';
import {
  type Check,
  type Handlers,
  isHolding,
  isWaiting,
  type Position,
  raiseInTurn,
  raiseLater,
  type UserOf,
  update,
} from './config-parts.js';
import { eventType, VIA, viaOf, withHold } from './events.js';

/** The event that lets the request go which waits to leave a state. Parallel states pass it outward, unless they have a `canExit`. */
export function releaseEvents(position: Position | undefined): AnyEventObject[] {
  if (position?.level.isParallel) return position.outer?.state.hasCanExit ? [] : releaseEvents(position.outer);
  return position?.level.canHold ? [{ type: eventType('release', position.level.path) }] : [];
}

/** The entry or the exit action of a state that holds. */
export function setHolding(path: string, holds: boolean): object {
  return update((context) => withHold(context, path, holds, undefined));
}

/** The action that drops a machine's waiting request. */
export function dropWaiting(path: string): object {
  return update((context) => withHold(context, path, !!context.holding?.[path], undefined));
}

/** The rules of a state that holds. XState asks a state before its parent, so they catch a request before its machine can take it. */
export function writeHolding(on: Handlers, position: Position, userOf: UserOf): void {
  const { level, state } = position;
  const { path } = level;
  const mayWait: Check = ({ event }) => !!event.waits && (event.machinePath ?? '') === path;
  // It is stored without `waits`, so that it is not held back again when it is released.
  const wait = update((context, event) =>
    withHold(context, path, true, { type: event.type, machinePath: event.machinePath, [VIA]: viaOf(event) }),
  );
  const ask = raiseInTurn(() => [{ type: eventType('ask', path) }]);
  for (const type of ['next.*', eventType('exit', path)]) on.addRule(type, [mayWait, isHolding(level)], [wait, ask]);

  const stopHolding = update((context) => withHold(context, path, false, context.waiting?.[path]));
  on.addRule(eventType('exitAllowed', path), [], [stopHolding, raiseInTurn(() => releaseEvents(position))]);

  const hasLapsed: Check = (args) => !!userOf(args)?.hasLapsed(state.number, args.context);
  const raiseWaiting = raiseInTurn(({ context }) => [context.waiting[path]]);
  on.addRule(eventType('recheck', path), [hasLapsed], [dropWaiting(path)]);
  on.addRule(eventType('release', path), [hasLapsed], [raiseLater(), dropWaiting(path)]);
  on.addRule(eventType('release', path), [isWaiting(position)], [raiseWaiting, dropWaiting(path)]);
}

/** How a state that holds, or a region, answers whether it may be left: by its `canExit`, or by asking those inside it. */
export function writeAnswer(on: Handlers, position: Position, userOf: UserOf): void {
  const { level, state } = position;
  const { child, hasCanExit } = state;
  const type = level.isParallel ? eventType('askRegion', state.path) : eventType('ask', level.path);
  // Once one region has let the request go, the others are not asked.
  const checks = level.isParallel ? [isWaiting(position)] : [];
  if (hasCanExit) {
    const canExit: Check = (args) => !!userOf(args)?.canExit(state.number);
    const raiseRelease = raiseInTurn(() => releaseEvents(position));
    on.addRule(type, [...checks, canExit], [raiseRelease]);
    on.addRule(eventType('updated', state.path), [isWaiting(position), canExit], [raiseRelease]);
  }
  const regions = child?.isParallel && !hasCanExit ? child.states : [];
  const inside = child?.canHold
    ? [eventType('ask', child.path)]
    : regions.map(({ path }) => eventType('askRegion', path));
  if (inside.length > 0) on.addRule(type, checks, [raiseInTurn(() => inside.map((each) => ({ type: each })))]);
}
