import type { ELK, ElkExtendedEdge, ElkNode } from 'elkjs/lib/elk-api.js';
import type { Box, End, Gate, Wire } from './figure.js';
import type { Size } from './pack.js';
import { straighten } from './straighten.js';

let loading: Promise<ELK> | undefined;

/** elkjs is large, so it is fetched on first use. It is CommonJS, which loaders wrap in one `default` or in two. */
function loadElk(): Promise<ELK> {
  loading ??= import('elkjs/lib/elk.bundled.js').then(
    (module: { default?: unknown }) => {
      const exported = module.default as { default?: unknown };
      return new ((exported.default ?? exported) as new () => ELK)();
    },
    (error: unknown) => {
      loading = undefined;
      throw error;
    },
  );
  return loading;
}

const OPTIONS = {
  'elk.algorithm': 'layered',
  'elk.direction': 'DOWN',
  'elk.edgeRouting': 'ORTHOGONAL',
  'elk.padding': '[top=0,left=0,bottom=0,right=0]',
  'elk.separateConnectedComponents': 'false',
  'elk.spacing.nodeNode': '12',
  'elk.spacing.edgeNode': '9',
  'elk.spacing.edgeEdge': '8',
  'elk.layered.spacing.nodeNodeBetweenLayers': '16',
  'elk.layered.spacing.edgeNodeBetweenLayers': '11',
  'elk.layered.spacing.edgeEdgeBetweenLayers': '7',
  'elk.layered.nodePlacement.bk.fixedAlignment': 'BALANCED',
};

/** Folds a long, thin graph into columns. */
const FOLDED = {
  'elk.layered.wrapping.strategy': 'MULTI_EDGE',
  'elk.layered.wrapping.additionalEdgeSpacing': '8',
  'elk.aspectRatio': '1',
};

/** Past this many wires, the placement that gives the straightest lines takes too long. */
const MAX_FINE_WIRES = 150;

/** Places some of a container's children in layers and routes the wires among them, from the origin. */
export async function layOutLayers(
  container: Box,
  boxes: readonly Box[],
  wires: readonly Wire[],
  folded = false,
): Promise<Size> {
  const ids = new Map<Box | Gate, string>();
  const idOf = (part: Box | Gate): string => ids.get(part) ?? (ids.set(part, `p${ids.size}`).get(part) as string);
  const endId = (end: End): string => idOf(end.gate ?? end.box);
  const fine = wires.length <= MAX_FINE_WIRES;
  const children = boxes.map(
    (box): ElkNode => ({
      id: idOf(box),
      width: box.width,
      height: box.height,
      layoutOptions: box.gates.length
        ? { 'elk.portConstraints': 'FIXED_POS', 'elk.alignment': 'TOP' }
        : { 'elk.alignment': 'TOP' },
      ports: box.gates.map((gate) => ({
        id: idOf(gate),
        x: gate.x,
        y: gate.side === 'top' ? 0 : box.height,
        width: 0,
        height: 0,
        layoutOptions: { 'elk.port.side': gate.side === 'top' ? 'NORTH' : 'SOUTH' },
      })),
    }),
  );
  const ends = wires.flatMap((wire) => [wire.upper, wire.lower]);
  for (const gate of new Set(ends.flatMap((end) => (end.box === container && end.gate ? [end.gate] : [])))) {
    const layer = gate.side === 'top' ? 'FIRST_SEPARATE' : 'LAST_SEPARATE';
    const layoutOptions = { 'elk.layered.layering.layerConstraint': layer };
    children.push({ id: idOf(gate), width: 0, height: 0, layoutOptions });
  }
  const edges = wires.map(
    (wire, index): ElkExtendedEdge => ({ id: `w${index}`, sources: [endId(wire.upper)], targets: [endId(wire.lower)] }),
  );
  const layoutOptions = {
    ...OPTIONS,
    ...(folded && FOLDED),
    'elk.layered.nodePlacement.strategy': fine ? 'NETWORK_SIMPLEX' : 'BRANDES_KOEPF',
    'elk.layered.thoroughness': fine ? '12' : '3',
  };
  const graph: ElkNode = await (await loadElk()).layout({ id: 'graph', layoutOptions, children, edges });
  boxes.forEach((box, index) => {
    box.x = graph.children?.[index].x ?? 0;
    box.y = graph.children?.[index].y ?? 0;
  });
  wires.forEach((wire, index) => {
    const [{ startPoint, bendPoints = [], endPoint }] = graph.edges?.[index].sections ?? [];
    wire.points = [startPoint, ...bendPoints, endPoint].map(({ x, y }) => ({ x, y }));
  });
  const { width = 0, height = 0 } = graph;
  const isClosed = children.length === boxes.length;
  if (!folded && isClosed && height > 2500 && height > 5 * width) return layOutLayers(container, boxes, wires, true);
  straighten(boxes, wires);
  return { width, height };
}
