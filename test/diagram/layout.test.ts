import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createMachine } from 'xstate';
import { boxesOf } from '../../src/inspect/diagram/boxes.js';
import { textRoom } from '../../src/inspect/diagram/figure.js';
import { layOut } from '../../src/inspect/diagram/layout.js';
import { transitionsOf, treeOf } from '../../src/runtime/chart/tree.js';
import { everything, flat, hundred, ring, tangle } from './charts.js';

const overlaps = (a, b) =>
  a.x < b.x + b.width - 0.5 && b.x < a.x + a.width - 0.5 && a.y < b.y + b.height - 0.5 && b.y < a.y + a.height - 0.5;
const touches = (point, { x, y, width, height }) =>
  // How far outside the box the point lies. It is negative inside.
  Math.abs(Math.max(x - point.x, point.x - x - width, y - point.y, point.y - y - height)) < 0.6;

/** Checks a laid-out chart, and follows its lines across the page as a reader would. */
async function faultsOf(machine, labels = true) {
  const root = boxesOf({ name: machine.id, machine }, labels);
  await layOut(root, 1, () => true, !labels);
  const faults = [];
  const states = new Map();
  const rows = [];
  const lines = [];
  const visit = (box, origin) => {
    const area = { ...box, x: origin.x + box.x, y: origin.y + box.y };
    const name = box.node?.id ?? box.kind;
    states.set(box.node, area);
    for (const row of box.rows) rows.push({ ...row, area });
    const obstacles = [{ x: 0, y: 0, ...textRoom(box) }, ...box.children];
    for (const [index, child] of box.children.entries()) {
      if (obstacles.slice(0, index + 1).some((other) => overlaps(child, other)))
        faults.push(`boxes overlap in ${name}`);
      if (child.x < 0 || child.y < 0 || child.x + child.width > box.width || child.y + child.height > box.height) {
        faults.push(`a box sticks out of ${name}`);
      }
      visit(child, area);
    }
    for (const wire of box.wires) {
      for (const [index, b] of wire.points.slice(1).entries()) {
        const a = wire.points[index];
        const [width, height] = [Math.abs(a.x - b.x), Math.abs(a.y - b.y)];
        const run = { x: Math.min(a.x, b.x), y: Math.min(a.y, b.y), width, height };
        if (obstacles.some((other) => overlaps(run, other))) faults.push(`a line crosses a box in ${name}`);
      }
      const ends = [wire.points[0], wire.points.at(-1)].map(({ x, y }) => ({ x: x + area.x, y: y + area.y }));
      lines.push({ ...wire, ends });
    }
  };
  visit(root, { x: 0, y: 0 });

  const leadsTo = (from, to, transition, arrow) => {
    const own = lines.filter((line) => line.transitions.includes(transition));
    const reached = new Set(own.filter(({ ends }) => ends.some((end) => touches(end, from))));
    const meets = (a, b) => a.ends.some((p) => b.ends.some((q) => Math.hypot(p.x - q.x, p.y - q.y) < 0.6));
    for (const line of reached) for (const next of own) if (meets(line, next)) reached.add(next);
    return [...reached].some((line) =>
      arrow
        ? line.arrow && touches(line.ends[line.arrow === 'upper' ? 0 : 1], to)
        : line.ends.some((end) => touches(end, to)),
    );
  };
  for (const transition of treeOf(machine.root).flatMap(transitionsOf)) {
    const name = `${transition.source.id} on ${transition.eventType}`;
    const { area, block } = rows.find((row) => row.transitions.includes(transition)) ?? {};
    const [target] = transition.target ?? [];
    if (!labels && !area) {
      const ends = lines.filter((line) => line.transitions.includes(transition));
      const points = (line) => line.arrow && touches(line.ends[line.arrow === 'upper' ? 0 : 1], states.get(target));
      const leaves = (line) =>
        line.upper.box.kind === 'any' ||
        line.lower.box.kind === 'any' ||
        line.ends.some((end) => touches(end, states.get(transition.source)));
      if (target && !(ends.some(points) && ends.some(leaves))) faults.push(`${name} does not join its states`);
      continue;
    }
    if (area.kind === 'state') {
      if (area.node !== transition.source || (target && !block.text.endsWith(target.key)))
        faults.push(`${name} is misplaced`);
    } else if (!leadsTo(area, states.get(target), transition, true)) {
      faults.push(`${name} does not point at its target`);
    } else if (area.kind === 'label' && !leadsTo(area, states.get(transition.source), transition, false)) {
      faults.push(`${name} does not come from its source`);
    }
  }
  return faults;
}

const hub = flat(40, (index) => (index ? [0] : Array.from({ length: 40 }, (_, each) => each)));
const crowded = flat(30, (index) => Array.from({ length: 10 }, (_, each) => index + each));

test.each(Object.entries({ everything, hundred, ring, tangle, hub, crowded }))(
  'in the chart %s, nothing overlaps and every line leads from its source to its target',
  async (_, machine) => expect([await faultsOf(machine), await faultsOf(machine, false)]).toEqual([[], []]),
);

test('in random nested and parallel charts, nothing overlaps and every line leads from its source to its target', async () => {
  const states = fc.array(fc.tuple(fc.nat(), fc.boolean(), fc.boolean()), { minLength: 3, maxLength: 12 });
  const links = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.nat(3)), { minLength: 4, maxLength: 18 });
  const property = fc.asyncProperty(states, links, async (parents, transitions) => {
    const nodes = [{ id: 'n0', states: {}, on: {} }];
    for (const [parent, isParallel, hasEntry] of parents) {
      const around = nodes[parent % nodes.length];
      const id = `n${nodes.length}`;
      nodes.push({ id, states: {}, on: {}, entry: hasEntry ? 'aFairlyLongActionName' : [] });
      around.states[id] = nodes.at(-1);
      if (!around.initial && !around.type) Object.assign(around, isParallel ? { type: 'parallel' } : { initial: id });
    }
    for (const [from, to, event] of transitions)
      nodes[from % nodes.length].on[`event${event}`] = `#n${to % nodes.length}`;
    for (const labels of [true, false]) expect(await faultsOf(createMachine(nodes[0]), labels)).toEqual([]);
  });
  await fc.assert(property, { seed: 4, endOnFailure: true, numRuns: Number(process.env.LAYOUT_RUNS ?? 25) });
});
