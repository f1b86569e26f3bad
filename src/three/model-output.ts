import type { Euler, Quaternion, Vector3 } from 'three';
import type { Blend } from '../animation/clips/blend.js';
import { type Channel, choiceIndex } from '../animation/clips/clip-track.js';
import { quote } from '../runtime/errors.js';
import { type Accessor, accessorOf } from './property-accessor.js';
import { holdRest, releaseRest } from './rest-pose.js';
import type { Rig } from './rig.js';
import type { Binding } from './track-binder.js';
import { listed, type Warn } from './warnings.js';

/** Where a channel's values go. Transforms are written directly, and all else through three.js. */
class ChannelTarget {
  readonly transform: Vector3 | Quaternion | undefined = undefined;
  readonly accessor: Accessor | undefined = undefined;
  /** The property's values when it was bound. It is empty if the node has no such property. */
  readonly buffer: unknown[] = [];

  constructor(
    readonly binding: Binding,
    readonly channel: Channel,
  ) {
    const { node, property } = binding;
    if (channel.size === 3 && (property === 'position' || property === 'scale')) this.transform = node[property];
    else if (channel.size === 4 && property === 'quaternion') this.transform = node.quaternion;
    else this.accessor = accessorOf(node, property);
    this.transform?.toArray(this.buffer as number[]);
    this.accessor?.getValue(this.buffer, 0);
  }

  /** Writes a property that is not a transform, and only if it differs: setting one marks its material for an update. */
  writeProperty(values: Float64Array): void {
    const { accessor, buffer } = this;
    if (!accessor) return;
    const { offset, size, kind, choices } = this.channel;
    accessor.getValue(buffer, 0);
    let changed = false;
    for (let i = 0; i < size; i++) {
      const value = kind === 'choice' ? choices[values[offset + i]] : values[offset + i];
      changed ||= buffer[i] !== value;
      buffer[i] = value;
    }
    if (changed) accessor.setValue(buffer, 0);
  }
}

/** One output's hold on the properties that it writes. `rival` is the track that a later output has taken over. */
interface Claim {
  rival: string | undefined;
  live: boolean;
}

/** By node or material, then by property, the latest claim. */
const claims = new WeakMap<object, Record<string, Claim>>();

/** Some channels, and what each is written to. */
interface Sinks<Sink> {
  readonly channels: readonly Channel[];
  readonly sinks: readonly Sink[];
}

function sinksOf<Sink>(
  targets: readonly (ChannelTarget | undefined)[],
  sinkOf: (target: ChannelTarget) => Sink | false,
): Sinks<Sink> {
  const chosen = targets.filter((target): target is ChannelTarget => !!target && !!sinkOf(target));
  return { channels: chosen.map(({ channel }) => channel), sinks: chosen.map(sinkOf) as Sink[] };
}

/** Copies of a model that play the same clips share one rest pose, which then stays in the cache. */
const rests = new WeakMap<readonly Channel[], Float64Array>();

/** Never read: it keeps the compiler from dropping the loops in `preload`. */
const preloaded = new Float64Array(1);

/** The output that poses a model's own nodes. */
export class ModelOutput {
  /** The pose where nothing plays. */
  readonly rest: Float64Array;
  /** Some track is for one axis of a transform, or for its Euler angles. */
  readonly hasAxisTracks: boolean;
  private readonly targets: readonly (ChannelTarget | undefined)[];
  private readonly channels: readonly Channel[];
  /** By channel, 1 if it was played in the last pose. */
  private readonly written: Uint8Array;
  /** Where the channels go, in lists of one kind. With hundreds of models, each step to reach a bone misses the cache. */
  private readonly vectors: Sinks<Vector3>;
  private readonly quaternions: Sinks<Quaternion>;
  private readonly properties: Sinks<ChannelTarget>;
  /** The Euler angles that setting a quaternion also sets, for those that vary. */
  private readonly rotations: readonly Euler[];
  private readonly claim: Claim = { rival: undefined, live: true };

