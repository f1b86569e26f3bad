// The context of a `StateMachine`'s chart, and its own events. The engine polls `recheck` and `updated`, and the chart
// raises most of the rest.
// A path is the keys that lead to a state, joined by dots. A machine has its state's path, and the outermost has ''.
import type { AnyEventObject } from 'xstate';
import type { UserTransition } from './configured-transition.js';

/** The key of the user's transition that an event comes from. As a symbol, it stays out of a snapshot's JSON. */
export const VIA: unique symbol = /* @__PURE__ */ Symbol('via');

/** The user's transition that an event comes from, if any. */
export function viaOf(event: AnyEventObject): UserTransition | undefined {
  return (event as Request)[VIA];
}

/** A request to switch, as `next.<key>`, or to exit. */
export interface Request extends AnyEventObject {
  /** The path of the machine that it is for. The default is the outermost. */
  readonly machinePath?: string;
  readonly [VIA]?: UserTransition;
  /** The current state may hold it back. */
  readonly waits?: boolean;
}

/** The context. A machine whose states hold nothing back has only an owner. */
export interface ChartContext {
  readonly owner?: unknown;
  /** By a machine's path: whether its current state holds transitions back, and the request that is waiting. */
  readonly holding?: Readonly<Record<string, boolean>>;
  readonly waiting?: Readonly<Record<string, Request | undefined>>;
}

/**
 * The kinds of event. Those for a machine:
 * - `entered`: it has entered a state, and what follows an entry is due.
 * - `ask`: its current state is asked whether it may be left. `exitAllowed`: the game has called `StateCanExit`.
 * - `release`: its waiting request goes. `recheck`: that is dropped if it has lapsed.
 * - `exit`: it lets its parent's waiting request go. `exited`: the callback of that exit is due.
 *
 * Those for a state:
 * - `notify`: the callbacks of its entry are due. `ghost`: its transitions are tried at once.
 * - `updated`: it has had its `OnUpdate`. `askRegion`: it is a region, and is asked whether its parent may be left.
 */
type Kind =
  | 'entered'
  | 'ask'
  | 'exitAllowed'
  | 'release'
  | 'recheck'
  | 'exit'
  | 'exited'
  | 'notify'
  | 'ghost'
  | 'updated'
  | 'askRegion';

/** The type of an event for the machine or the state at a path. */
export function eventType(kind: Kind, path: string): string {
  return path ? `framechart.${kind}.${path}` : `framechart.${kind}`;
}

/** The request for the state of a key or, with null, for an exit. */
export function requestFor(path: string, key: string | null, fields?: Pick<Request, typeof VIA | 'waits'>): Request {
  return {
    type: key === null ? eventType('exit', path) : `next.${key}`,
    ...(path && { machinePath: path }),
    ...fields,
  };
}

/** The key of the state that a request is for. An exit has none. */
export function keyOf(request: Request | undefined): string | undefined {
  return request?.type.startsWith('next.') ? request.type.slice('next.'.length) : undefined;
}

/** The context in which a machine's current state does or does not hold transitions back, with this request waiting. */
export function withHold(
  context: ChartContext,
  path: string,
  isHolding: boolean,
  request: Request | undefined,
): ChartContext {
  return {
    ...context,
    holding: { ...context.holding, [path]: isHolding },
    waiting: { ...context.waiting, [path]: request },
  };
}
