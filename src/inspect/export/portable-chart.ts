import type { AnyStateMachine, AnyStateNode, AnyTransitionDefinition, StateValue } from 'xstate';
import { stateKey } from '../../runtime/chart/state-key.js';
import { treeOf } from '../../runtime/chart/tree.js';
import { actionLabel, authoredActions, authoredGuard, guardLabel, isInLayer, stateLabel } from '../labels.js';
import { playsOf, setsOf } from '../plays.js';
import { historyDefault } from '../topology.js';

/**
 * A machine described with names alone, for tools that cannot run its functions. Those tools show keys, so each
 * state's key is made from its label, and every inline function gets a name.
 */
export class PortableChart {
  readonly machine: AnyStateMachine;
  /** An animator layer's own actions mean nothing outside its Animator. The motion and the fade stand in for them. */
  private readonly isLayer: boolean;
  private readonly keys = new Map<AnyStateNode, string>();
  private readonly ownIds = new Map<AnyStateNode, string>();
  private readonly nameless = new Map<unknown, string>();

  constructor(name: string, machine: AnyStateMachine) {
    this.machine = machine;
    this.isLayer = isInLayer(machine.root);
    this.keys.set(machine.root, stateKey(name, new Set()));
    const ids = new Set([this.key(machine.root)]);
    for (const node of treeOf(machine.root)) {
      const taken = new Set<string>();
      for (const child of Object.values(node.states)) {
        this.keys.set(child, stateKey(stateLabel(child), taken));
        taken.add(this.key(child));
      }
      const { id, route } = node.config;
      if (!node.parent || !id) continue;
      const safeId = stateKey(id, ids);
      // Other states can do without an id that is not safe, but XState ignores the route of a state that has none.
      if (safeId !== id && !route) continue;
      ids.add(safeId);
      this.ownIds.set(node, safeId);
    }
  }

  /** A state's key. The root's is the chart's id. */
  key(node: AnyStateNode): string {
    return this.keys.get(node) as string;
  }

  /** The id that a state's config must give: the root's, or one that its author chose. */
  ownId(node: AnyStateNode): string | undefined {
    return node.parent ? this.ownIds.get(node) : this.key(node);
  }

  /** The id that XState gives a state. */
  id(node: AnyStateNode): string {
    const path = (at: AnyStateNode): string => (at.parent ? `${path(at.parent)}.${this.key(at)}` : this.key(at));
    return this.ownIds.get(node) ?? path(node);
  }

  /** The shortest way to name `node` in a transition of `source`. */
  target(source: AnyStateNode, node: AnyStateNode): string {
    if (node.parent && node.parent === source.parent) return this.key(node);
    return node.parent === source ? `.${this.key(node)}` : `#${this.id(node)}`;
  }

  /** A history state's own default target, if it has one. */
  historyTarget(node: AnyStateNode): string | undefined {
    const [target] = node.type === 'history' && node.config.target ? historyDefault(node) : [];
    return target && this.target(node, target);
  }

  /** A snapshot's value in these keys. */
  value(value: StateValue, node: AnyStateNode = this.machine.root): StateValue {
    if (typeof value === 'string') return this.key(node.states[value]);
    return Object.fromEntries(
      Object.entries(value).map(([key, inner]) => [
        this.key(node.states[key]),
        this.value(inner as StateValue, node.states[key]),
      ]),
    );
  }

  /** The name of a transition's guard. */
  guard(transition: AnyTransitionDefinition): string | undefined {
    const label = guardLabel(transition);
    return label === undefined ? undefined : this.named(authoredGuard(transition), label);
  }

  /** The names of a transition's actions. */
  effects({ actions, meta }: AnyTransitionDefinition): string[] {
    return this.isLayer ? [meta?.fade ?? []].flat().map((fade) => `fade ${fade}`) : this.actions(actions);
  }

  /** The names of a state's entry actions. */
  entry({ entry, meta }: AnyStateNode): string[] {
    return this.isLayer ? [meta?.motion ?? []].flat().map((motion) => `play ${motion}`) : this.actions(entry);
  }

  /** The names of one action or a list. */
  actions(actions: unknown): string[] {
    return authoredActions(actions).map((action) => this.named(action, actionLabel(action)));
  }

  /**
   * A state's stay actions, what it plays and sets, and its label if its key could not hold it. Other `meta` may be
   * anything, and is left out.
   */
  meta(node: AnyStateNode): Record<string, unknown> | undefined {
    const meta: Record<string, unknown> = {};
    const plain = (fields: [string, unknown][]): object =>
      Object.fromEntries(fields.filter(([, value]) => value !== undefined && Object(value) !== value));
    const plays = playsOf(node).map(({ state, ...rest }) =>
      typeof state === 'string' && !Object.keys(rest).length ? state : { state, ...plain(Object.entries(rest)) },
    );
    if (plays.length) meta.play = plays.length === 1 ? plays[0] : plays;
    if (setsOf(node).length) meta.set = plain(setsOf(node));
    if (node.parent && stateLabel(node) !== this.key(node)) meta.label = stateLabel(node);
    for (const field of ['onStay', 'onFixedStay']) {
      const names = this.actions(node.meta?.[field]);
      if (names.length) meta[field] = names.length === 1 ? names[0] : names;
    }
    return Object.keys(meta).length ? meta : undefined;
  }

  /** Numbers the functions that have no name, so that two of them are not taken for one. */
  private named(implementation: unknown, label: string): string {
    if (typeof implementation !== 'function' || !/\binline (guard|action)\b/.test(label)) return label || '(unnamed)';
    const name = this.nameless.get(implementation) ?? `${label} ${this.nameless.size + 1}`;
    this.nameless.set(implementation, name);
    return name;
  }
}
