import { Group, PropertyBinding } from 'three';
import { BVHLoader } from 'three/addons/loaders/BVHLoader.js';
import { quote } from '../runtime/errors.js';
import { countOffsetsOnce } from './bvh-offsets.js';
import type { ParsedFile } from './contents.js';
import { cutShort, damaged, fileError } from './file-error.js';
import { type ReaderInput, textOf } from './reading.js';

/** The file, laid out as the loader expects it. The loader checks nothing: it logs a fault and reads on. */
function tidy(reading: ReaderInput): string {
  const { name, note } = reading;
  const parts = /^(.*?)\bMOTION\s+Frames *:\s*(\d+)\s+Frame *Time *:\s*(\S+)(.*)$/is.exec(textOf(reading));
  if (!parts)
    throw fileError(name, 'it is cut short, or its MOTION section lacks "Frames:" or "Frame Time:". Export it again.');
  const numberOf = (word: string): number => {
    if (!Number.isFinite(Number(word)))
      throw fileError(
        name,
        `it holds ${quote(word.slice(0, 40))} where a number should be. Export it again, with a point for decimals.`,
      );
    return Number(word);
  };
  const lines = parts[1]
    .replace(/[{}]/g, '\n$&\n')
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter(Boolean);
  let width = 0;
  const names = new Set<string>();
  const hierarchy = lines.map((line) => {
    const [first, ...words] = line.split(/\s+/);
    const keyword = first.toUpperCase();
    if (keyword === 'OFFSET') return `OFFSET ${words.map(numberOf).join(' ')}`;
    if (keyword === 'END') return 'End Site';
    if (keyword === 'CHANNELS') {
      const channels = words.slice(1).map((word) => word[0].toUpperCase() + word.slice(1).toLowerCase());
      const odd = channels.findIndex((channel) => !/^[XYZ](position|rotation)$/.test(channel));
      if (odd >= 0)
        throw fileError(
          name,
          `it has a channel ${quote(words[odd + 1].slice(0, 40))}. Export it with positions and rotations only.`,
        );
      width += channels.length;
      return `CHANNELS ${channels.length} ${channels.join(' ')}`;
    }
    if (keyword !== 'ROOT' && keyword !== 'JOINT') return keyword;
    if (keyword === 'ROOT' && names.size)
      throw fileError(name, 'it holds several skeletons. Export each to a file of its own.');
    // A track finds its bone by name, and takes a dot or a colon for something else.
    let joint = PropertyBinding.sanitizeNodeName(words.join(' ')) || 'Joint';
    while (names.has(joint)) joint += '_';
    names.add(joint);
    return `${keyword} ${joint}`;
  });
  const [count, step] = [Number(parts[2]), numberOf(parts[3])];
  const values = parts[4].match(/\S+/g) ?? [];
  if (!width || !(step > 0)) throw fileError(name, `it has no ${width ? 'frame time' : 'channels'}. Export it again.`);
  if (values.length < count * width) throw cutShort(name);
  if (values.length % width)
    throw fileError(name, `its frames do not each hold ${width} numbers, one for each channel. Export it again.`);
  for (const value of values) numberOf(value);
  if (values.length > count * width)
    note(
      'skipped',
      `it says that it has ${count} frames, so the ${values.length / width - count} after those are left out.`,
    );
  const frames = Array.from({ length: count }, (_, frame) =>
    values.slice(frame * width, (frame + 1) * width).join(' '),
  );
  return [...hierarchy, 'MOTION', `Frames: ${count}`, `Frame Time: ${step}`, ...frames].join('\n');
}

/** Reads a BVH file: a skeleton with one clip, in unknown units. */
export function readBvh(reading: ReaderInput): ParsedFile {
  try {
    const text = tidy(reading);
    if (/^Frames: 0$/m.test(text)) throw fileError(reading.name, 'it holds no frames. Export it with its motion.');
    const { skeleton, clip } = new BVHLoader().parse(text);
    for (const bone of skeleton.bones) if (bone.name === 'ENDSITE') bone.name = `${bone.parent?.name}_End`;
    countOffsetsOnce(skeleton.bones, clip);
    return { root: new Group().add(skeleton.bones[0]), clips: [clip] };
  } catch (error) {
    throw damaged(reading.name, 'BVH', error);
  }
}
