// GLTFLoader passes over the channels that it does not know, or makes tracks of them that move nothing.
import { quote } from '../runtime/errors.js';
import type { GltfChannel, GltfJson } from './gltf-file.js';
import { sceneNodes } from './gltf-scene.js';
import type { AddToReport } from './report.js';

/** The extension whose channels name any property of the file by its path in the JSON. */
export const POINTER = 'KHR_animation_pointer';

const PATHS = ['translation', 'rotation', 'scale', 'weights'];
const INTERPOLATIONS = [undefined, 'LINEAR', 'STEP', 'CUBICSPLINE'];

const pointerOf = ({ target }: GltfChannel): string | undefined => target.extensions?.[POINTER]?.pointer;

/** A pointer to what a plain channel can move becomes a plain channel. */
function plain(channel: GltfChannel): GltfChannel {
  const [, node, path] = /^\/nodes\/(\d+)\/(\w+)$/.exec(pointerOf(channel) ?? '') ?? [];
  return PATHS.includes(path) ? { ...channel, target: { node: Number(node), path } } : channel;
}

/**
 * Leaves a file's animations with the channels that can be played, and notes the rest. With `keepsPointers`, a plugin
 * reads those. Returns each animation's length, which a channel that is left out still counts towards.
 */
export function keepPlayableChannels(json: GltfJson, keepsPointers: boolean, note: AddToReport): number[] {
  const shown = sceneNodes(json);
  const problemOf = (channel: GltfChannel, interpolation?: string): string | undefined => {
    const { node = -1, path } = channel.target;
    const pointer = pointerOf(channel);
    if (pointer !== undefined) return keepsPointers ? undefined : `the ${POINTER} ${quote(pointer)}`;
    if (!PATHS.includes(path)) return `the unknown path ${quote(path)}`;
    if (!INTERPOLATIONS.includes(interpolation)) return `the unknown interpolation ${quote(interpolation)}`;
    const { name = node, mesh = -1 } = json.nodes?.[node] ?? {};
    if (!shown.has(node)) return node < 0 ? 'no node' : `the node ${quote(name)}, which is not in the scene`;
    if (path === 'weights' && !json.meshes?.[mesh]?.primitives.some(({ targets }) => targets?.length))
      return `the weights of ${quote(name)}, which has no morph targets`;
  };
  return (json.animations ?? []).map((animation, index) => {
    const problems = new Set<string>();
    let length = 0;
    const { channels = [], samplers = [] } = animation;
    animation.channels = (keepsPointers ? channels : channels.map(plain)).filter((channel) => {
      const { input, interpolation } = samplers[channel.sampler];
      const problem = problemOf(channel, interpolation);
      if (!problem) return true;
      problems.add(problem);
      length = Math.max(length, Number(json.accessors?.[input]?.max?.[0]) || 0);
      return false;
    });
    if (problems.size) {
      const some = [...problems].slice(0, 3).join('; ') + (problems.size > 3 ? `; and ${problems.size - 3} more` : '');
      const clip = quote(animation.name || `animation_${index}`);
      note('skipped', `the clip ${clip} is without its channels for ${some}.`);
    }
    return length;
  });
}
