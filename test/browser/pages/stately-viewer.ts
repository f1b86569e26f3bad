// Listens with @statelyai/inspect's own receivers, and rebuilds each chart with XState 5 as a viewer would.
import { createBrowserReceiver, createWebSocketReceiver } from '@statelyai/inspect';
import { createMachine } from 'xstate';

const seen = [];
const machines = new Map();

function record({ type, sessionId, name, definition, snapshot, event }) {
  if (definition) machines.set(sessionId, createMachine(JSON.parse(definition)));
  // A viewer can draw a state only if it has the chart, and the chart has that state.
  const value = snapshot && machines.get(sessionId)?.resolveState({ value: snapshot.value, context: {} }).value;
  seen.push({ type, sessionId, name, definition, event, value, status: snapshot?.status, context: snapshot?.context });
}

const listen = (server?: string) =>
  (server ? createWebSocketReceiver({ server }) : createBrowserReceiver()).subscribe(record);

Object.assign(window, { viewer: { seen, listen } });
