import { defaultState, type GraphState, nodeAt } from '../controller/graph.js';
import { checkSize } from '../controller/json-limits.js';
import { FramechartError, quote } from '../runtime/errors.js';
import { copyJson } from '../runtime/saves/plain-json.js';
import { suggest } from '../runtime/suggestion.js';
import { readFrozen } from './frozen-pose.js';
import type { LayerPlayer } from './playback/layer-player.js';
import type { Playback } from './playback/playback.js';
import type { Playhead } from './playback/playhead.js';
import type { SavedAnimator, SavedLayer, SavedPlayhead } from './save.js';
import { savedAnimatorShape } from './save-shape.js';
import type { FrozenPose } from './stages/inertia.js';
import type { LayerStack } from './stages/layers.js';

function load(head: Playhead, state: GraphState, saved: SavedPlayhead): void {
  head.state = state;
  head.time = saved.time[0];
  head.residue = saved.time[1];
  head.position = saved.position;
  head.reversed = saved.reversed;
  head.stage = saved.stage;
  head.seconds = saved.seconds;
  head.loop = saved.loop;
  head.speed = saved.speed ?? 1;
  head.rootMotion = saved.rootMotion ?? state.rootMotion;
  head.cue = saved.cue;
}

/** What a save says of one player, with its names resolved. */
interface Resolved {
  readonly player: LayerPlayer;
  readonly saved: SavedLayer['playing'];
  readonly state: GraphState;
  readonly source: GraphState | undefined;
  readonly after: GraphState | undefined;
}

function loadPlayer({ player, saved, state, source, after }: Resolved): void {
  const { fade } = player;
  if (saved) load(player.current, state, saved.current);
  else player.current.start(state, {}, player.parameters.posed);
  fade.end();
  if (saved?.fade && source) {
    load(player.source, source, saved.fade.source);
    fade.begin(saved.fade, saved.fade.frozen);
    fade.elapsed = saved.fade.elapsed;
    fade.updateWeight();
  }
  player.unannounced = !saved || !!saved.unannounced;
  player.announced = player.unannounced ? after : state;
  player.unpolled = 0;
}

/** A save that has been checked against an animator. Making one changes nothing. */
export class RestorePlan {
  readonly saved: SavedAnimator;
  /** By layer and by parameter, what the save has for each. */
  private readonly layers: (SavedLayer | undefined)[] = [];
  private readonly parameters: (SavedAnimator['parameters'][number] | undefined)[] = [];
  private readonly frozen: (FrozenPose | undefined)[] = [];
  private readonly players: Resolved[] = [];

  /** @throws `BAD_SAVE` or `LIMIT_EXCEEDED`. */
  constructor(
    private readonly playback: Playback,
    private readonly stack: LayerStack,
    json: unknown,
    private readonly title: string,
  ) {
    this.saved = json as SavedAnimator;
    if (Object(json) !== json)
      this.refuse(`it is ${typeof json === 'string' ? 'text' : quote(json)}, not the object from save().`);
    const { version } = json as { version: unknown };
    if (typeof version === 'number' && version > 1) this.refuse(`version ${version} needs a newer framechart.`);
    const misfit = savedAnimatorShape(json);
    if (misfit) this.refuse(`${misfit.path && `at ${misfit.path.slice(1)}, `}expected ${misfit.expected}.`);
    if (this.saved.constraints)
      copyJson(this.saved.constraints, (problem) => this.refuse(`in constraints, ${problem}.`));
    this.matchLayers();
    this.matchParameters();
    for (const player of playback.players) this.resolve(player, this.layers[player.layers[0].layer.index]?.playing);
  }

