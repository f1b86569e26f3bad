// The words for the parts of a chart, shared by the panel, the exports, the bridges and the checker.
// All of it is plain text, unescaped. None of it calls a guard or an action.
import type { AnyStateNode, AnyTransitionDefinition } from 'xstate';
import { transitionsOf } from '../runtime/chart/tree.js';
import type { Playing } from '../runtime/link/animator-adapter.js';
import { combinatorOf, type Implementation, type Reference } from '../runtime/xstate/internals.js';
import { isInTree, stateTraits, transitionTraits } from './nested.js';
import { playsOf, setsOf } from './plays.js';

/** JavaScript names an anonymous function after the field that holds it, which says nothing about it. */
const FIELD_NAMES = new Set(['', 'anonymous', 'guard', 'actions', 'entry', 'exit', 'onStay', 'onFixedStay', 'src']);

/** Longer source text than this is no use as a label. */
const MAX_SOURCE = 60;

/** A state's text: its `meta.label`, or else its key. */
export function stateLabel(node: AnyStateNode): string {
  return labelIn(node.meta) ?? node.key;
}

/** The text of each state from the top down to this one. The root's is empty. */
export function statePath(node: AnyStateNode): string[] {
  return node.parent ? [...statePath(node.parent), stateLabel(node)] : [];
}

/** Every transition that a state's author wrote. A running animator and a `StateMachine` add hidden ones. */
export function shownTransitions(node: AnyStateNode): AnyTransitionDefinition[] {
  return transitionsOf(node).filter((transition) => !transition.meta?.hidden);
}

/** An animator's layer has actions and events that only its Animator cares about. Its author never wrote them. */
export function isInLayer({ machine }: AnyStateNode): boolean {
  return 'readyFromSource' in machine.implementations.guards;
}

/** The delay of an `after` transition, in milliseconds or by name. Other transitions have none. */
export function delayOf(transition: AnyTransitionDefinition): number | string | undefined {
  return transition.eventType?.startsWith('xstate.after.')
    ? (transition as { delay?: number | string }).delay
    : undefined;
}

/** A delay's text: `600 ms`, `1.5 s`, or its name. */
function delayLabel(delay: number | string): string {
  if (typeof delay === 'string') return delay;
  const round = (value: number): number => Number(value.toPrecision(6));
  return delay < 1000 ? `${round(delay)} ms` : `${round(delay / 1000)} s`;
}

/** What sets a transition off: the event's name, `after 600 ms`, `always`, `done`, `done: load` or `error: load`. */
export function eventLabel(transition: AnyTransitionDefinition): string {
  const { eventType, source } = transition;
  const delay = delayOf(transition);
  if (delay !== undefined) return `after ${delayLabel(delay)}`;
  if (!eventType) return 'always';
  if (transitionTraits(transition).force) return `${eventType} (force)`;
  if (eventType === `xstate.done.state.${source.id}`) return 'done';
  const [, kind, id] = /^xstate\.(done|error|snapshot)\.(?:actor\.)?(.*)$/s.exec(eventType) ?? [];
  const invoke = source.invoke.find((each) => each.id === id);
  if (invoke) return `${kind}: ${invokeLabel(invoke)}`;
  // A request for a state with an awkward name carries that state's key.
  const target = transition.target?.[0];
  return target && eventType === `next.${target.key}` ? `next.${stateLabel(target)}` : eventType;
}

/** An invoked actor's text: the name of its logic, or else its id. */
export function invokeLabel({ id, src }: AnyStateNode['invoke'][number]): string {
  if (typeof src === 'string' && !src.startsWith('xstate.invoke.')) return src;
  return /^\d+\./.test(id) ? 'inline actor' : id;
}

/** The state whose `route` a transition was made from, if it was. XState puts such transitions on the root. */
export function routedState({ eventType, source, target }: AnyTransitionDefinition): AnyStateNode | undefined {
  const node = eventType === 'xstate.route' && !source.parent ? target?.[0] : undefined;
  return node?.config.route && node.config.id ? node : undefined;
}

