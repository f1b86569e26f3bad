import type { Controller } from 'framechart/three';
import {
  machineAt,
  memberAt,
  motionAt,
  type Path,
  sourceOf,
  type TransitionAddress,
  transitionsIn,
} from '../../controller/edits/index.js';

/** The boxes that every machine has. */
export type BuiltInBox = 'entry' | 'exit' | 'anyState' | 'parent';

/** What the inspector shows. With none of these, it shows the layer or the sub-machine. */
export type Selection =
  /** `children` leads into the blend tree of a single state. */
  | { readonly kind: 'states'; readonly names: readonly string[]; readonly children?: readonly number[] }
  | { readonly kind: 'box'; readonly box: BuiltInBox }
  | { readonly kind: 'transition'; readonly at: TransitionAddress }
  | { readonly kind: 'parameter'; readonly name: string }
  | { readonly kind: 'clip'; readonly name: string };

/** The machine that the graph shows, and what is selected. */
export interface Place {
  readonly layer: number;
  readonly path: Path;
  readonly selection?: Selection;
}

function survivor(controller: Controller, { layer, path, selection }: Place): Selection | undefined {
  if (selection?.kind === 'parameter')
    return Object.hasOwn(controller.parameters ?? {}, selection.name) ? selection : undefined;
  if (selection?.kind === 'transition')
    return transitionsIn(controller, selection.at)[selection.at.index] ? selection : undefined;
  if (selection?.kind !== 'states') return selection;
  const top = controller.layers[sourceOf(controller, layer)];
  const names = selection.names.filter((name) => memberAt(top, [...path, name]));
  const { children } = selection;
  const isWhole = !children?.length || motionAt(controller, { layer, path: [...path, names[0]], children });
  if (names.length === selection.names.length && isWhole) return selection;
  return names.length > 0 ? { kind: 'states', names } : undefined;
}

/** The nearest place that a controller still has, as after an undo. */
export function settle(controller: Controller, place: Place): Place {
  const layer = Math.max(0, Math.min(place.layer, controller.layers.length - 1));
  const top = controller.layers[sourceOf(controller, layer)];
  let { path } = place;
  while (path.length > 0 && !machineAt(top, path)) path = path.slice(0, -1);
  if (layer !== place.layer || path !== place.path) return { layer, path };
  const selection = survivor(controller, place);
  return selection === place.selection ? place : { layer, path, selection };
}