  /** Takes what the nodes hold now for their rest pose, unless another output has posed them. */
  constructor(
    { bindings, nodes, clipSet: { channels, varying, size } }: Rig,
    private readonly warn: Warn,
  ) {
    this.rest = new Float64Array(size);
    this.rest.set(nodes.skeleton.rest.local);
    this.hasAxisTracks = bindings.some((binding) =>
      /^(rotation|(position|quaternion|scale)\[)/.test(binding?.property ?? ''),
    );
    this.written = new Uint8Array(channels.length);
    this.channels = channels;
    const misfits: string[] = [];
    this.targets = bindings.map((binding, i) => {
      const target = binding && new ChannelTarget(binding, channels[i]);
      // An Euler gives its order as a fourth value.
      if (target && target.buffer.length !== channels[i].size && binding.property !== 'rotation')
        misfits.push(channels[i].name);
      return target?.buffer.length ? this.hold(target) : undefined;
    });
    if (misfits.length > 0) {
      warn(
        `the tracks ${listed(misfits)} are for properties that their nodes lack, or have in another size. Use the model that the clips were made for.`,
      );
    }
    const { targets, rest } = this;
    const known = rests.get(channels);
    if (known?.every((value, i) => value === rest[i])) this.rest = known;
    rests.set(channels, this.rest);
    this.vectors = sinksOf(targets, ({ transform }) => (transform as Vector3)?.isVector3 && (transform as Vector3));
    this.quaternions = sinksOf(targets, ({ transform, channel }) => channel.size === 4 && (transform as Quaternion));
    this.rotations = varying.flatMap(({ index, size }) => (size === 4 && targets[index]?.binding.node.rotation) || []);
    this.properties = sinksOf(targets, (target) => !target.transform && target);
  }

  /** Writes the channels that a pose has touched. One that it has let go of returns to rest, and is then left alone. */
  write(pose: Pick<Blend, 'values' | 'weights'>): void {
    const { values, weights } = pose;
    const { written } = this;
    let released = false;
    for (let i = 0; i < written.length; i++) {
      if (weights[i] !== 0) written[i] = 1;
      else if (written[i] === 1) released = true;
    }
    this.preload();
    this.writeVectors(values);
    this.writeQuaternions(values);
    const { sinks, channels } = this.properties;
    for (let i = 0; i < sinks.length; i++) if (written[channels[i].index] === 1) sinks[i].writeProperty(values);
    if (!released) return;
    for (let i = 0; i < written.length; i++) if (weights[i] === 0) written[i] = 0;
    // Channels can overlap, as `position` and `position[x]` do, and what is still playing must have the last word.
    this.write(pose);
  }

  /** False once it has been released. */
  get isLive(): boolean {
    return this.claim.live;
  }

  /** Sets `marks` to 1 at the offset of each channel that `write` would write for this pose, and else to 0. */
  markPlayed({ weights }: Blend, marks: Uint8Array): void {
    const { channels, written } = this;
    for (let i = 0; i < channels.length; i++) marks[channels[i].offset] = weights[i] === 0 && written[i] === 0 ? 0 : 1;
  }

  /** Warns, once, if a later output writes the same properties. Call it when this one is in use. */
  checkRival(): void {
    const { rival } = this.claim;
    if (rival === undefined) return;
    this.claim.rival = undefined;
    this.warn(
      `another Animator also drives ${quote(rival)}, and the last to update wins. Dispose of one, or give each its own copy of the model, and of any material that is animated.`,
    );
  }

  /** Puts back all that has been written, and lets go of the model. */
  release(): void {
    this.write({ values: this.rest, weights: new Float64Array(this.channels.length) });
    if (this.claim.live) for (const target of this.targets) if (target) releaseRest(target.binding.node);
    this.claim.live = false;
  }

  private hold(target: ChannelTarget): ChannelTarget {
    const { binding, channel, buffer, accessor } = target;
    const values = holdRest(binding.node, binding.property, buffer.slice());
    for (let i = 0; i < channel.size; i++) {
      this.rest[channel.offset + i] =
        channel.kind === 'choice' ? choiceIndex(channel.choices, values[i]) : Number(values[i] ?? 0);
    }
    const holder = accessor?.targetObject ?? binding.node;
    const held = claims.get(holder) ?? {};
    const earlier = held[binding.property];
    if (earlier?.live && earlier !== this.claim) earlier.rival ??= channel.name;
    held[binding.property] = this.claim;
    claims.set(holder, held);
    return target;
  }

  /** Reads what is about to be compared and set in tight loops, where the cache misses overlap. Else each is waited for in turn. */
  private preload(): void {
    const { vectors, quaternions, rotations } = this;
    let sum = 0;
    for (let i = 0; i < vectors.sinks.length; i++) sum += vectors.sinks[i].z;
    for (let i = 0; i < quaternions.sinks.length; i++) sum += quaternions.sinks[i].w;
    for (let i = 0; i < rotations.length; i++) sum += rotations[i].z;
    preloaded[0] = sum;
  }

  private writeVectors(values: Float64Array): void {
    const { written } = this;
    const { sinks, channels } = this.vectors;
    for (let i = 0; i < sinks.length; i++) {
      const { index, offset: at } = channels[i];
      const vector = sinks[i];
      if (written[index] === 0) continue;
      if (vector.x !== values[at]) vector.x = values[at];
      if (vector.y !== values[at + 1]) vector.y = values[at + 1];
      if (vector.z !== values[at + 2]) vector.z = values[at + 2];
    }
  }

  private writeQuaternions(values: Float64Array): void {
    const { written } = this;
    const { sinks, channels } = this.quaternions;
    for (let i = 0; i < sinks.length; i++) {
      const { index, offset: at } = channels[i];
      const q = sinks[i];
      if (written[index] === 0) continue;
      // Setting a quaternion also works out the node's Euler angles, which costs far more than comparing.
      const same = q.x === values[at] && q.y === values[at + 1] && q.z === values[at + 2] && q.w === values[at + 3];
      if (!same) q.fromArray(values, at);
    }
  }
}
