import { type KeyframeTrack, type Object3D, PropertyBinding } from 'three';

const TRANSFORMS = ['position', 'quaternion', 'rotation', 'scale'];

/** What a track sets in a model. */
export interface Aim {
  node?: Object3D;
  property: string;
  /** What is in the brackets of `position[y]`. */
  index?: string;
  isTransform: boolean;
}

/** The node that a track moves in a model, as a mixer would find it, and the property. */
export function aimOf({ name }: Pick<KeyframeTrack, 'name'>, model: Object3D): Aim {
  try {
    const { nodeName, objectName, objectIndex, propertyName, propertyIndex } = PropertyBinding.parseTrackName(name);
    const isBone = objectName === 'bones';
    const node = (PropertyBinding.findNode(model, isBone ? objectIndex : nodeName) ?? undefined) as
      | Object3D
      | undefined;
    return {
      node,
      property: propertyName,
      index: propertyIndex,
      isTransform: (isBone || !objectName) && TRANSFORMS.includes(propertyName),
    };
  } catch {
    return { property: '', isTransform: false };
  }
}

/** `aimOf` for one model, which looks each name up once. The model must not change while it is in use. */
export function aimsIn(model: Object3D): (track: Pick<KeyframeTrack, 'name'>) => Aim {
  const aims = new Map<string, Aim>();
  return (track) => {
    if (!aims.has(track.name)) aims.set(track.name, aimOf(track, model));
    return aims.get(track.name) as Aim;
  };
}
