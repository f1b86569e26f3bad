import { type KeyframeTrack, type Object3D, PropertyBinding } from 'three';

const TRANSFORMS = ['position', 'quaternion', 'rotation', 'scale'];

/** What a track sets in a model. */
export interface TrackDestination {
  node?: Object3D;
  property: string;
  /** What is in the brackets of `position[y]`. */
  index?: string;
  isTransform: boolean;
}

/** The node that a track moves in a model, as a mixer would find it, and the property. */
export function destinationOf({ name }: Pick<KeyframeTrack, 'name'>, model: Object3D): TrackDestination {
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

/** `destinationOf` for one model, which looks each name up once. The model must not change while it is in use. */
export function destinationsIn(model: Object3D): (track: Pick<KeyframeTrack, 'name'>) => TrackDestination {
  const destinations = new Map<string, TrackDestination>();
  return (track) => {
    if (!destinations.has(track.name)) destinations.set(track.name, destinationOf(track, model));
    return destinations.get(track.name) as TrackDestination;
  };
}
