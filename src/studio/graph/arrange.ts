import dagre from '@dagrejs/dagre';
import type { Position } from '../../controller/edits/index.js';

/** A state's box, in the graph's pixels. Unity's are about the same, so that its positions suit. */
export const BOX = { width: 170, height: 44 };

const COLUMN = BOX.width + 100;
const ROW = BOX.height + 36;
/** Past this many arrows, ordering them all takes seconds, and only those that first reach each box count. */
const MANY_ARROWS = 120;

/** Places boxes in columns by how far they are from the first, and folds a column or a row that would be too long. */
export function arrange(
  ids: readonly string[],
  arrows: readonly { source: string; target: string }[],
): Map<string, Position> {
  const onward = new Map(ids.map((id) => [id, [] as string[]]));
  for (const { source, target } of arrows) if (source !== target) onward.get(source)?.push(target);
  const depths = new Map<string, number>();
  for (const root of ids) {
    if (depths.has(root)) continue;
    const queue = [root];
    depths.set(root, root === 'entry' || root === 'parent' ? 0 : 1);
    for (const id of queue) {
      for (const next of onward.get(id) ?? []) {
        if (depths.has(next)) continue;
        depths.set(next, (depths.get(id) as number) + 1);
        queue.push(next);
      }
    }
  }
  depths.set('exit', Math.max(1, ...[...depths].map(([id, depth]) => (id === 'exit' ? 0 : depth))) + 1);
  const columns: string[][] = [];
  for (const [id, depth] of depths) {
    columns[depth] ??= [];
    columns[depth].push(id);
  }
  const rows = Math.max(10, Math.ceil(Math.sqrt(ids.length * 2)));
  if (arrows.length > MANY_ARROWS || columns.length > 8 || columns.some((column) => column.length > rows)) {
    const order = ids.length > 200 || columns.length > 8 ? [columns.flat()] : columns.filter(Boolean);
    const folded = order.flatMap((column) =>
      Array.from({ length: Math.ceil(column.length / rows) }, (_, at) => column.slice(at * rows, (at + 1) * rows)),
    );
    return new Map(
      folded.flatMap((column, x) =>
        column.map((id, y) => [id, [x * COLUMN, (y - Math.floor(column.length / 2)) * ROW]] as const),
      ),
    );
  }

  const graph = new dagre.graphlib.Graph().setGraph({
    rankdir: 'LR',
    nodesep: ROW - BOX.height,
    ranksep: COLUMN - BOX.width,
  });
  for (const id of ids) graph.setNode(id, { ...BOX });
  // Arrows within a column or backward would stretch the picture, and are drawn straight in any case.
  for (const { source, target } of arrows) {
    if ((depths.get(target) as number) > (depths.get(source) as number)) graph.setEdge(source, target, {});
  }
  const isAlone = (id: string): boolean => !graph.nodeEdges(id)?.length;
  for (const id of ids) if (id.startsWith('s') && isAlone(id)) graph.setEdge('entry', id, {});
  dagre.layout(graph);
  return new Map(
    ids.map((id) => [
      id,
      [graph.node(id).x - BOX.width / 2, graph.node(id).y - BOX.height / 2].map(
        (value) => Math.round(value / 10) * 10,
      ) as unknown as Position,
    ]),
  );
}

/** The first spot at or below `wanted` where a box covers none of the others. */
export function freeSpot([x, y]: Position, taken: readonly Position[]): Position {
  const covers = taken.some(
    ([left, top]) => Math.abs(left - x) < BOX.width + 10 && Math.abs(top - y) < BOX.height + 10,
  );
  return covers ? freeSpot([x, y + ROW / 2], taken) : [Math.round(x / 10) * 10, Math.round(y / 10) * 10];
}