/** The guard that a transition's author wrote. To a route's, XState adds one of its own that tests the event's `to`. */
export function authoredGuard(transition: AnyTransitionDefinition): AnyTransitionDefinition['guard'] {
  const routed = routedState(transition);
  // A StateMachine adds checks of its own, and its `label` is the name of the user's condition.
  if (isInTree(transition.source)) return transition.meta?.label && { type: transition.meta.label };
  return routed ? routed.config.route?.guard : transition.guard;
}

/** The text of a transition's guard: its `meta.label`, or else `guardText`. Undefined if it has no guard. */
export function guardLabel(transition: AnyTransitionDefinition): string | undefined {
  const guard = authoredGuard(transition);
  return guard && (labelIn(transition.meta) ?? guardText(guard));
}

/** A guard in any of XState's forms: `moving`, `near(range: 2)`, `armed and not (hurt or in air.falling)`. */
export function guardText(guard: unknown): string {
  if (typeof guard !== 'function') return referenceText(guard as Exclude<Reference, Implementation>);
  const builtIn = guard as Implementation & { stateValue?: unknown };
  if (!builtIn.check) return functionName(builtIn) ?? functionBody(builtIn) ?? 'inline guard';
  const kind = combinatorOf(builtIn);
  if (!kind) return 'stateValue' in builtIn ? `in ${valueText(builtIn.stateValue)}` : (builtIn.type ?? 'inline guard');
  const parts = (builtIn.guards ?? []).map((part) => {
    const text = guardText(part);
    const inner = typeof part === 'function' && part.check ? combinatorOf(part) : undefined;
    const isCompound = inner
      ? inner !== 'not' && inner !== kind
      : typeof part === 'function' && / [^\w\s]+ /.test(text);
    return isCompound ? `(${text})` : text;
  });
  if (kind === 'not') return `not ${parts[0]}`;
  return parts.join(` ${kind} `) || String(kind === 'and');
}

/** An action in any of XState's forms: `swing`, `play(clip: "Run")`, `assign(hp)`, `raise(landed)`. */
export function actionLabel(action: unknown): string {
  if (typeof action !== 'function') return referenceText(action as Exclude<Reference, Implementation>);
  const builtIn = action as Implementation;
  if (!builtIn.resolve) return functionName(builtIn) ?? functionBody(builtIn) ?? 'inline action';
  const name = (builtIn.type ?? 'inline action').replace(/^xstate\./, '');
  const { assignment, event, sendId } = builtIn;
  if (typeof assignment === 'object') return `${name}(${Object.keys(assignment).join(', ')})`;
  if (typeof event === 'object') return `${name}(${event.type})`;
  return typeof sendId === 'string' ? `${name}(${sendId})` : name;
}

/** The actions that the author wrote, without those that XState adds to run `after` timers. Takes one or a list. */
export function authoredActions(actions: unknown): Reference[] {
  return ([actions ?? []].flat() as Reference[]).filter((action) => {
    const id = typeof action === 'function' ? (action.id ?? action.sendId) : undefined;
    return (
      action != null &&
      !(action as Implementation).isInternal &&
      !(typeof id === 'string' && id.startsWith('xstate.after.'))
    );
  });
}

/** The text of each of `authoredActions`. */
export function actionLabels(actions: unknown): string[] {
  return authoredActions(actions).map(actionLabel);
}

function playLabel({ state, fade, loop, layer, speed, inertial, rootMotion }: Playing): string {
  const details = [
    layer !== undefined && layer !== -1 && `layer ${layer}`,
    fade && `fade ${fade} s`,
    inertial && 'inertial',
    loop !== undefined && (loop ? 'loop' : 'once'),
    speed !== undefined && speed !== 1 && `speed ${speed}`,
    rootMotion !== undefined && (rootMotion ? 'root motion' : 'no root motion'),
  ].filter(Boolean);
  return [state].flat().join('.') + (details.length ? ` (${details.join(', ')})` : '');
}

