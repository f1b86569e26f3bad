import { type Euler, type Object3D, PropertyBinding, type Quaternion, type SkinnedMesh, type Vector3 } from 'three';
import type { ClipSet } from '../animation/pose/clip-set.js';
import { type Channel, choiceIndex } from '../animation/pose/clip-track.js';
import type { Pose } from '../animation/pose/pose.js';
import type { GraphLayer } from '../controller/graph.js';
import { suggest } from '../controller/suggestion.js';
import { FramechartError, quote } from '../runtime/errors.js';

/** PropertyBinding's two methods that its types leave out. */
interface Accessor {
  getValue(buffer: unknown[], offset: number): void;
  setValue(buffer: unknown[], offset: number): void;
}

/** Where a channel's values go. Transforms are written directly, and all else through three.js. */
class Target {
  readonly node: Object3D | undefined;
  readonly vector: Vector3 | undefined = undefined;
  readonly quaternion: Quaternion | undefined = undefined;
  private readonly accessor: Accessor | undefined = undefined;
  private readonly buffer: unknown[] = [];

  constructor(
    model: Object3D,
    readonly channel: Channel,
  ) {
    const { nodeName, objectName, objectIndex, propertyName, propertyIndex } = PropertyBinding.parseTrackName(
      channel.name,
    );
    const found = (PropertyBinding.findNode(model, nodeName) ?? undefined) as SkinnedMesh | undefined;
    const bones = objectName === 'bones' ? found?.skeleton?.bones : undefined;
    this.node = bones ? (bones.find(({ name }) => name === objectIndex) ?? bones[Number(objectIndex)]) : found;
    const whole = (bones || objectName === undefined) && propertyIndex === undefined ? this.node : undefined;
    if (whole && channel.size === 3 && (propertyName === 'position' || propertyName === 'scale')) {
      this.vector = whole[propertyName];
    } else if (whole && channel.size === 4 && propertyName === 'quaternion') {
      this.quaternion = whole.quaternion;
    } else if (found) {
      this.accessor = new PropertyBinding(model, channel.name) as unknown as Accessor;
    }
  }

  read(values: Float64Array): void {
    const { offset, size, kind, choices } = this.channel;
    const { buffer } = this;
    (this.vector ?? this.quaternion)?.toArray(buffer as number[]);
    this.accessor?.getValue(buffer, 0);
    for (let i = 0; i < size; i++) {
      values[offset + i] = kind === 'choice' ? choiceIndex(choices, buffer[i]) : Number(buffer[i] ?? 0);
    }
    if (!this.accessor) buffer.length = 0;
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

function nodesByName(model: Object3D): Map<string, Set<Object3D>> {
  const byName = new Map<string, Set<Object3D>>();
  model.traverse((each) => {
    for (const node of [each, ...((each as SkinnedMesh).skeleton?.bones ?? [])]) {
      if (node.name) byName.set(node.name, (byName.get(node.name) ?? new Set<Object3D>()).add(node));
    }
  });
  return byName;
}

/** Never read: it keeps the compiler from dropping the loop in `preload`. */
const preloaded = new Float64Array(1);

/** One model's animated properties, and the values that they had before it was animated. */
export class Rig {
  readonly rest: Float64Array;
  readonly targets: readonly Target[];
  private readonly channels: readonly Channel[];
  /** The targets' vectors and quaternions in one list: with hundreds of models, each step to reach one misses the cache. */
  private readonly transforms: readonly (Vector3 | Quaternion | undefined)[];
  private readonly written: Uint8Array;
  /** What setting the quaternions reads and writes. See `preload`. */
  private readonly quaternions: readonly Quaternion[];
  private readonly rotations: readonly Euler[];
  private byName: Map<string, Set<Object3D>> | undefined = undefined;

  constructor(
    readonly model: Object3D,
    { channels, size }: ClipSet,
  ) {
    this.rest = new Float64Array(size);
    this.written = new Uint8Array(channels.length);
    this.targets = channels.map((channel) => new Target(model, channel));
    this.channels = channels;
    this.transforms = this.targets.map((target) => target.vector ?? target.quaternion);
    const turned = this.targets.flatMap(({ node, quaternion }) => (node && quaternion ? [node] : []));
    this.quaternions = turned.map((node) => node.quaternion);
    this.rotations = turned.map((node) => node.rotation);
    for (const target of this.targets) target.read(this.rest);
  }

  /** The nodes with a name, as written or as three.js's loaders rewrite it. `place` starts the error if there is none. */
  nodesNamed(name: string, place: string): Object3D[] {
    this.byName ??= nodesByName(this.model);
    const found = this.byName.get(name) ?? this.byName.get(PropertyBinding.sanitizeNodeName(name));
    if (found) return [...found];
    const names = this.byName.keys();
    throw new FramechartError(
      'BAD_CONTROLLER',
      `${place}: the model has no node ${quote(name)}. ${suggest(name, names)}`,
    );
  }

  /** For each channel, 1 if a layer may move it. */
  maskOf({ index, definition }: GraphLayer, title: string): Uint8Array {
    const allowed = new Map<Object3D, boolean>();
    for (const field of ['mask', 'maskExclude'] as const) {
      definition[field]?.forEach((name, i) => {
        const place = `${title}, at layers[${index}].${field}[${i}] (in ${quote(definition.name)})`;
        for (const node of this.nodesNamed(name, place)) allowed.set(node, field === 'mask');
      });
    }
    return Uint8Array.from(this.targets, ({ node }) => {
      if (!node) return 0;
      let decider: Object3D | null = node;
      while (decider && !allowed.has(decider)) decider = decider.parent;
      return Number(decider ? allowed.get(decider) : definition.mask === undefined);
    });
  }

  /** Writes the channels that a pose has touched. One that it has let go of returns to rest, and is then left alone. */
  write(pose: Pick<Pose, 'values' | 'weights'>): void {
    const { values, weights } = pose;
    const { channels, transforms, written } = this;
    let released = false;
    this.preload();
    for (let i = 0; i < channels.length; i++) {
      if (weights[i] === 0 && written[i] === 0) continue;
      written[i] = weights[i] === 0 ? 0 : 1;
      if (written[i] === 0) released = true;
      const { offset: at, size } = channels[i];
      if (!transforms[i]) {
        this.targets[i].writeProperty(values);
      } else if (size === 3) {
        const vector = transforms[i] as Vector3;
        vector.x = values[at];
        vector.y = values[at + 1];
        vector.z = values[at + 2];
      } else {
        // Setting a quaternion also works out the node's Euler angles, which costs far more than comparing.
        const q = transforms[i] as Quaternion;
        const same = q.x === values[at] && q.y === values[at + 1] && q.z === values[at + 2] && q.w === values[at + 3];
        if (!same) q.fromArray(values, at);
      }
    }
    // Channels can overlap, as `position` and `position[x]` do, and what is still playing must have the last word.
    if (released) this.write(pose);
  }

  /** Puts back all that has been written. */
  release(): void {
    this.write({ values: this.rest, weights: new Float64Array(this.channels.length) });
  }

  /** Reads every rotation in one tight loop, where the cache misses overlap. In `write` each would be waited for in turn. */
  private preload(): void {
    const { quaternions, rotations } = this;
    let sum = 0;
    for (let i = 0; i < quaternions.length; i++) sum += quaternions[i].x + rotations[i].x;
    preloaded[0] = sum;
  }
}
