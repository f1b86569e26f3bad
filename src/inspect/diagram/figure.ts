import type { AnyStateNode, AnyTransitionDefinition } from 'xstate';
import type { Block } from './text.js';

/** A place, in pixels. */
export interface Point {
  x: number;
  y: number;
}

/** A rectangle, by its top left corner. */
export interface Rectangle extends Point {
  width: number;
  height: number;
}

/** One entry in a state's box or on a label, and the transitions that it stands for, if any. */
export interface Row {
  readonly block: Block;
  readonly transitions: AnyTransitionDefinition[];
}

/** Where a line crosses the border of a state that has children. */
export interface Gate {
  readonly side: 'top' | 'bottom';
  x: number;
}

/** One end of a wire. The gate is a child's, or that of the wire's own container. */
export interface End {
  readonly box: Box;
  readonly gate?: Gate;
}

/** The part of a line that lies in one container. It is laid out downward, whichever way it points. */
export interface Wire {
  upper: End;
  lower: End;
  readonly arrow: 'upper' | 'lower' | undefined;
  readonly transitions: AnyTransitionDefinition[];
  /** Relative to its container. */
  points: Point[];
}

/** Anything that takes room. Its position is relative to its parent's. */
export interface Box extends Rectangle {
  /** A `label` sits on a line, or a `joint` in its place. An `any` starts one, standing in for an ancestor of its target. */
  readonly kind: 'state' | 'label' | 'joint' | 'any' | 'initial';
  readonly node?: AnyStateNode;
  readonly title?: Block;
  readonly rows: Row[];
  readonly children: Box[];
  readonly wires: Wire[];
  readonly gates: Gate[];
}

/** The space between a box's border and its text, and the room taken by the mark of a final or history state. */
export const INSET = { x: 9, y: 6, row: 2, label: 6, mark: 20 } as const;

/** A box with nothing in it yet. */
export function emptyBox(kind: Box['kind'], node?: AnyStateNode, title?: Block): Box {
  return { kind, node, title, x: 0, y: 0, width: 0, height: 0, rows: [], children: [], wires: [], gates: [] };
}

/** Whether a state's title has a mark before it. */
export function hasMark(box: Box): boolean {
  return box.node?.type === 'final' || box.node?.type === 'history' || box.node?.type === 'parallel';
}

/** The room that a box's own text takes, and how far down its first row starts. */
export function textRoom(box: Box): { width: number; height: number; rowsTop: number } {
  const { title, rows, kind } = box;
  if (kind === 'initial') return { width: 10, height: 10, rowsTop: 0 };
  if (kind === 'joint') return { width: 4, height: 4, rowsTop: 0 };
  const isState = kind === 'state';
  let width = (title?.width ?? 0) + (hasMark(box) ? INSET.mark : 0);
  const rowsTop = (title?.height ?? 0) + (isState ? 2 * INSET.y : 1);
  let height = rowsTop;
  for (const { block } of rows) {
    width = Math.max(width, block.width);
    height += block.height + 2 * INSET.row;
  }
  if (!isState) return { width: width + 2 * INSET.label, height: height + 1, rowsTop };
  return { width: Math.max(56, width + 2 * INSET.x), height: height + (rows.length ? 4 : 0), rowsTop };
}