  /** Puts back all but the machines. What the controller has gained since the save starts at its defaults. */
  apply(): void {
    const { playback, stack } = this;
    const { parameters, layers, announcer } = playback;
    playback.speed = this.saved.speed ?? 1;
    for (let i = 0; i < parameters.values.length; i++) {
      const saved = this.parameters[i];
      parameters.reset(i);
      if (!saved) continue;
      parameters.values[i] = saved.value;
      parameters.posed[i] = saved.posed;
      parameters.targets[i] = saved.target ?? saved.value;
      if (saved.seconds !== undefined) parameters.seconds[i] = saved.seconds;
    }
    for (let i = 0; i < layers.length; i++) {
      const saved = this.layers[i];
      layers[i].weight = i === 0 ? 1 : (saved?.weight ?? layers[i].layer.definition.weight ?? 1);
      stack.layers[i].frozen = this.frozen[i];
    }
    for (const each of this.players) loadPlayer(each);
    announcer.queue.length = 0;
  }

  /** Moves the machines. It comes last, as this tells inspectors, who then read all the rest. */
  announce(): void {
    const { announcer } = this.playback;
    for (const { player, state, saved } of this.players) {
      try {
        player.runner.restore(state, saved?.current.seconds ?? 0);
      } catch (error) {
        announcer.errors.push(error);
      }
    }
    announcer.flush();
  }

  private refuse(problem: string): never {
    // A save that fits its controller is within the limits, so only one that does not is measured.
    checkSize(`${this.title}: the save`, this.saved);
    throw new FramechartError('BAD_SAVE', `${this.title} cannot restore this save: ${problem} Nothing was changed.`);
  }

  /** Layers are matched by name, and namesakes in order. */
  private matchLayers(): void {
    const { layers } = this.playback.graph;
    for (const saved of this.saved.layers) {
      const { name, playing, frozen } = saved;
      const layer = layers.find(({ definition, index }) => definition.name === name && !this.layers[index]);
      if (!layer)
        this.refuse(
          `the layer ${quote(name)} is gone. ${suggest(
            name,
            layers.map(({ definition }) => definition.name),
          )}`,
        );
      if (playing && layer.definition.sync) this.refuse(`the layer ${quote(name)} is now synced.`);
      if (playing?.fade?.frozen && !frozen) this.refuse(`the layer ${quote(name)} lacks its frozen pose.`);
      const pose = frozen && readFrozen(this.stack.clipSet, frozen);
      if (typeof pose === 'string') this.refuse(pose);
      this.frozen[layer.index] = pose;
      this.layers[layer.index] = saved;
    }
    if (this.layers.length === 0 && layers.length > 0) this.refuse('it has no layers.');
  }

  private matchParameters(): void {
    const { parameters, parameterIndex } = this.playback.graph;
    for (const saved of this.saved.parameters) {
      const { name, type, value } = saved;
      const index = parameterIndex.get(name);
      if (index === undefined)
        this.refuse(`the parameter ${quote(name)} is gone. ${suggest(name, parameterIndex.keys())}`);
      const actual = parameters[index].type;
      if (actual !== type) this.refuse(`the parameter ${quote(name)} had type ${type}, and now has type ${actual}.`);
      const fits = type === 'float' || (type === 'int' ? Number.isSafeInteger(value) : value === 0 || value === 1);
      if (!fits) this.refuse(`the ${type} ${quote(name)} cannot be ${value}.`);
      if (this.parameters[index]) this.refuse(`it lists the parameter ${quote(name)} twice.`);
      this.parameters[index] = saved;
    }
  }

  private resolve(player: LayerPlayer, saved: SavedLayer['playing']): void {
    // A layer that the save has nothing for starts afresh.
    const state = saved ? this.find(player, saved.current.state) : defaultState(player.chart.root);
    if (!state) return;
    if (saved?.fade && saved.fade.elapsed >= saved.fade.duration)
      this.refuse('a fade has run for longer than it lasts.');
    const source = saved?.fade && this.find(player, saved.fade.source.state);
    const after = saved?.unannounced?.after && this.find(player, saved.unannounced.after);
    this.players.push({ player, saved, state, source, after });
  }

  private find({ chart }: LayerPlayer, names: string[]): GraphState {
    const node = nodeAt(chart, names);
    if (node?.kind === 'state') return node;
    const problem = node ? 'is now a sub-machine.' : `is gone. ${suggest(names.at(-1), chart.byName.keys())}`;
    return this.refuse(`in layer ${quote(chart.root.name)}, the state ${names.map(quote).join(' > ')} ${problem}`);
  }
}
