// Which of an animator layer's transitions can never start.

import type { AnimatorState, Layer, SubMachine, Transition } from '../../controller/controller.js';
import type { Graph, GraphLink, GraphMachine, GraphNode, GraphState, StateGraph } from '../../controller/graph.js';
import { quote } from '../../runtime/errors.js';
import { canHold, implies } from './conditions.js';
import type { Report } from './finding.js';
import { rivalsIn } from './rivals.js';

/** A machine and everything in it, in document order. */
function nodesIn(node: GraphNode): GraphNode[] {
  return node.kind === 'state' ? [node] : [node, ...[...node.children.values()].flatMap(nodesIn)];
}

function described({ rank, to, exit, tests }: GraphLink, list: string): string {
  const when = tests.length ? ` when ${tests.map((test) => test.text).join(' and ')}` : '';
  return `${list} ${rank + 1} (to ${exit ? 'Exit' : quote(to.path.join('.') || to.name)}${when})`;
}

/** The graph leaves out transitions with neither a condition nor an exit time, so they are read from the JSON. */
function checkIgnored(definition: Layer | SubMachine, machine: GraphMachine, report: Report<GraphNode>): void {
  const visit = (list: readonly Transition[] | undefined, node: GraphNode, name: string): void => {
    list?.forEach(({ when, exitTime, mute }, index) => {
      if (when?.length || exitTime !== undefined || mute) return;
      const text = `${name} ${index + 1} is never taken, because it has neither a condition nor an exit time. Give it "when" or "exitTime".`;
      report('IMPOSSIBLE_TRANSITION', 'warning', node, text);
    });
  };
  visit((definition as Layer).anyState, machine, 'Any State transition');
  for (const child of definition.states ?? []) {
    const node = machine.children.get(child.name) as GraphNode;
    if (node.kind === 'machine') checkIgnored(child as SubMachine, node, report);
    else visit((child as AnimatorState).transitions, node, 'transition');
  }
}

/** Reports a layer's transitions that are impossible or hidden, and returns them. */
export function checkLinks(
  graph: Graph,
  definition: Layer,
  chart: StateGraph,
  report: Report<GraphNode>,
): Set<GraphLink> {
  const dead = new Set<GraphLink>();
  const enteredLate = new Set(chart.links.filter((link) => link.duration || link.offset).map((link) => link.to));
  const lateAnywhere = [...enteredLate].some((node) => node.kind === 'machine');

  const isOpenWhenever = (first: GraphLink, second: GraphLink): boolean => {
    if (first.exitTime < 0 || first.exitTime === second.exitTime) return true;
    if (first.exitTime > second.exitTime || !first.from) return false;
    if (!first.from.motion.loop || first.exitTime > 1) return true;
    // On a loop an exit time is one moment, which a fade or an offset can skip.
    return !first.tests.length && !lateAnywhere && !enteredLate.has(first.from);
  };
  const beats = (first: GraphLink, second: GraphLink): boolean =>
    !dead.has(first) &&
    (first.ordered || first.interruption === 'none') &&
    isOpenWhenever(first, second) &&
    implies(graph, second.tests, first.tests);
  // Any State skips a transition to the state that is playing, which gives the ones after it their chance.
  const isAskedIn = (link: GraphLink, state: GraphState): boolean =>
    link.reenter || (link.to.kind === 'state' && link.to !== state);
  const isAskedWhenever = (first: GraphLink, second: GraphLink): boolean =>
    first.reenter || (first.to === second.to && !second.reenter);

  const findInAnyState = rivalsIn(chart.anyState);
  const visit = (list: readonly GraphLink[], node: GraphNode, name: string): void => {
    const findRival = rivalsIn(list);
    list.forEach((link, index) => {
      const subject = `${described(link, name)} is never taken, because`;
      if (!canHold(graph, link.tests)) {
        dead.add(link);
        report('IMPOSSIBLE_TRANSITION', 'warning', node, `${subject} no value meets all its conditions. Correct one.`);
        return;
      }
      const own = findRival(
        link,
        index,
        (other) => beats(other, link) && (list !== chart.anyState || isAskedWhenever(other, link)),
      );
      const any =
        link.from &&
        findInAnyState(
          link,
          chart.anyState.length,
          (other) => isAskedIn(other, node as GraphState) && beats(other, link),
        );
      if (!own && !any) return;
      dead.add(link);
      const winner = own ? described(own, name) : described(any as GraphLink, 'Any State transition');
      const fix = own
        ? 'Move it above that one, or give that one another condition.'
        : 'Give that one another condition, or remove this one.';
      report(
        'HIDDEN_TRANSITION',
        'warning',
        node,
        `${subject} ${winner} comes first and holds whenever it does. ${fix}`,
      );
    });
  };
  checkIgnored(definition, chart.root, report);
  visit(chart.anyState, chart.root, 'Any State transition');
  for (const node of nodesIn(chart.root)) {
    if (node.kind === 'machine') visit(node.entry, node, 'Entry route');
    visit(node.links, node, node.kind === 'machine' ? 'Exit route' : 'transition');
  }
  return dead;
}
