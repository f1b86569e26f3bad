import type { ClipEvent } from '../../controller/controller.js';
import type { GraphLayer } from '../../controller/graph.js';
import type { ClipSet } from '../pose/clip-set.js';
import { Pose } from '../pose/pose.js';
import { type RootMotion, Travel } from '../pose/root-motion.js';
import { type Announcer, type EventFinder, findEvents } from './events.js';
import type { LayerPlayer } from './layer-player.js';
import type { Mix, Part } from './mix.js';
import { type Playhead, SAME_POINT, Stretch } from './playhead.js';

const stretch = new Stretch();
const segment = new Travel();

/** What one layer makes of a player's playheads: a pose, clip events and root motion. Synced layers share a player. */
export class LayerOutput implements EventFinder {
  weight = 0.5;
  /** What an interrupted fade showed at that instant, which the next fade starts from. */
  frozen: Pose | undefined = undefined;
  /** Root motion in this update, and the share of the update in which this layer owned it. */
  readonly travel = new Travel();
  travelSeconds = 0.5;
  readonly additive: boolean;
  readonly mixes: readonly Mix[];
  player = undefined as unknown as LayerPlayer;
  private readonly rootMotion: RootMotion | undefined;
  /** What `found` is being called about. */
  private head = undefined as unknown as Playhead;
  private part = undefined as unknown as Part;

  constructor(
    readonly layer: GraphLayer,
    private readonly clipSet: ClipSet,
    private readonly mask: Uint8Array,
    private readonly announcer: Announcer,
    rootMotion: RootMotion | undefined,
  ) {
    this.weight = layer.index === 0 ? 1 : (layer.definition.weight ?? 1);
    this.additive = layer.definition.blending === 'additive';
    this.mixes = clipSet.mixes[layer.index];
    this.rootMotion = !this.additive && rootMotion && mask[rootMotion.channel.index] ? rootMotion : undefined;
  }

  /** Makes `pose` this layer's. */
  sample(pose: Pose): void {
    const { current, source, fade } = this.player;
    pose.weights.fill(0);
    if (!current.state) return;
    if (fade.active && fade.frozen && this.frozen) {
      pose.weight = 1 - fade.progress;
      pose.addPose(this.frozen);
    } else if (fade.active && !fade.frozen) {
      this.add(pose, source);
    }
    this.add(pose, current);
  }

  /** Keeps the present pose. `spare` is used on the way, as the old frozen pose is part of the new. */
  freeze(spare: Pose): void {
    this.sample(spare);
    this.frozen ??= new Pose(this.clipSet);
    this.frozen.values.set(spare.values);
    this.frozen.weights.set(spare.weights);
  }

  /** Takes note of what the playheads have just passed over. */
  follow(): void {
    if (this.weight === 0) return;
    const { current, source, fade } = this.player;
    if (this.rootMotion) segment.clear();
    if (fade.active && !fade.frozen) this.pass(source);
    this.pass(current);
    if (!this.rootMotion) return;
    // A frozen pose stands still, but it hides the travel of the layers below as it hides their pose.
    const held = fade.active && fade.frozen ? (this.frozen?.weights[this.rootMotion.channel.index] ?? 0) : 0;
    this.travelSeconds += held * (1 - this.progressAt(0.5)) * this.player.span;
    this.travel.append(segment);
  }

  found({ name, argument }: ClipEvent, along: number): void {
    const { player, head } = this;
    const leaving = head !== player.current;
    const progress = this.progressAt(along);
    this.announcer.queue.push({
      type: 'event',
      name,
      argument,
      weight: this.weight * this.part.weight * (leaving ? 1 - progress : progress),
      leaving,
      layer: this.layer.index,
      state: head.state.name,
      path: head.state.path,
      tag: head.state.tag,
      elapsed: player.elapsed + along * player.span,
    });
  }

  /** The clips in the pose, with their weights within this layer. */
  clips(): { name: string; weight: number }[] {
    const { current, source, fade, parameters } = this.player;
    const weights = new Map<string, number>();
    for (const head of fade.active && !fade.frozen ? [source, current] : [current]) {
      const mix = head.state && this.mixes[head.state.index];
      mix?.weigh(parameters.posed);
      const share = head === current ? fade.progress : 1 - fade.progress;
      for (const { clip, weight } of mix?.parts ?? []) {
        if (clip && weight > 0) weights.set(clip.name, (weights.get(clip.name) ?? 0) + weight * share);
      }
    }
    return [...weights].map(([name, weight]) => ({ name, weight }));
  }

  /** The fade's progress at a point along the span that is being played. */
  private progressAt(along: number): number {
    const { fade, span } = this.player;
    return fade.active ? Math.min(1, (fade.elapsed + along * span) / fade.duration) : 1;
  }

  private add(pose: Pose, head: Playhead): void {
    const { fade, current, parameters } = this.player;
    const mix = this.mixes[head.state.index];
    mix.weigh(parameters.posed);
    for (let i = 0; i < mix.parts.length; i++) {
      const { clip, motion, weight } = mix.parts[i];
      pose.weight = weight * (head === current ? fade.progress : 1 - fade.progress);
      if (!clip || pose.weight === 0) continue;
      stretch.measure(head, motion, parameters.posed);
      let phase = stretch.to;
      if (motion.loop) phase -= stretch.backward ? Math.ceil(phase - SAME_POINT) - 1 : Math.floor(phase + SAME_POINT);
      pose.cursor.time = Math.max(0, Math.min(1, phase)) * clip.duration;
      pose.addClip(clip, this.mask, this.additive, this.rootMotion);
    }
  }

  private pass(head: Playhead): void {
    const { parameters, current, span } = this.player;
    const mix = this.mixes[head.state.index];
    if (!mix.hasEvents && !this.rootMotion) return;
    mix.weigh(parameters.posed);
    this.head = head;
    for (let i = 0; i < mix.parts.length; i++) {
      const part = mix.parts[i];
      if (part.weight === 0) continue;
      const { motion, events, clip } = part;
      this.part = part;
      stretch.measure(head, motion, parameters.posed);
      if (events.length > 0) findEvents(events, stretch, motion.loop, head.lastStage, this);
      const travel = clip && this.rootMotion?.over(clip, stretch, motion.loop);
      if (!travel) continue;
      const weight = part.weight * (head === current ? this.progressAt(0.5) : 1 - this.progressAt(0.5));
      segment.step.addScaledVector(travel.step, weight);
      segment.turn += travel.turn * weight;
      this.travelSeconds += weight * span;
    }
  }
}
