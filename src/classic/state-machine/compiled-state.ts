import type { AnyStateNode } from 'xstate';
import type { Candidate, Chart } from '../../runtime/chart/chart.js';
import { eventType } from './events.js';

/** One state of a shared chart, with the transitions that a frame polls while it is current. */
export class CompiledState {
  readonly slot: number;
  readonly own: Candidate[];
  /** The chart's rules for a waiting request: before the machine's transitions, when it is made again, and after `OnUpdate`. */
  readonly recheck: Candidate[];
  readonly canExit: Candidate[];
  readonly updated: Candidate[];
  private knownAny: Candidate[] | undefined = undefined;

  constructor(
    private readonly chart: Chart,
    readonly node: AnyStateNode,
  ) {
    const level = node.path.slice(0, -1).join('.');
    this.slot = chart.factsOf(node).slot;
    this.own = this.list(node, 'frame');
    this.recheck = this.list(node, eventType('recheck', level));
    const ask =
      node.parent?.type === 'parallel' ? eventType('askRegion', node.path.join('.')) : eventType('ask', level);
    this.canExit = node.meta.nested.hasCanExit ? this.list(node, ask).slice(0, 1) : [];
    this.updated = this.list(node, eventType('updated', node.path.join('.')));
  }

  /** Those from any state. As in every chart, an `interrupt` is not polled in its target unless it re-enters. */
  get any(): Candidate[] {
    this.knownAny ??= this.listAny();
    return this.knownAny;
  }

  /** The history state of a child that remembers. */
  get history(): AnyStateNode | undefined {
    return Object.values(this.node.states).find(({ type }) => type === 'history');
  }

  private listAny(): Candidate[] {
    const { parent, meta } = this.node;
    return this.list(parent as AnyStateNode, 'interrupt').filter(
      ({ transition }) => transition.meta.nested.skippedIn !== meta.nested.number,
    );
  }

  private list(node: AnyStateNode, type: string): Candidate[] {
    return (node.transitions.get(type) ?? []).map((each) => this.chart.candidateOf(each));
  }
}
