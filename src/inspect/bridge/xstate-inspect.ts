// The protocol of @xstate/inspect, which was written for XState 4 and cannot itself watch a version 5 actor.

import type { AnyEventObject } from 'xstate';
import { FramechartError, quote } from '../../runtime/errors.js';
import { ANY, checkOptions } from '../../runtime/options.js';
import type { Dialect } from '../export/machine-config.js';
import { type Inspectable, probesOf } from '../probe.js';
import { isWithin } from '../topology.js';
import { type Connection, follow, type Protocol, type Session } from './session.js';

/** The options of `connectXStateInspect`. */
export interface XStateInspectOptions {
  /** The viewer's page. Default: Stately's hosted one, `https://stately.ai/viz?inspect`. */
  readonly url?: string | URL;
  /** Loads the viewer here instead of in a new window. */
  readonly iframe?: HTMLIFrameElement;
}

const XSTATE_4: Dialect = {
  transition: (cond, { source, target, reenter }) => ({
    cond,
    // Version 4 leaves the source by default. Version 5 does so only if it must, or is told to.
    internal: target?.length && target.every((node) => isWithin(node, source)) ? !reenter : undefined,
  }),
  after: (delay, stateId) => `xstate.after(${delay})#${stateId}`,
  done: (stateId) => `done.state.${stateId}`,
  invoked: { onDone: 'done.invoke.', onError: 'error.platform.' },
};

const INIT: AnyEventObject = { type: 'xstate.init' };

const scxmlEvent = (event: AnyEventObject): object => ({
  name: event.type,
  data: event,
  $$type: 'scxml',
  type: 'external',
});

function stateJson(session: Session, event: AnyEventObject): string {
  const { value, context, status, tags } = session.view();
  const changed = event === INIT ? undefined : true;
  const empty = { actions: [], activities: {}, children: {}, events: [], transitions: [], meta: {} };
  const done = status === 'done';
  return JSON.stringify({
    ...empty,
    value,
    context,
    tags,
    event,
    _event: scxmlEvent(event),
    _sessionid: session.id,
    changed,
    done,
  });
}

/**
 * The session id and the event in an `xstate.event` message, if it is well formed. Stately's visualizer names the
 * target in the message's `sessionId`, the README of `@xstate/inspect` in its `service`, and that package's own code
 * in the event's `origin`. The event is wrapped as SCXML has it, or in the README is bare.
 */
function parseEvent(message: Record<string, unknown>): { sessionId: unknown; event: AnyEventObject } | undefined {
  try {
    const sent = JSON.parse(message.event as string);
    const target = message.sessionId ?? message.service;
    const isBare = target !== undefined && sent.$$type !== 'scxml' && typeof sent.type === 'string';
    const data = isBare ? sent : sent.data;
    const type = data?.type ?? sent.name;
    if (typeof type !== 'string' || type === '' || type === '*') return undefined;
    return { sessionId: target ?? sent.origin, event: { ...(typeof data === 'object' && data), type } };
  } catch {
    return undefined;
  }
}

function viewerUrl(url: string | URL): URL {
  const parsed = URL.canParse(url, document.baseURI) ? new URL(url, document.baseURI) : undefined;
  if (parsed && /^https?:$/.test(parsed.protocol)) return parsed;
  throw new FramechartError(
    'BAD_ARGUMENT',
    `connectXStateInspect: the url is ${quote(String(url))}. Pass an http or https address.`,
  );
}

function openViewer(url: URL, iframe: HTMLIFrameElement | undefined): () => Window | null {
  if (iframe) {
    iframe.src = url.href;
    return () => iframe.contentWindow;
  }
  const opened = window.open(url.href, '_blank');
  if (opened) return () => opened;
  throw new FramechartError(
    'BAD_ARGUMENT',
    "connectXStateInspect: the browser blocked the viewer's window. Call it from a click, or pass an iframe.",
  );
}

/**
 * Opens a viewer that speaks `@xstate/inspect`'s protocol, and shows a running Runner, FSM, StateMachine, Crowd
 * member or Animator in it. Events sent from the viewer reach the machine. Messages from any other window or origin
 * are ignored. That package need not be installed.
 */
export function connectXStateInspect(target: Inspectable, options: XStateInspectOptions = {}): Connection {
  checkOptions('connectXStateInspect', options, { url: ANY, iframe: ANY });
  const probes = probesOf(target);
  if (typeof window === 'undefined') {
    throw new FramechartError(
      'BAD_ARGUMENT',
      'connectXStateInspect needs a browser window. Elsewhere, use connectStately with a WebSocket inspector.',
    );
  }
  const url = viewerUrl(options.url ?? 'https://stately.ai/viz?inspect');
  const viewer = openViewer(url, options.iframe);
  const sessions = new Map<unknown, Session>();
  let isListening = false;

  const post = (message: object): void => {
    if (isListening) viewer()?.postMessage(message, url.origin);
  };
  const register = (session: Session): void => {
    const machine = JSON.stringify({
      ...session.config,
      context: session.view().context,
      predictableActionArguments: true,
    });
    post({
      type: 'service.register',
      machine,
      state: stateJson(session, INIT),
      sessionId: session.id,
      id: session.probe.name,
    });
  };
  const protocol: Protocol = {
    dialect: XSTATE_4,
    opened(session) {
      sessions.set(session.id, session);
      register(session);
    },
    changed(session, event) {
      if (!isListening || viewer()?.closed) return;
      post({ type: 'service.event', event: JSON.stringify(scxmlEvent(event)), sessionId: session.id });
      post({ type: 'service.state', state: stateJson(session, event), sessionId: session.id });
    },
    closed(session) {
      sessions.delete(session.id);
      post({ type: 'service.stop', sessionId: session.id });
    },
  };
  const receive = ({ source, origin, data }: MessageEvent): void => {
    if (!source || source !== viewer() || origin !== url.origin) return;
    if (data?.type === 'xstate.inspecting') {
      // Also sent by a viewer that has reloaded, which needs everything again.
      isListening = true;
      sessions.forEach(register);
    } else if (data?.type === 'xstate.event') {
      const sent = parseEvent(data);
      const session = sessions.get(sent?.sessionId);
      if (sent && session) session.probe.send({ ...sent.event, type: session.ownType(sent.event.type) });
    }
  };
  const leave = (): void => post({ type: 'xstate.disconnect' });

  const stops = probes.map((probe) => follow(probe, protocol));
  window.addEventListener('message', receive);
  window.addEventListener('pagehide', leave);
  return {
    disconnect(): void {
      for (const stop of stops) stop();
      leave();
      isListening = false;
      window.removeEventListener('message', receive);
      window.removeEventListener('pagehide', leave);
    },
  };
}
