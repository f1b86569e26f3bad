import type { Interruption, Route, Transition } from '../controller/controller.js';
import { quote } from '../runtime/errors.js';
import type { Conversion, Draft } from './conversion.js';
import type { Fields } from './fields.js';
import type { Outline, OutlineNode } from './outline.js';
import type { UnityObject } from './unity-file.js';
import type { Place } from './warnings.js';

const INTERRUPTIONS: Interruption[] = [
  'none',
  'source',
  'destination',
  'sourceThenDestination',
  'destinationThenSource',
];

/** Unity's four lists of transitions, by how a message names one of each. */
const LISTS = {
  state: 'the transition',
  anyState: 'the Any State transition',
  entry: 'the Entry transition',
  machine: 'the sub-machine transition',
} as const;

/** The transitions that `references` point to, in order. Those of the `entry` and `machine` lists have no timing. */
export function transitionsOf(
  references: Fields[],
  list: keyof typeof LISTS,
  owner: OutlineNode,
  outline: Outline,
  conversion: Conversion,
): Transition[] {
  return references.flatMap((reference) => {
    const object = conversion.follow(reference.asReference(), owner.object, 'transition', owner);
    const made = object && route(object, list, owner, outline, conversion);
    if (!made) return [];
    return list === 'entry' || list === 'machine' ? made : timed(made, object.fields, list, owner, conversion);
  });
}

function route(
  object: UnityObject,
  list: keyof typeof LISTS,
  place: Place,
  outline: Outline,
  conversion: Conversion,
): Draft<Route> | undefined {
  const { fields } = object;
  const exit = fields.flag('m_IsExit');
  const target = outline.find(fields.reference('m_DstState') ?? fields.reference('m_DstStateMachine'), object);
  if (!exit && !target) {
    conversion.warnings.add(place, `${LISTS[list]} to a state that is deleted, or not in this layer, is left out.`);
    return undefined;
  }
  const made: Draft<Route> = exit || !target ? { exit } : { to: outline.nameOf(target) };
  const name = `${LISTS[list]} to ${exit ? 'Exit' : quote(target?.path.at(-1) ?? place.layer)}`;
  const conditions = fields.list('m_Conditions');
  conversion.spend(conditions.length);
  const { when, broken } = conversion.parameters.conditions(conditions, place, name);
  if (when.length > 0) made.when = when;
  if (fields.flag('m_Solo')) made.solo = true;
  if (fields.flag('m_Mute') || broken) made.mute = true;
  return made;
}

function timed(
  made: Draft<Transition>,
  fields: Fields,
  list: keyof typeof LISTS,
  place: Place,
  conversion: Conversion,
): Transition {
  if (fields.flag('m_HasExitTime')) {
    // An endless wait is a transition that is never taken.
    if (fields.number('m_ExitTime') === Infinity) made.mute = true;
    made.exitTime = conversion.number(fields, 'm_ExitTime', place, 0, 0);
  }
  made.duration = conversion.number(fields, 'm_TransitionDuration', place, 0, 0);
  // Unity 5.0 has no such field, and all its durations are normalised.
  if (!fields.flag('m_HasFixedDuration')) made.normalizedDuration = true;
  const offset = conversion.number(fields, 'm_TransitionOffset', place, 0, 0);
  if (offset !== 0) made.offset = offset;

  const interruption = INTERRUPTIONS[fields.number('m_InterruptionSource')] as Interruption | undefined;
  if (!interruption) conversion.warnings.add(place, 'a transition has an unknown interruption source, so it has none.');
  else if (interruption !== 'none') made.interruption = interruption;
  if (!fields.flag('m_OrderedInterruption', true)) made.orderedInterruption = false;
  if (list === 'anyState' && fields.flag('m_CanTransitionToSelf', true)) made.reenter = true;
  return made;
}
