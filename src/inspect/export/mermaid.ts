import type { AnyStateNode, AnyTransitionDefinition } from 'xstate';
import { treeOf } from '../../runtime/chart/tree.js';
import { CALLBACK, checkOptions } from '../../runtime/options.js';
import { type ChartSource, chartsOf } from '../charts.js';
import { animationLabels, eventLabel, invokeLabel, shownTransitions, stateLabel } from '../labels.js';
import { childrenOf, historyDefault, isWithin } from '../topology.js';
import { PortableChart } from './portable-chart.js';

/**
 * Mermaid reads labels as its own syntax, then as Markdown, then as HTML. Everything that one of them could act on
 * becomes a character code: most punctuation, a list's leading mark, and the space in "direction LR".
 */
function escaped(text: string): string {
  const special =
    /[^\p{L}\p{M}\p{N} .,()/=!?'+[\]-]|^[ +-]| $|(?<=^\d+)[.)]|\[(?=\[)|(?<=\])\(|(?<=direction) |(?<=www)\.|-(?=-)/giu;
  return text.replace(special, (character) => `#${Math.max(32, character.codePointAt(0) as number)};`) || '#160;';
}

const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);

/** Writes one chart. Ids are made up, so no name is ever read as one. */
class MermaidWriter {
  private readonly chart: PortableChart;
  private readonly prefix: string;
  /** Mermaid puts a state in the last block that mentions it, so only arrows between siblings may go inside one. */
  private readonly inside = new Map<AnyStateNode, string[]>();
  readonly outside: string[] = [];

  constructor(chart: PortableChart, prefix: string) {
    this.chart = chart;
    this.prefix = prefix;
    for (const node of treeOf(chart.machine.root)) {
      for (const transition of shownTransitions(node)) {
        for (const target of transition.target ?? []) this.arrow(node, target, this.label(transition));
      }
      if (node.type === 'history' && node.config.target) {
        for (const target of historyDefault(node)) this.arrow(node, target, 'default');
      }
    }
  }

  /** The states in `node`, and the arrows among them. */
  body(node: AnyStateNode): string[] {
    const extras = [...(this.inside.get(node) ?? [])];
    const children = Object.values(node.states);
    if (node.type === 'parallel') {
      return [...children.flatMap((child) => this.state(child)), ...extras];
    }
    return [
      ...children.flatMap((child) => this.state(child)),
      ...(node.type === 'compound' ? [`[*] --> ${this.id(node.initial.target[0])}`] : []),
      ...extras,
      ...childrenOf(node).flatMap((child) => (child.type === 'final' ? [`${this.id(child)} --> [*]`] : [])),
    ];
  }

  /** A state's box, with all that it holds. */
  state(node: AnyStateNode, name = stateLabel(node)): string[] {
    const id = this.id(node);
    if (node.type === 'history') return [`state "${node.history === 'deep' ? 'H#42;' : 'H'}" as ${id}`];
    const details = this.details(node).map(escaped);
    const title = escaped(name) + (node.type === 'parallel' ? ' (parallel)' : '');
    if (!childrenOf(node).length) return [`state "${title}" as ${id}`, ...details.map((line) => `${id} : ${line}`)];
    // A state that holds others has room for a title and nothing more.
    const note = details.length ? [`state "${details.join('<br>')}" as ${id}_actions`] : [];
    return [`state "${title}" as ${id} {`, ...indented([...note, ...this.body(node)]), '}'];
  }

  /** A state's actions, and its transitions that have no arrow. */
  details(node: AnyStateNode): string[] {
    const { chart } = this;
    const lists = {
      ...animationLabels(node),
      entry: chart.entry(node),
      stay: chart.actions(node.meta?.onStay),
      'fixed stay': chart.actions(node.meta?.onFixedStay),
      exit: chart.actions(node.exit),
      invoke: node.invoke.map(invokeLabel),
    };
    return [
      ...Object.entries(lists).flatMap(([when, names]) => (names.length ? [`${when} / ${names.join(', ')}`] : [])),
      ...shownTransitions(node).flatMap((each) => (each.target?.length ? [] : [this.label(each)])),
    ];
  }

  private id(node: AnyStateNode): string {
    return `${this.prefix}${node.order}`;
  }

  private label(transition: AnyTransitionDefinition): string {
    const guard = this.chart.guard(transition);
    const effects = this.chart.effects(transition).join(', ');
    return `${eventLabel(transition)}${guard ? ` [${guard}]` : ''}${effects && ` / ${effects}`}`;
  }

  private arrow(source: AnyStateNode, target: AnyStateNode, label: string): void {
    // Mermaid cannot join a box to one inside it, so a small box stands for the outer end.
    const isInward = isWithin(target, source) && (target !== source || !source.parent);
    const isOutward = isWithin(source, target) && (target !== source || !source.parent);
    const from = isInward
      ? this.standIn(source, 'any', source.parent ? `any in ${stateLabel(source)}` : 'any state')
      : this.id(source);
    const to = isOutward ? this.standIn(target, 'again', `restart ${stateLabel(target)}`) : this.id(target);
    const [fromBlock, toBlock] = [isInward ? source : source.parent, isOutward ? target : target.parent];
    (fromBlock === toBlock ? this.linesIn(fromBlock as AnyStateNode) : this.outside).push(
      `${from} --> ${to} : ${escaped(label)}`,
    );
  }

  private standIn(node: AnyStateNode, suffix: string, text: string): string {
    const id = `${this.id(node)}_${suffix}`;
    const line = `state "${escaped(text)}" as ${id}`;
    if (!this.linesIn(node).includes(line)) this.linesIn(node).unshift(line);
    return id;
  }

  private linesIn(node: AnyStateNode): string[] {
    const lines = this.inside.get(node) ?? [];
    this.inside.set(node, lines);
    return lines;
  }
}

/** The default of Mermaid's `maxTextSize`. Only whoever runs Mermaid can raise it: a diagram's own text cannot. */
const MAX_TEXT_SIZE = 50_000;

/**
 * A Mermaid `stateDiagram-v2` of a machine, a running target or a controller. Each layer is a box of its own.
 * A text longer than Mermaid draws by default is given whole, with a warning to `onWarning` or else to the console.
 */
export function toMermaid(source: ChartSource, options?: { readonly onWarning?: (message: string) => void }): string {
  checkOptions('toMermaid', options, { onWarning: CALLBACK });
  const charts = chartsOf(source);
  const lines = charts.flatMap(({ name, machine }, index) => {
    const { root } = machine;
    const writer = new MermaidWriter(new PortableChart(name, machine), charts.length > 1 ? `l${index}s` : 's');
    const needsBox = charts.length > 1 || root.type !== 'compound' || writer.details(root).length > 0;
    return [...(needsBox ? writer.state(root, name) : writer.body(root)), ...writer.outside];
  });
  const text = `${['stateDiagram-v2', ...indented(lines)].join('\n')}\n`;
  if (text.length > MAX_TEXT_SIZE) {
    (options?.onWarning ?? console.warn)(
      `This diagram has ${text.length} characters, and Mermaid refuses more than ${MAX_TEXT_SIZE} by default. ` +
        'Raise maxTextSize in the configuration of Mermaid, or export SVG instead.',
    );
  }
  return text;
}
