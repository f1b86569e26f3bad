// An animator layer's states that nothing leads to, or that nothing leads out of.
import type { GraphLink, GraphMachine, GraphNode, GraphState, StateGraph } from '../../controller/graph.js';
import { type Report, TERMINAL_TAG } from './finding.js';

/** The tag that marks a state as one that the game starts itself. */
const PLAY_TAG = 'play';

/** The states in which a transition can end up, through any Entry and Exit routes. */
function landings({ to, exit }: Pick<GraphLink, 'to' | 'exit'>, dead: ReadonlySet<GraphLink>): GraphState[] {
  const found: GraphState[] = [];
  const entries = new Set<GraphNode>();
  const exits = new Set<GraphNode>();
  const visit = (node: GraphNode, leaving: boolean): void => {
    const seen = leaving ? exits : entries;
    if (seen.has(node)) return;
    seen.add(node);
    if (node.kind === 'state') {
      found.push(node);
      return;
    }
    const routes = (leaving ? node.links : node.entry).filter((link) => !dead.has(link));
    for (const route of routes) visit(route.to, route.exit);
    if (routes.every((route) => route.tests.length))
      visit((leaving ? undefined : node.initial) ?? node.parent ?? node, false);
  };
  visit(to, exit);
  return found;
}

/** A layer starts in its default state, without asking its own Entry routes. */
function startsOf(root: GraphMachine, dead: ReadonlySet<GraphLink>): GraphState[] {
  let first = root.initial;
  while (first?.kind === 'machine') first = first.initial;
  return root.initial && first ? [first, ...landings({ to: root.initial, exit: false }, dead)] : [];
}

/** Reports a layer's unreachable states and dead ends. */
export function checkLayerReach(chart: StateGraph, dead: ReadonlySet<GraphLink>, report: Report<GraphNode>): void {
  // A layer with no transitions is a list of motions for `play` and `crossFade`.
  if (!chart.links.length && !dead.size) return;
  const targets = (links: readonly GraphLink[]): GraphState[] =>
    links.flatMap((link) => (dead.has(link) ? [] : landings(link, dead)));
  const spread = (from: readonly GraphState[], uses: (link: GraphLink) => boolean = () => true): Set<GraphState> => {
    const reached = new Set(from);
    for (const state of reached) for (const next of targets(state.links.filter(uses))) reached.add(next);
    return reached;
  };
  const starts = startsOf(chart.root, dead);
  const fromAnywhere = new Set(targets(chart.anyState));
  const played = chart.states.filter((state) => state.tag === PLAY_TAG);
  const reached = spread([...starts, ...fromAnywhere, ...played]);

  // No transition even aims at these, yet they lead back into the graph: the usual shape of a state that code starts.
  const aimedAt = new Set(chart.links.flatMap((link) => (link.to === link.from ? [] : landings(link, new Set()))));
  const entryPoints = new Set(
    chart.states.filter(
      (state) => !reached.has(state) && !aimedAt.has(state) && [...spread([state])].some((next) => reached.has(next)),
    ),
  );
  const playable = spread([...entryPoints]);
  // If nothing ever leaves the start, the game must be doing the switching.
  const isPlayedByHand = !chart.anyState.length && starts.every((state) => !state.links.length);
  const ordinary = spread(starts);
  const opening = spread(starts, (link) => !link.tests.length);

  for (const state of chart.states) {
    const fix = `If the game starts it that way, give it "tag": "${PLAY_TAG}". Otherwise add a transition to it.`;
    if (entryPoints.has(state)) {
      report('UNREACHABLE_STATE', 'info', state, `only play() or crossFade() can reach it. ${fix}`);
    } else if (!reached.has(state) && !playable.has(state)) {
      const text = `no transition that can be taken leads here, so only play() or crossFade() can reach it. ${fix}`;
      report('UNREACHABLE_STATE', isPlayedByHand ? 'info' : 'warning', state, text);
    }
    // Any State is a way out of every state but its target, which is an ending by design.
    // So is the state where the opening sequence comes to rest.
    if (fromAnywhere.size || !ordinary.has(state) || opening.has(state) || state.tag === TERMINAL_TAG) continue;
    if (targets(state.links).some((next) => next !== state)) continue;
    const text = `nothing leads out of it. Add a transition or, if it is an ending, give it "tag": "${TERMINAL_TAG}".`;
    report('DEAD_END', 'warning', state, text);
  }
}
