import { type GraphNode, isWithin, nodeAt } from '../../controller/graph.js';
import { FramechartError, quote } from '../../runtime/errors.js';
import { suggest } from '../../runtime/suggestion.js';
import type { LayerPlayer } from './layer-player.js';

/** What a name or path means in one layer. Of namesakes, the one that is playing counts, or else the shallowest. */
export function findState({ chart, current }: LayerPlayer, ref: string | readonly string[]): GraphNode | undefined {
  if (typeof ref !== 'string') return Array.isArray(ref) && ref.length > 0 ? nodeAt(chart, ref) : undefined;
  const namesakes = chart.byName.get(ref);
  if (!namesakes) return undefined;
  for (let i = namesakes.length - 1; i > 0; i--) if (namesakes[i] === current.state) return namesakes[i];
  for (let i = 0; i < namesakes.length; i++) if (isWithin(current.state, namesakes[i])) return namesakes[i];
  return namesakes[0];
}

/** Reads Unity's dotted form, `Base Layer.Combat.Attack`, with or without the layer's name. */
export function findDotted({ chart }: LayerPlayer, ref: unknown): GraphNode | undefined {
  if (typeof ref !== 'string') return undefined;
  const prefix = `${chart.root.name}.`;
  const inLayer = ref.startsWith(prefix) ? nodeAt(chart, ref.slice(prefix.length).split('.')) : undefined;
  return inLayer ?? nodeAt(chart, ref.split('.'));
}

/** The error for a state that none of these layers has. */
export function noSuchState(title: string, players: readonly LayerPlayer[], ref: unknown): FramechartError {
  const where = players.length === 1 ? `${title}, layer ${quote(players[0].chart.root.name)}` : title;
  const names = players.flatMap(({ chart }) => [...chart.byName.keys()]);
  const shown = Array.isArray(ref) ? `at [${ref.map(quote).join(', ')}]` : quote(ref);
  const hint = suggest(Array.isArray(ref) ? ref.at(-1) : ref, names);
  return new FramechartError('UNKNOWN_STATE', `${where}: there is no state ${shown}. ${hint}`);
}
