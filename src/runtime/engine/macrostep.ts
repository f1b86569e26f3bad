// Replays what XState has computed for one event: its microstep, then those of `always` transitions and raised events.
import type { MachineContext } from 'xstate';
import type { Choice } from '../chart/chart.js';
import { effectOf, stopping } from '../chart/effects.js';
import type { Place, Step } from '../chart/place.js';
import { type Args, type Reference, snapshotWith } from '../xstate/internals.js';
import { type ActionHost, runEffects } from './actions.js';
import { ActionArgs, type Call } from './call.js';
import { admit, resumeChain } from './chains.js';
import { select, selectAlways } from './select.js';

/** The machine that a macrostep moves. */
export interface StepHost extends ActionHost {
  place: Place;
  context: MachineContext;
  running: boolean;
  where(): string;
  beginMicrostep(call: Call, place: Place, args: Args, choice: Choice): void;
}

/**
 * Takes the transitions in `chosen`, or else the step `ready`, which no transition leads to, and all that follows.
 * The machine's place and context change at the end. It returns whether any transition was taken.
 */
export function macrostep(host: StepHost, call: Call, first: Args, chosen: Choice | undefined, ready?: Step): boolean {
  let hasMoved = false;
  let { place } = host;
  let args = first;
  let choice = chosen;
  let wasAlways = false;
  let raisedSoFar = 0;
  for (let step = ready; ; step = undefined) {
    const before = args;
    if (choice !== undefined) {
      step = place.step(choice);
      hasMoved ||= !step.isEmpty;
      host.beginMicrostep(call, place, args, choice);
    }
    if (step !== undefined) {
      args = runEffects(host, call, place, step.effects, args);
      place = step.to;
    }
    // XState tells inspectors of every microstep but the initial one.
    if (host.extras?.live && !(call.held && step && step === ready)) inspect(host, place, args, choice);
    if ((place.always.length === 0 && call.raised === undefined) || place.isDone || call.halted) break;

    // XState asks the `always` guards again only if the last of them changed the snapshot.
    const mayDiffer: boolean = !wasAlways || step?.moved || args !== before;
    choice = mayDiffer ? selectAlways(call, place.always, args, host.extras?.watcher) : undefined;
    wasAlways = choice !== undefined;
    if (!choice) {
      if (!call.raised?.[raisedSoFar]) break;
      const [event, chain] = call.raised[raisedSoFar++];
      resumeChain(call, chain, call.raised.length);
      args = new ActionArgs(host, args.context, event);
      choice = select(call, place, place.onEvent(event.type), args, host.extras?.watcher);
    }
    if (choice && !admit(call, host)) break;
  }
  call.raised = undefined;
  if (place.isDone) {
    runEffects(host, call, place, Object.values(host.extras?.live?.children ?? {}).map(stopping), args);
    host.running = false;
    host.clock.setTimers(undefined);
  }
  host.place = place;
  host.context = args.context;
  return hasMoved;
}

/** The step that runs every exit action, innermost first, as a machine stops. */
export function exitStep(place: Place): Step {
  const exits = place.active.toReversed().flatMap(({ exit }) => exit as Reference[]);
  return { effects: exits.map((each) => effectOf(place.chart, each)), to: place, moved: false, isEmpty: false };
}

function inspect({ extras }: StepHost, place: Place, { context, event }: Args, choice: Choice | undefined): void {
  const snapshot = snapshotWith(place.snapshot, { context, children: extras?.live?.children });
  extras?.live?.inspect('microstep', { event, snapshot, _transitions: choice?.transitions ?? [] });
}
