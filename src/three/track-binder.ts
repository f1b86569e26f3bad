import { type AnimationClip, type KeyframeTrack, type Object3D, PropertyBinding, type SkinnedMesh } from 'three';
import type { TrackFit } from '../animation/clips/clip-set.js';
import { Mirror } from '../animation/clips/mirror.js';
import { ROTATION, SCALE, STRIDE } from '../animation/skeleton/pose.js';
import type { Skeleton } from '../animation/skeleton/skeleton.js';
import type { ModelNodes } from './model-nodes.js';

/** What a track drives. */
export interface Binding {
  readonly node: Object3D;
  /** As a track spells it after the node's name: `quaternion`, `material.opacity`, `morphTargetInfluences[smile]`. */
  readonly property: string;
}

/** A track's name in its parts. */
interface Address {
  readonly nodeName: string;
  /** The name or index of one of that node's bones, if the track is for it. */
  readonly bone: string | undefined;
  readonly property: string;
}

/** A clip is taken to be for this rig, under other spellings, if they find this share of its nodes or of the model's. */
const SAME_RIG = 0.6;

/** Whether a property is a whole part of a node's transform. */
export function isTransform(property: string): boolean {
  return property === 'position' || property === 'quaternion' || property === 'scale';
}

/** Where a bone's property lies in a pose, or -1 if it is no whole part of the bone's transform. */
export function transformOffset(bone: number, property: string, size: number): number {
  if (!isTransform(property) || size !== (property === 'quaternion' ? 4 : 3)) return -1;
  return bone * STRIDE + (property === 'position' ? 0 : property === 'scale' ? SCALE : ROTATION);
}

function addressOf(trackName: string): Address | undefined {
  try {
    const {
      nodeName = '',
      objectName,
      objectIndex,
      propertyName,
      propertyIndex,
    } = PropertyBinding.parseTrackName(trackName);
    const indexed = (name: string, index: string | undefined): string =>
      index === undefined ? name : `${name}[${index}]`;
    const bone = objectName === 'bones' ? objectIndex : undefined;
    const holder = objectName && bone === undefined ? `${indexed(objectName, objectIndex)}.` : '';
    return { nodeName, bone, property: holder + indexed(propertyName, propertyIndex) };
  } catch {
    return undefined;
  }
}

/** A name without what exporters and loaders add or change: a namespace, Mixamo's prefix, capitals and punctuation. */
function bare(name: string): string {
  return name.toLowerCase().replace(/^.*[:|]|^mixamorig\d*|[\s_.-]/g, '');
}

/** Finds the node and the property that each track of some clips drives in one model. */
export class TrackBinder implements TrackFit {
  readonly key: string;
  readonly skeleton: Skeleton;
  /** Present if the controller mirrors anything. */
  readonly mirror: Mirror | undefined;
  private readonly addresses = new Map<string, Address | undefined>();
  private readonly bindings = new Map<string, Binding | undefined>();
  /** By node and property, the first track name that was met for it. */
  private readonly channelNames = new Map<string, string>();

  constructor(
    private readonly nodes: ModelNodes,
    clips: readonly AnimationClip[],
    mirrors: boolean,
  ) {
    for (const { tracks } of clips) for (const { name } of tracks) this.channelName(name);
    if ([...this.bindings.values()].includes(undefined)) this.bindLoosely(clips);
    this.skeleton = nodes.skeleton;
    this.mirror = mirrors ? new Mirror(nodes.skeleton) : undefined;
    const places = [...this.bindings].map(([, binding]) => (binding ? nodes.indexes.get(binding.node) : -1));
    this.key = `${nodes.all.length} ${places} ${this.mirror?.key ?? ''}`;
  }

  /** Undefined if the model has no such node. */
  bindingOf(trackName: string): Binding | undefined {
    if (!this.addresses.has(trackName)) {
      const address = addressOf(trackName);
      const node = address && this.exactNode(address);
      this.addresses.set(trackName, address);
      this.bindings.set(trackName, node && { node, property: address.property });
    }
    return this.bindings.get(trackName);
  }

  /** The name by which a track asks for its node, or its own name if that cannot be read. */
  nodeNameOf(trackName: string): string {
    const address = this.addresses.get(trackName);
    return address ? (address.bone ?? address.nodeName) : trackName;
  }

  channelName(trackName: string): string {
    const binding = this.bindingOf(trackName);
    if (!binding) return trackName;
    const key = `${binding.node.id} ${binding.property}`;
    if (!this.channelNames.has(key)) this.channelNames.set(key, trackName);
    return this.channelNames.get(key) as string;
  }

  offsetOf(trackName: string, size: number): number {
    const binding = this.bindingOf(trackName);
    const bone = (binding && this.nodes.indexes.get(binding.node)) ?? 0;
    return binding && bone > 0 ? transformOffset(bone, binding.property, size) : -1;
  }

  flip(track: KeyframeTrack, relative: boolean): KeyframeTrack {
    const { mirror, nodes } = this;
    const binding = this.bindingOf(track.name);
    if (!mirror?.key || !binding || !isTransform(binding.property)) return track;
    const bone = nodes.indexes.get(binding.node) ?? -1;
    if (bone < 1 || mirror.twins[bone] < 0) return track;
    const flipped = mirror.flip(track, bone, binding.property, relative);
    const twin = nodes.all[mirror.twins[bone]];
    flipped.name = twin === binding.node ? track.name : `${twin.name}.${binding.property}`;
    return flipped;
  }

  /** As an AnimationMixer finds it. */
  private exactNode({ nodeName, bone }: Address): Object3D | undefined {
    const found = (PropertyBinding.findNode(this.nodes.model, nodeName) ?? undefined) as SkinnedMesh | undefined;
    if (bone === undefined) return found;
    const bones = found?.skeleton?.bones;
    return bones?.find(({ name }) => name === bone) ?? bones?.[Number(bone)];
  }

  /** Binds the tracks that spell this rig's names another way. Another rig's few namesakes would only bend the model. */
  private bindLoosely(clips: readonly AnimationClip[]): void {
    const { nodes } = this;
    const own = nodes.all.slice(1, nodes.owned);
    const byBareName = new Map<string, Object3D | undefined>();
    for (const [name, [node]] of nodes.byName)
      byBareName.set(bare(name), byBareName.has(bare(name)) ? undefined : node);
    const loose = (trackName: string): Object3D | undefined => {
      const name = this.nodeNameOf(trackName);
      const node = this.addresses.get(trackName) && (byBareName.get(bare(name)) ?? nodes.named(name)[0]);
      return node && own.includes(node) ? node : undefined;
    };
    const size = own.filter((node) => node.type === 'Bone').length || own.length;
    for (const { tracks } of clips) {
      const names = tracks.map(({ name }) => name);
      const found = names.map((name) => this.bindings.get(name)?.node ?? loose(name));
      const wanted = new Set(names.map((name) => this.nodeNameOf(name))).size;
      if (new Set(found.filter(Boolean)).size < SAME_RIG * Math.min(wanted, size)) continue;
      for (const [i, node] of found.entries()) {
        if (node) this.bindings.set(names[i], { node, property: (this.addresses.get(names[i]) as Address).property });
      }
    }
  }
}
