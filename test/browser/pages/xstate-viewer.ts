// Listens with @xstate/inspect's own receiver, which builds XState 4 machines and states from the messages.
import { createWindowReceiver } from '@xstate/inspect';

const seen = [];
const machines = new Map();
let receiver = null;

function record({ type, sessionId, id, machine, state, event }) {
  if (machine) machines.set(sessionId, machine);
  const known = machines.get(sessionId);
  // Reading the definition resolves every target, and resolving a state looks up each of its keys.
  const definition = machine && JSON.stringify(machine.definition);
  const value = state && known.resolveState(state).value;
  const isHandled = event && known.events.includes(event.name);
  seen.push({ type, sessionId, name: id, definition, event: event?.data, isHandled, value, context: state?.context });
}

function listen() {
  receiver = createWindowReceiver();
  receiver.subscribe(record);
}

// As Stately's visualizer sends it: the message names the target, and the event has no origin.
const send = (sessionId, data) =>
  receiver.send({
    type: 'xstate.event',
    event: JSON.stringify({ $$type: 'scxml', type: 'external', name: data.type, data }),
    sessionId,
  });

Object.assign(window, { viewer: { seen, listen, send } });