/** What a state has its animator do: `Chop (fade 0.1 s, once)` to play, and `armed = true` to set. */
export function animationLabels(node: AnyStateNode): { play: string[]; set: string[] } {
  return {
    play: playsOf(node).map(playLabel),
    set: setsOf(node).map(([name, value]) => `${name} = ${parameterText(value)}`),
  };
}

/** The lines of a state's box: `play / Chop`, `entry / swing`, `stay / walk`, `exit / sheathe`, `invoke / load`. */
export function stateLines(node: AnyStateNode): string[] {
  const { ghost, holds } = stateTraits(node);
  const lists: [string, string[]][] = [
    ...Object.entries(animationLabels(node)),
    ['entry', actionLabels(node.entry)],
    ['stay', actionLabels(node.meta?.onStay)],
    ['fixed stay', actionLabels(node.meta?.onFixedStay)],
    ['exit', actionLabels(node.exit)],
    ['ghost', ghost ? ['polls on entry'] : []],
    ['holds', holds ? [`until ${holds}`] : []],
    ['invoke', node.invoke.map(invokeLabel)],
  ];
  return lists.filter(([, labels]) => labels.length).map(([when, labels]) => `${when} / ${labels.join(', ')}`);
}

/** A whole transition, as statecharts write it: `frame [moving] / turn`. */
export function transitionLabel(transition: AnyTransitionDefinition): string {
  const guard = guardLabel(transition);
  const actions = actionLabels(transition.actions).join(', ');
  return `${eventLabel(transition)}${guard === undefined ? '' : ` [${guard}]`}${actions && ` / ${actions}`}`;
}

/** The name that an author gave a function, if any. */
export function functionName({ name }: { name: unknown }): string | undefined {
  const own = typeof name === 'string' ? name.replace(/^(bound )+/, '') : '';
  return FIELD_NAMES.has(own) ? undefined : own;
}

function labelIn(meta: { label?: unknown } | undefined): string | undefined {
  const label = meta?.label;
  return typeof label === 'string' || typeof label === 'number' ? String(label) : undefined;
}

/** The expression of a short arrow function, which describes it better than any made-up name. */
function functionBody(run: Implementation): string | undefined {
  const source = Function.prototype.toString.call(run).replace(/\s+/g, ' ');
  const body = /^(?:\([^()]*\)|[\w$]+) ?=> ?([^{ ].*)$/.exec(source)?.[1];
  return body && body.length <= MAX_SOURCE ? body : undefined;
}

function referenceText(reference: Exclude<Reference, Implementation>): string {
  if (typeof reference !== 'object') return String(reference);
  const { type, params } = reference;
  if (params === undefined) return String(type);
  if (Object(params) !== params || typeof params === 'function' || Array.isArray(params)) {
    return `${type}(${parameterText(params)})`;
  }
  const fields = Object.entries(params as object).map(([key, value]) => `${key}: ${parameterText(value)}`);
  return `${type}(${fields.length > 6 ? '…' : fields.join(', ')})`;
}

/** Objects are not opened: a parameter may be a whole scene. */
function parameterText(value: unknown): string {
  if (Object(value) !== value) return typeof value === 'string' ? JSON.stringify(value) : String(value);
  const isShortList = Array.isArray(value) && value.length <= 6 && value.every((item) => Object(item) !== item);
  return isShortList ? `[${value.map(parameterText).join(', ')}]` : '…';
}

function valueText(value: unknown): string {
  if (Object(value) !== value) return String(value);
  return Object.entries(value as object)
    .map(([key, inner]) => (Object(inner) === inner && !Object.keys(inner).length ? key : `${key}.${valueText(inner)}`))
    .join(', ');
}
