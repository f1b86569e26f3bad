// One event's microstep, then those of `always` transitions and raised events. Guards are asked afresh each time, and each
// microstep's actions are replayed from the list that XState made of them.
import type { MachineContext } from 'xstate';
import type { Selection } from '../chart/chart.js';
import type { Configuration, Step } from '../chart/configuration.js';
import { effectOf, stopping } from '../chart/effects.js';
import { type Args, type Reference, snapshotWith } from '../xstate/internals.js';
import { type ActionHost, runEffects } from './actions.js';
import { ActionArgs, type Call } from './call.js';
import { countTransition, mayContinue, resumeChain } from './chains.js';
import { select, selectAlways } from './select.js';

interface StepHost extends ActionHost {
  resume(configuration: Configuration, context: MachineContext): Configuration;
}

/**
 * Takes the transitions in `chosen`, or else the step `ready`, which no transition leads to, and all that follows.
 * The machine's configuration and context change at the end. It returns whether subscribers are to hear of it.
 */
export function macrostep(
  host: StepHost,
  call: Call,
  first: Args,
  chosen: Selection | undefined,
  ready?: Step,
): boolean {
  let { configuration } = host;
  let args = first;
  let selection = chosen;
  let shouldNotify = false;
  let wasAlways = false;
  let raisedSoFar = 0;
  for (let step = ready; ; step = undefined) {
    const before = args;
    if (selection) {
      step = configuration.step(selection);
      shouldNotify ||= !step.isSilent;
      if (!step.isSilent) countTransition(call, selection);
      host.extras?.watcher?.took(selection.transitions, args.event);
    }
    if (step) {
      args = runEffects(host, call, configuration, step.effects, args);
      configuration = step.to;
    }
    // XState tells inspectors of every microstep but the initial one.
    if (host.extras?.live && !(call.held && step && step === ready)) inspect(host, configuration, args, selection);
    if (configuration.isDone || call.halted || (!configuration.chart.hasAlways && !call.raised)) break;

    // XState asks the `always` guards again only if the last of them changed the snapshot.
    const mayDiffer: boolean = !wasAlways || step?.madeSnapshot || args !== before;
    selection = mayDiffer ? selectAlways(call, configuration.always, args, host.extras?.watcher) : undefined;
    wasAlways = selection !== undefined;
    if (!selection) {
      if (!call.raised?.[raisedSoFar]) break;
      const [event, chain] = call.raised[raisedSoFar++];
      resumeChain(call, chain, call.raised.length);
      configuration = host.resume(configuration, args.context);
      args = new ActionArgs(host, args.context, event);
      selection = select(call, configuration, configuration.onEvent(event.type), args, host.extras?.watcher);
    }
    if (selection && !mayContinue(call, host)) break;
  }
  call.raised = undefined;
  // A child may also have been stopped in the middle of its own step.
  if (configuration.isDone || !host.running) {
    runEffects(host, call, configuration, Object.values(host.extras?.live?.children ?? {}).map(stopping), args);
    host.running = false;
    host.clock.setTimers(undefined);
  }
  host.configuration = configuration;
  host.context = args.context;
  return shouldNotify;
}

/** The step that runs every exit action, innermost first, as a machine stops. */
export function exitStep(configuration: Configuration): Step {
  const exits = configuration.active.toReversed().flatMap(({ exit }) => exit as Reference[]);
  const effects = exits.map((each) => effectOf(configuration.chart, each));
  return { effects, to: configuration, madeSnapshot: false, isSilent: false };
}

function inspect(
  { extras }: StepHost,
  configuration: Configuration,
  { context, event }: Args,
  selection?: Selection,
): void {
  const snapshot = snapshotWith(configuration.snapshot, { context, children: extras?.live?.children });
  extras?.live?.inspect('microstep', { event, snapshot, _transitions: selection?.transitions ?? [] });
}
