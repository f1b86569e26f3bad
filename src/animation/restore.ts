import { type GraphState, nodeAt } from '../controller/graph.js';
import { checkSize } from '../controller/json-limits.js';
import { suggest } from '../controller/suggestion.js';
import { FramechartError, quote } from '../runtime/errors.js';
import type { LayerPlayer } from './playback/layer-player.js';
import { Parameters } from './playback/parameters.js';
import type { LayerStack } from './playback/playback.js';
import type { Playhead } from './playback/playhead.js';
import type { LayerOutput } from './playback/playing-layer.js';
import { Pose } from './pose/pose.js';
import type { SavedAnimator, SavedLayer, SavedPlayhead } from './save.js';
import { savedAnimatorShape } from './save-shape.js';

type Refuse = (problem: string) => never;
type Step = () => void;

function planParameters({ graph, parameters }: LayerStack, saved: SavedAnimator, refuse: Refuse): Step {
  // Parameters that the controller has gained start at their defaults.
  const loaded = new Parameters(graph);
  const seen = new Set<number>();
  for (const { name, type, value, posed, target = value, seconds } of saved.parameters) {
    const index = graph.parameterIndex.get(name);
    if (index === undefined)
      refuse(`the parameter ${quote(name)} is gone. ${suggest(name, graph.parameterIndex.keys())}`);
    const actual = graph.parameters[index].type;
    if (actual !== type) refuse(`the parameter ${quote(name)} had type ${type}, and now has type ${actual}.`);
    const fits = type === 'float' || (type === 'int' ? Number.isSafeInteger(value) : value === 0 || value === 1);
    if (!fits) refuse(`the ${type} ${quote(name)} cannot be ${value}.`);
    if (seen.has(index)) refuse(`it lists the parameter ${quote(name)} twice.`);
    seen.add(index);
    loaded.values[index] = value;
    loaded.posed[index] = posed;
    loaded.targets[index] = target;
    if (seconds !== undefined) loaded.seconds[index] = seconds;
  }
  return () => {
    for (const array of ['values', 'posed', 'targets', 'seconds'] as const) parameters[array].set(loaded[array]);
  };
}

function planFrozen({ clipSet }: LayerStack, output: LayerOutput, saved: SavedLayer | undefined, refuse: Refuse): Step {
  const pose = saved?.frozen && new Pose(clipSet);
  const byName = new Map(clipSet.channels.map((channel) => [`${channel.size} ${channel.name}`, channel]));
  for (const entry of saved?.frozen ?? []) {
    const { track, weight, value } = Object(entry);
    if (
      typeof track !== 'string' ||
      !Array.isArray(value) ||
      !(typeof weight === 'number' && weight >= 0 && weight <= 1e18)
    )
      refuse('its frozen pose is damaged.');
    const channel = byName.get(`${value.length} ${track}`);
    if (!channel || !pose) refuse(`its frozen pose has the track ${quote(track)}, which no clip has in that size.`);
    const numbers = value.map((each) => (channel.kind === 'choice' ? channel.choices.indexOf(each) : each));
    const sound = numbers.every(
      (each) => typeof each === 'number' && Math.abs(each) <= 1e18 && (channel.kind !== 'choice' || each >= 0),
    );
    if (!sound) refuse(`its frozen pose has a value that does not fit the track ${quote(track)}.`);
    pose.values.set(numbers as number[], channel.offset);
    pose.weights[channel.index] = weight;
  }
  return () => {
    output.frozen = pose;
  };
}

function load(head: Playhead, state: GraphState, saved: SavedPlayhead): void {
  const { time, position, reversed, stage, seconds } = saved;
  Object.assign(head, { state, time: time[0], residue: time[1], position, reversed, stage, seconds });
}

