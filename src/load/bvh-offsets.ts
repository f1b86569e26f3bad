// BVHLoader adds a joint's offset to its position channels, but most exporters have counted it in already. The format
// does not say which is right, so the file's own motion decides.
import { type AnimationClip, type Bone, Box3, type KeyframeTrack, Matrix4, Quaternion, Vector3 } from 'three';

/** How many frames are looked at. */
const FRAMES = 32;

/** The box about all the joints in a frame, or at rest. */
function boundsOf(root: Bone, tracks: Map<string, KeyframeTrack>, frame?: number): Box3 {
  const box = new Box3();
  const visit = (bone: Bone, parent: Matrix4): void => {
    const [position, turn] = [bone.position.clone(), new Quaternion()];
    const [positions, turns] = ['position', 'quaternion'].map((part) => tracks.get(`${bone.name}.${part}`)?.values);
    if (frame !== undefined && positions) position.fromArray(positions, 3 * frame);
    if (frame !== undefined && turns) turn.fromArray(turns, 4 * frame);
    const matrix = new Matrix4().compose(position, turn, bone.scale).premultiply(parent);
    box.expandByPoint(position.setFromMatrixPosition(matrix));
    for (const child of bone.children) visit(child as Bone, matrix);
  };
  visit(root, new Matrix4());
  return box;
}

function shift({ values }: KeyframeTrack, by: Vector3, sign: number): void {
  for (let at = 0; at < values.length; at++) values[at] += sign * by.getComponent(at % 3);
}

/** Makes each position track hold its joint's offset once. */
export function countOffsetsOnce(bones: readonly Bone[], clip: AnimationClip): void {
  const tracks = new Map(clip.tracks.map((track) => [track.name, track]));
  const { length } = clip.tracks[0].times;
  const frames = Array.from({ length: FRAMES }, (_, at) => Math.round((at * (length - 1)) / (FRAMES - 1)));
  const lessened = new Set<Bone>();
  for (const bone of bones) {
    const track = tracks.get(`${bone.name}.position`);
    const channel = track && new Vector3().fromArray(track.values).sub(bone.position);
    if (!channel || channel.dot(bone.position) <= 0.5 * bone.position.lengthSq()) continue;
    shift(track, bone.position, -1);
    lessened.add(bone);
  }

  // A joint that carries the whole body may start anywhere, as when that lies down. But the body keeps to the floor.
  const boxes = (): Box3[] => frames.map((frame) => boundsOf(bones[0], tracks, frame));
  const sizes = [boundsOf(bones[0], tracks), ...boxes()].map((box) => box.getSize(new Vector3()));
  const isAlongZ = ({ y, z }: Vector3): boolean => z > y;
  const up = isAlongZ(sizes[0]) && sizes.filter(isAlongZ).length > FRAMES / 2 ? 'z' : 'y';
  const gap = (): number =>
    boxes()
      .map(({ min }) => Math.abs(min[up]))
      .sort((a, b) => a - b)[FRAMES / 2];
  const carriers = [bones[0]];
  for (const { children } of carriers) if (children.length === 1) carriers.push(children[0] as Bone);
  for (const bone of carriers) {
    const track = tracks.get(`${bone.name}.position`);
    const hasChannels = track?.values.some((value, at) => value !== Math.fround(bone.position.getComponent(at % 3)));
    if (!track || !hasChannels || Math.abs(bone.position[up]) < 0.1 * sizes[0].length()) continue;
    const [before, sign] = [gap(), lessened.has(bone) ? 1 : -1];
    shift(track, bone.position, sign);
    if (gap() >= before) shift(track, bone.position, -sign);
  }
}
