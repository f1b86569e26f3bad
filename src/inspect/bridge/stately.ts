import type { AnyEventObject } from 'xstate';
import { FramechartError, quote } from '../../runtime/errors.js';
import { XSTATE_5 } from '../export/machine-config.js';
import { type Inspectable, probesOf } from '../probe.js';
import { type Connection, follow, type Protocol, type Session, type View } from './session.js';
import { type Adapter, outletOf } from './stately-outlet.js';

/** What `createBrowserInspector`, `createWebSocketInspector` and `createInspector` of `@statelyai/inspect` return. */
export interface StatelyInspector {
  readonly adapter: { send(message: never): void };
  actor(actor: never, snapshot?: never): void;
  event(target: string, event: AnyEventObject): void;
  snapshot(actor: string, snapshot: never, info?: { event?: AnyEventObject }): void;
}

const snapshotOf = (view: View): never => ({ ...view, children: {}, historyValue: {} }) as never;

/**
 * Shows a running Runner, FSM, StateMachine, Crowd member or Animator in an inspector from `@statelyai/inspect`,
 * the one for XState 5. Quiet frames send nothing, the owner is left out, and a viewer may open late.
 */
export function connectStately(target: Inspectable, inspector: StatelyInspector): Connection {
  const probes = probesOf(target);
  if (typeof inspector?.actor !== 'function' || typeof inspector.adapter?.send !== 'function') {
    throw new FramechartError(
      'BAD_ARGUMENT',
      `connectStately got ${quote(inspector)}. Pass the whole inspector from @statelyai/inspect, such as the result of ` +
        'createBrowserInspector(), which needs a window, or of createWebSocketInspector().',
    );
  }
  const outlet = outletOf(inspector.adapter as Adapter);
  const sendSnapshot = ({ id }: Session, view: View, event: AnyEventObject): void =>
    outlet.send(id, { rootId: id }, () => inspector.snapshot(id, snapshotOf(view), { event }));

  const protocol: Protocol = {
    dialect: XSTATE_5,
    opened(session) {
      const { id, config, probe } = session;
      const fields = { rootId: id, name: probe.name, definition: JSON.stringify(config) };
      const actor = { sessionId: id, logic: { config } } as never;
      outlet.open(id, () => outlet.send(id, fields, () => inspector.actor(actor, snapshotOf(session.view()))));
      sendSnapshot(session, session.view(), { type: 'xstate.init' });
      outlet.sent(2);
    },
    changed(session, event) {
      outlet.send(session.id, { rootId: session.id }, () => inspector.event(session.id, event));
      sendSnapshot(session, session.view(), event);
      outlet.sent(2);
    },
    closed(session) {
      const view = session.view();
      outlet.close(session.id);
      if (view.status !== 'active') return;
      sendSnapshot(session, { ...view, status: 'stopped' }, { type: 'xstate.stop' });
      outlet.sent(1);
    },
  };
  const stops = probes.map((probe) => follow(probe, protocol));
  return {
    disconnect(): void {
      for (const stop of stops) stop();
    },
  };
}
