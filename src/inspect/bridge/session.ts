import type { AnyEventObject, AnyMachineSnapshot, StateValue } from 'xstate';
import { viewable } from '../../runtime/xstate/viewable.js';
import { type Dialect, machineConfig, renamedEvents } from '../export/machine-config.js';
import { PortableChart } from '../export/portable-chart.js';
import type { Probe } from '../probe-types.js';

/** What `connectStately` and `connectXStateInspect` return. */
export interface Connection {
  /** Tells the viewer that the machine has gone, and removes every listener. The machine runs on. */
  disconnect(): void;
}

/** A machine's state as a viewer gets it. All of it is plain JSON, in the keys of the session's config. */
export interface View {
  readonly status: string;
  readonly value: StateValue;
  readonly context: Record<string, unknown>;
  readonly tags: string[];
}

/** What a protocol does with the sessions that `follow` opens. */
export interface Protocol {
  readonly dialect: Dialect;
  opened(session: Session): void;
  changed(session: Session, event: AnyEventObject): void;
  closed(session: Session): void;
}

// Several pages may report to one viewer.
const PAGE = Math.random().toString(36).slice(2, 8);
let sessions = 0;

/** One chart as a viewer knows it. Neither protocol can change a definition, so a new chart is a new session. */
export class Session {
  readonly id = `framechart:${PAGE}:${++sessions}`;
  readonly probe: Probe;
  readonly chart: PortableChart;
  readonly config: Record<string, unknown>;
  private readonly renamed: Map<string, string>;
  private snapshot: AnyMachineSnapshot;

  constructor(probe: Probe, dialect: Dialect) {
    this.probe = probe;
    this.chart = new PortableChart(probe.name, probe.machine);
    this.config = machineConfig(this.chart, dialect);
    this.renamed = renamedEvents(this.chart, dialect);
    this.snapshot = probe.snapshot;
  }

  /** Takes the machine's new snapshot, and returns the one before it. */
  advance(snapshot: AnyMachineSnapshot): AnyMachineSnapshot {
    const before = this.snapshot;
    this.snapshot = snapshot;
    return before;
  }

  /** The latest state, without the owner. An animator's layer gives the parameters as its context. */
  view(): View {
    const { status, value, context, tags } = this.snapshot;
    const parameters = this.probe.layer?.parameters.map(({ name, value }) => [name, value]);
    const { owner: _, ...rest } = viewable(context ?? {}, context?.owner);
    return {
      status,
      value: this.chart.value(value),
      context: parameters ? Object.fromEntries(parameters) : rest,
      tags: [...tags],
    };
  }

  /** An event as the session's config names it, without the owner. */
  event(event: AnyEventObject): AnyEventObject {
    const { type } = event;
    return { ...viewable(event, this.snapshot.context?.owner), type: this.renamed.get(type) ?? type };
  }

  /** The machine's own name for an event type of the session's config. */
  ownType(type: string): string {
    return [...this.renamed].find(([, renamed]) => renamed === type)?.[0] ?? type;
  }
}

/** Reports a probe's chart through `protocol` until it stops, or until the returned function is called. */
export function follow(probe: Probe, protocol: Protocol): () => void {
  let session: Session | undefined;
  const open = (): void => {
    session = new Session(probe, protocol.dialect);
    protocol.opened(session);
  };
  const close = (): void => {
    const closing = session;
    session = undefined;
    if (closing) protocol.closed(closing);
  };
  open();
  const unwatch = probe.watch((note) => {
    if (note.kind === 'refusal') return;
    if (note.kind === 'stop') {
      close();
      return;
    }
    const snapshot = note.kind === 'step' ? note.snapshot : probe.snapshot;
    if (snapshot.status === 'stopped') return;
    if (session?.chart.machine !== snapshot.machine) {
      close();
      open();
      if (note.kind === 'reset') return;
    }
    if (!session) return;
    const before = session.advance(snapshot);
    if (note.kind === 'reset') {
      protocol.changed(session, { type: 'framechart.restore' });
      return;
    }
    // A `frame` transition with no target is taken sixty times a second. If it changed nothing, the frame was quiet.
    const isQuiet = before.context === snapshot.context && note.transitions.every(({ target }) => !target?.length);
    if (!isQuiet || note.event.type !== 'frame') protocol.changed(session, session.event(note.event));
  });
  if (probe.snapshot.status !== 'active') close();
  return () => {
    unwatch();
    close();
  };
}
