import type { AnyEventObject, AnyMachineSnapshot, AnyTransitionDefinition } from 'xstate';
import type { ActorEngine } from '../actor-engine.js';
import type { Chart } from '../chart/chart.js';
import { runEffects } from '../chart/effects.js';
import { StepCache } from '../chart/step-cache.js';
import { calls } from '../engine/call.js';
import { moveSnapshot } from '../xstate/internals.js';
import { whyActorsAreNeeded } from './needs-actor.js';

const caches = new WeakMap<Chart, StepCache | undefined>();

/**
 * XState's step is a pure function of the active states, the history and the transitions, and working it out is
 * most of what a switch costs. This gives an actor the result that XState has already computed, and runs its
 * actions. It returns undefined, having done nothing, for a step that assigns or could lead on to another.
 */
export function takeShortcut(
  engine: ActorEngine,
  snapshot: AnyMachineSnapshot,
  event: AnyEventObject,
  chosen: AnyTransitionDefinition[],
): AnyMachineSnapshot | undefined {
  const { chart } = engine.configuration;
  if (!caches.has(chart)) caches.set(chart, whyActorsAreNeeded(chart) ? undefined : new StepCache(chart, () => 0));
  const steps = caches.get(chart);
  if (!steps) return undefined;
  const { effects, isSimple, to } = steps.step(engine.place ?? steps.placeOf(snapshot), chosen);
  if (!isSimple) return undefined;
  engine.chosen = undefined;
  const { live: self } = engine;
  const args = { context: snapshot.context, event, self, system: self.system };
  runEffects(effects, { member: engine, call: calls.top, args, raised: undefined, held: undefined });
  engine.reached = to;
  to.onActor ??= moveSnapshot(to.snapshot, snapshot.machine);
  return { ...to.onActor, context: snapshot.context, children: snapshot.children };
}
