import type { AnyStateNode, AnyTransitionDefinition } from 'xstate';
import type { NamedChart } from '../charts.js';
import { shownTransitions, stateLabel } from '../labels.js';
import { type Box, type End, emptyBox, type Gate, type Row, type Wire } from './figure.js';
import { type DiagramLink, initialOf, linksOf } from './links.js';
import { actionRows, anyCaption, defaultRow, innerRow, labelRow, titleOf } from './wording.js';

/** Turns one chart into boxes and wires that have no places yet. */
class Builder {
  private readonly boxes = new Map<AnyStateNode, Box>();
  /** Links that say the same and lead to the same state share a label, and the line from it. */
  private readonly shared = new Map<string, { label: Box; onward: AnyTransitionDefinition[] }>();

  constructor(private readonly labels: boolean) {}

  addState(node: AnyStateNode, name: string): Box {
    const box = emptyBox('state', node, titleOf(name, this.labels));
    this.boxes.set(node, box);
    if (this.labels) {
      box.rows.push(...actionRows(node));
      for (const transition of shownTransitions(node))
        if (!transition.target?.length) box.rows.push(innerRow(transition));
    }
    for (const child of Object.values(node.states)) box.children.push(this.addState(child, stateLabel(child)));
    const initial = initialOf(node);
    if (initial) this.join(this.addMark(emptyBox('initial'), node), initial, node, 'into', true, []);
    return box;
  }

  addLink(link: DiagramLink): void {
    const { source, target, level, transitions, route, down } = link;
    if (route === 'written') {
      this.boxOf(source).rows.push(...transitions.map((transition) => innerRow(transition, target)));
      return;
    }
    const rows = this.labels ? transitions.map(labelRow) : [];
    if (route === 'inward') {
      const any = this.addMark(emptyBox('any', undefined, anyCaption(source, this.labels)), level, rows);
      // It goes on the side of its target that has fewer lines, but leaves the top of a chart to the initial state.
      // Below a row that holds a tall parent, it would be far from its target.
      const { wires, children } = this.boxOf(level);
      const count = (end: 'upper' | 'lower'): number => wires.filter((wire) => wire[end].box.node === target).length;
      const isAbove =
        target === initialOf(level) ||
        count('lower') <= count('upper') ||
        children.some((each) => each.children.length);
      this.join(any, target, level, 'into', isAbove, transitions);
      return;
    }
    if (!this.labels && route === 'across' && source.parent === level) {
      this.join(this.boxOf(source), target, level, 'into', down, transitions);
      return;
    }
    if (transitions.length === 0 && this.labels) rows.push(defaultRow());
    const key = JSON.stringify([target.path, level.path, route, down, rows.map((row) => row.block.text)]);
    let shared = this.shared.get(key);
    if (shared) {
      for (const [index, transition] of transitions.entries()) shared.label.rows[index]?.transitions.push(transition);
    } else {
      shared = { label: this.addMark(emptyBox(this.labels ? 'label' : 'joint'), level, rows), onward: [] };
      this.shared.set(key, shared);
      this.join(shared.label, target, level, 'into', down && route !== 'loop', shared.onward);
    }
    shared.onward.push(...transitions);
    this.join(shared.label, source, level, 'from', !down, transitions);
  }

  private boxOf(node: AnyStateNode): Box {
    return this.boxes.get(node) as Box;
  }

  private addMark(mark: Box, level: AnyStateNode, rows: Row[] = []): Box {
    for (const row of rows) mark.rows.push(row);
    this.boxOf(level).children.push(mark);
    return mark;
  }

  /** Runs a line between a mark in `level` and a state at any depth `below` it or above it, through a gate in each border. */
  private join(
    mark: Box,
    state: AnyStateNode,
    level: AnyStateNode,
    way: 'into' | 'from',
    below: boolean,
    transitions: AnyTransitionDefinition[],
  ): void {
    let arrow: Wire['arrow'] = way === 'from' ? undefined : below ? 'lower' : 'upper';
    const addWire = (container: Box, near: End, far: End): void => {
      const [upper, lower] = below ? [far, near] : [near, far];
      container.wires.push({ upper, lower, arrow, transitions, points: [] });
      arrow = undefined;
    };
    const gateIn = (box: Box, side: Gate['side']): End => {
      const gate = { side, x: 0 };
      box.gates.push(gate);
      return { box, gate };
    };
    let near: End = state === level ? gateIn(this.boxOf(level), 'bottom') : { box: this.boxOf(state) };
    for (let around = state === level ? level : state.parent; around && around !== level; around = around.parent) {
      const border = gateIn(this.boxOf(around), below ? 'top' : 'bottom');
      addWire(border.box, near, border);
      near = border;
    }
    addWire(this.boxOf(level), near, { box: mark });
  }
}

/** The box of a chart's root, holding all else. Without `labels`, it has only the states' names and the lines. */
export function boxesOf({ name, machine }: NamedChart, labels: boolean): Box {
  const builder = new Builder(labels);
  const root = builder.addState(machine.root, name);
  const links = linksOf(machine.root).sort((a, b) => Number(a.route === 'inward') - Number(b.route === 'inward'));
  for (const link of links) builder.addLink(link);
  return root;
}