/** The steps that put a layer's clocks, and then its machine, where a save has them. */
function planPlaying(player: LayerPlayer, saved: SavedLayer['playing'], refuse: Refuse): [Step, Step] {
  const { chart, runner } = player;
  const find = (names: string[]): GraphState => {
    const node = nodeAt(chart, names);
    if (node?.kind === 'state') return node;
    const problem = node ? 'is now a sub-machine.' : `is gone. ${suggest(names.at(-1), chart.byName.keys())}`;
    return refuse(`in layer ${quote(chart.root.name)}, the state ${names.map(quote).join(' > ')} ${problem}`);
  };
  let start = chart.root.initial;
  while (start?.kind === 'machine') start = start.initial;
  // A layer that the save has nothing for starts afresh.
  const state = saved ? find(saved.current.state) : start;
  if (!state) return [() => {}, () => {}];
  if (saved?.fade && saved.fade.elapsed >= saved.fade.duration) refuse('a fade has run for longer than it lasts.');
  const source = saved?.fade && find(saved.fade.source.state);
  const after = saved?.unannounced?.after && find(saved.unannounced.after);
  const clocks = (): void => {
    if (saved) load(player.current, state, saved.current);
    else player.current.start(state, 0, player.parameters.posed);
    player.fade.end();
    if (saved?.fade && source) {
      const { source: head, ...rest } = saved.fade;
      load(player.source, source, head);
      Object.assign(player.fade, rest, { active: true, progress: rest.elapsed / rest.duration });
    }
    player.unannounced = !saved || !!saved.unannounced;
    player.announced = player.unannounced ? after : state;
    player.unpolled = 0;
  };
  return [clocks, () => runner.restore(state, saved?.current.seconds ?? 0)];
}

/** Checks a save against an animator, changing nothing, and returns the function that applies it. */
export function planRestore(stack: LayerStack, json: unknown, title: string): Step {
  const refuse: Refuse = (problem) => {
    throw new FramechartError('BAD_SAVE', `${title} cannot restore this save: ${problem} Nothing was changed.`);
  };
  if (Object(json) !== json)
    refuse(`it is ${typeof json === 'string' ? 'text' : quote(json)}, not the object from save().`);
  const { version } = json as { version: unknown };
  if (typeof version === 'number' && version > 1) refuse(`version ${version} needs a newer framechart.`);
  checkSize(`${title}: the save`, json);
  const misfit = savedAnimatorShape(json);
  if (misfit) refuse(`${misfit.path && `at ${misfit.path.slice(1)}, `}expected ${misfit.expected}.`);
  const saved = json as SavedAnimator;

  // Layers are matched by name, and namesakes in order.
  const matched = new Map<LayerOutput, SavedLayer>();
  for (const layer of saved.layers) {
    const output = stack.outputs.find((each) => each.layer.definition.name === layer.name && !matched.has(each));
    const names = (): string[] => stack.graph.layers.map(({ definition }) => definition.name);
    if (!output) refuse(`the layer ${quote(layer.name)} is gone. ${suggest(layer.name, names())}`);
    if (layer.playing && output.layer.definition.sync) refuse(`the layer ${quote(layer.name)} is now synced.`);
    if (layer.playing?.fade?.frozen && !layer.frozen) refuse(`the layer ${quote(layer.name)} lacks its frozen pose.`);
    matched.set(output, layer);
  }
  if (matched.size === 0 && stack.outputs.length > 0) refuse('it has no layers.');
  const steps = [planParameters(stack, saved, refuse)];
  const machines: Step[] = [];
  for (const output of stack.outputs) {
    const { index, definition } = output.layer;
    const layer = matched.get(output);
    steps.push(planFrozen(stack, output, layer, refuse), () => {
      output.weight = index === 0 ? 1 : (layer?.weight ?? definition.weight ?? 1);
    });
    if (definition.sync) continue;
    const [clocks, machine] = planPlaying(output.player, layer?.playing, refuse);
    steps.push(clocks);
    machines.push(machine);
  }
  return () => {
    for (const step of steps) step();
    stack.announcer.queue.length = 0;
    stack.clearTravel();
    stack.writePose();
    // Last, as these tell inspectors, who then read all the rest.
    for (const step of machines) {
      try {
        step();
      } catch (error) {
        stack.announcer.errors.push(error);
      }
    }
    stack.announcer.flush();
  };
}
