import type { AnyStateNode, AnyTransitionDefinition } from 'xstate';
import { treeOf } from '../../runtime/chart/tree.js';
import { shownTransitions } from '../labels.js';
import { historyDefault } from '../topology.js';

/** All the transitions from one state to another. One from a history state to its default has none. */
export interface DiagramLink {
  readonly source: AnyStateNode;
  readonly target: AnyStateNode;
  readonly transitions: AnyTransitionDefinition[];
  /**
   * - `across`: between two branches. `loop`: to its own source.
   * - `inward`: to a state inside its source. `outward`: to a state around its source.
   * - `written`: one line too many, so it is written in its source's box.
   */
  route: 'across' | 'loop' | 'inward' | 'outward' | 'written';
  /** The state in which its label lies. */
  readonly level: AnyStateNode;
  /** Whether it runs down the page. */
  down: boolean;
}

/** A level with more lines than this is unreadable, and would hold up the page while ELK routed it. */
const MAX_LINES = 220;
/** A level with more than `FEW_LINES` is laid out wide, and a line there may pass `MAX_SPAN` rows of states. */
const MAX_SPAN = 5;
const FEW_LINES = 15;
/** A row of this many children, holding more than `MAX_ROW_STATES` in all, is too wide: a grid with no lines reads better. */
const WIDE_ROW = 6;
const MAX_ROW_STATES = 60;

/** The child of `level` that is or holds `node`, if `node` is inside `level`. */
function branchOf(level: AnyStateNode, node: AnyStateNode): AnyStateNode | undefined {
  let branch: AnyStateNode | undefined = node;
  while (branch && branch.parent !== level) branch = branch.parent;
  return branch;
}

function linkBetween(source: AnyStateNode, target: AnyStateNode): DiagramLink {
  const link = { source, target, transitions: [], down: true };
  if (source === target) return { ...link, route: source.parent ? 'loop' : 'written', level: source.parent ?? source };
  if (branchOf(source, target)) return { ...link, route: 'inward', level: target.parent as AnyStateNode };
  let level = target;
  while (!branchOf(level, source)) level = level.parent as AnyStateNode;
  return { ...link, route: level === target ? 'outward' : 'across', level };
}

/** The state that a compound state starts in. */
export function initialOf(node: AnyStateNode): AnyStateNode | undefined {
  return node.type === 'compound' ? node.initial.target[0] : undefined;
}

/** Orders a level's children so that only the links that close a cycle run upward, and thins out its lines. */
function arrange(level: AnyStateNode, links: readonly DiagramLink[]): void {
  const across = links.filter((link) => link.route === 'across');
  const lines = links.filter((link) => link.route !== 'inward');
  if (lines.length > MAX_LINES) {
    for (const link of lines) link.route = 'written';
    return;
  }
  const ends = across.map((link) => [link.source, link.target].map((end) => branchOf(level, end) as AnyStateNode));
  const finished: AnyStateNode[] = [];
  const seen = new Set<AnyStateNode>();
  const visit = (node: AnyStateNode): void => {
    if (seen.has(node)) return;
    seen.add(node);
    for (const [from, to] of ends) if (from === node) visit(to);
    finished.unshift(node);
  };
  const initial = initialOf(level);
  if (initial) visit(initial);
  // The initial state leads, and the states that it never reaches hang below those that they lead to.
  const order = finished.splice(0);
  for (const [from] of ends) visit(from);
  order.push(...finished);
  const isHistory = (node: AnyStateNode): number => Number(node.type === 'history');
  order.sort((a, b) => isHistory(b) - isHistory(a));

  const rank = new Map(order.map((node, index) => [node, index]));
  const depth = new Map<AnyStateNode, number>();
  across.forEach((link, index) => {
    link.down = (rank.get(ends[index][0]) ?? 0) < (rank.get(ends[index][1]) ?? 0);
  });
  if (across.length <= FEW_LINES) return;
  // Depth by the shortest way there: a line that skips far ahead or far back is the one to go.
  for (const start of order) {
    const queue = depth.has(start) ? [] : [start];
    if (queue.length) depth.set(start, 0);
    for (const node of queue) {
      for (const [from, to] of ends) {
        if (from !== node || depth.has(to)) continue;
        depth.set(to, (depth.get(node) ?? 0) + 1);
        queue.push(to);
      }
    }
  }
  const rows: AnyStateNode[][] = [];
  for (const [node, row] of depth) rows[row] = [...(rows[row] ?? []), node];
  if (rows.some((row) => row.length >= WIDE_ROW && row.flatMap(treeOf).length > MAX_ROW_STATES)) {
    for (const link of lines) link.route = 'written';
  }
  across.forEach((link, index) => {
    const [from, to] = ends[index].map((end) => depth.get(end) ?? 0);
    link.down = from < to || (from === to && link.down);
    if (Math.abs(from - to) > MAX_SPAN) link.route = 'written';
  });
}

/** Every link of a chart, with how it is to be drawn. */
export function linksOf(root: AnyStateNode): DiagramLink[] {
  const levels = new Map<AnyStateNode, DiagramLink[]>();
  const links = treeOf(root).flatMap((source) => {
    const byTarget = new Map<AnyStateNode, DiagramLink>();
    for (const transition of shownTransitions(source)) {
      for (const target of transition.target ?? []) {
        const link = byTarget.get(target) ?? linkBetween(source, target);
        byTarget.set(target, link);
        link.transitions.push(transition);
      }
    }
    if (source.type === 'history' && source.config.target) {
      for (const target of historyDefault(source)) byTarget.set(target, linkBetween(source, target));
    }
    return [...byTarget.values()];
  });
  for (const link of links) levels.get(link.level)?.push(link) ?? levels.set(link.level, [link]);
  for (const [level, own] of levels) arrange(level, own);
  return links;
}
