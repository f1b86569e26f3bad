// Every use of @statelyai/inspect's less public parts is here. test/inspect/stately.test.ts pins each of them.

/** One of `@statelyai/inspect`'s messages. */
export type Message = Record<string, unknown>;

/** The part of an inspector that delivers messages. */
export interface Adapter {
  send(message: Message): void;
  /** The browser and WebSocket adapters keep their last 200 messages here, for a viewer that is not there yet. */
  deferredEvents?: Message[];
  /** Only the browser adapter has this. It replays `deferredEvents` to each viewer that connects. */
  targetWindow?: unknown;
  options?: { send?: unknown };
}

/** Well inside the 200 messages that Stately's buffers keep by default. */
const REPEAT_EVERY = 100;

const outlets = new WeakMap<Adapter, Outlet>();

/** The outlet of an adapter, shared by all that are connected to it. */
export function outletOf(adapter: Adapter): Outlet {
  const outlet = outlets.get(adapter) ?? new Outlet(adapter);
  outlets.set(adapter, outlet);
  return outlet;
}

/** Sees that a viewer that opens late still gets each chart's definition, and then its latest state. */
export class Outlet {
  private readonly adapter: Adapter;
  /** For each open session: how to send its definition again, and its latest message of each type. */
  private readonly sessions = new Map<string, { announce(): void; latest: Map<unknown, Message> }>();
  private sinceRepeat = 0;

  constructor(adapter: Adapter) {
    this.adapter = adapter;
  }

  /** Adds a session, and announces it. */
  open(sessionId: string, announce: () => void): void {
    const buffer = this.adapter.deferredEvents;
    if (Array.isArray(buffer) && !this.sessions.size) {
      // The adapter drops its oldest message with `shift`. This one passes over those that a late viewer needs.
      const shift = (): Message | undefined => {
        const index = buffer.findIndex(
          (each) => this.sessions.get(each?.sessionId as string)?.latest.get(each.type) !== each,
        );
        return index < 0 ? undefined : buffer.splice(index, 1)[0];
      };
      Object.defineProperty(buffer, 'shift', { value: shift, configurable: true, writable: true });
    }
    this.sessions.set(sessionId, { announce, latest: new Map() });
    announce();
  }

  /** Forgets a session. After the last, the adapter is as it was. */
  close(sessionId: string): void {
    this.sessions.delete(sessionId);
    if (!this.sessions.size && this.adapter.deferredEvents)
      Reflect.deleteProperty(this.adapter.deferredEvents, 'shift');
  }

  /**
   * Runs `write`, which calls the inspector, so that the user's `filter`, `sanitizeContext` and the rest apply.
   * `fields` then replace those of its message: the inspector cuts a definition off below three or four nested states.
   */
  send(sessionId: string, fields: Message, write: () => void): void {
    const { adapter } = this;
    const { send } = adapter;
    const own = Object.hasOwn(adapter, 'send');
    Reflect.set(adapter, 'send', (original: Message): void => {
      const message = typeof original === 'object' ? { ...original } : original;
      for (const [key, value] of Object.entries(fields)) if (Object.hasOwn(Object(message), key)) message[key] = value;
      if (message?.type !== '@xstate.event') this.sessions.get(sessionId)?.latest.set(message?.type, message);
      send.call(adapter, message);
    });
    try {
      write();
    } finally {
      if (own) Reflect.set(adapter, 'send', send);
      else Reflect.deleteProperty(adapter, 'send');
    }
  }

  /** Counts messages. Where they go on to a buffer out of reach, such as a server's, definitions are repeated. */
  sent(count: number): void {
    if ('targetWindow' in this.adapter && !this.adapter.options?.send) return;
    this.sinceRepeat += count;
    if (this.sinceRepeat < REPEAT_EVERY) return;
    this.sinceRepeat = 0;
    for (const { announce } of [...this.sessions.values()]) announce();
  }
}
