// From a scene to React Flow's nodes and edges. What has not changed stays the same object, and is not drawn again.
import { type Address, isSame, startsWith, type TransitionAddress } from '../../controller/edits/index.js';
import type { Remark } from '../work/findings.js';
import type { Selection } from '../work/selection.js';
import { BOX } from './arrange.js';
import { type ArrowEdge, HANDLES, type ShapeNode } from './elements.js';
import { conditionsOf, type Scene, type Shape } from './scene.js';

const keyOf = ({ layer, path, list, index }: TransitionAddress): string => JSON.stringify([layer, path, list, index]);

function reusing<T extends { id: string; data?: unknown }>(previous: readonly T[], next: T[]): T[] {
  const known = new Map(previous.map((item) => [item.id, item]));
  return next.map((item) => {
    const old = known.get(item.id);
    return old && isSame(old, item) ? old : old && isSame(old.data, item.data) ? { ...item, data: old.data } : item;
  });
}

/** The shapes that a selection covers. */
export function selectedShapes({ shapes }: Scene, selection: Selection | undefined): Shape[] {
  const names = new Set(selection?.kind === 'states' ? selection.names : []);
  return shapes.filter(({ id, name }) =>
    id.startsWith('s') ? names.has(name) : selection?.kind === 'box' && selection.box === id,
  );
}

/** The nodes of a scene. A sub-machine is marked with the findings on what it holds. */
export function nodesOf(
  scene: Scene,
  machine: Address,
  remarks: readonly Remark[],
  selection: Selection | undefined,
  previous: readonly ShapeNode[],
): ShapeNode[] {
  const marks = new Map<string, Remark[]>();
  for (const remark of remarks) {
    const at = remark.state ?? remark.transition;
    const isBelow = at && at.layer === machine.layer && startsWith(at.path, machine.path);
    if (
      !isBelow ||
      (remark.transition && at.path.length <= machine.path.length + Number(remark.transition.list === 'transitions'))
    )
      continue;
    const id = scene.shapeAt(at.path);
    if (!marks.get(id)?.push(remark)) marks.set(id, [remark]);
  }
  const selected = new Set(selectedShapes(scene, selection).map(({ id }) => id));
  const next = scene.shapes.map(({ id, position: [x, y], ...data }): ShapeNode => {
    const found = marks.get(id)?.slice(0, 5) ?? [];
    return {
      id,
      type: 'shape',
      position: { x, y },
      ...BOX,
      measured: BOX,
      handles: HANDLES,
      selected: selected.has(id),
      data: { ...data, remark: found.map(({ text }) => text).join('\n'), severity: found[0]?.severity ?? '' },
    };
  });
  return reusing(previous, next);
}

/** The edges of a scene. */
export function edgesOf(
  { arrows }: Scene,
  remarks: readonly Remark[],
  selection: Selection | undefined,
  previous: readonly ArrowEdge[],
): ArrowEdge[] {
  const ids = new Set(arrows.map(({ id }) => id));
  const said = new Map(
    remarks.flatMap(({ transition, text }) => (transition ? [[keyOf(transition), text] as const] : [])),
  );
  const chosen = selection?.kind === 'transition' ? keyOf(selection.at) : undefined;
  const next = arrows.map(({ id, source, target, transitions, isDefault }): ArrowEdge => {
    const keys = transitions.map(({ at }) => keyOf(at));
    const muted = transitions.filter(({ transition }) => transition.mute).length;
    const remark = keys.flatMap((key) => said.get(key) ?? []).join('\n');
    const looks = {
      default: isDefault,
      muted: muted > 0,
      silent: muted > 0 && muted === transitions.length,
      solo: transitions.some(({ transition }) => transition.solo),
      faulty: remark,
      selected: chosen !== undefined && keys.includes(chosen),
    };
    const look = Object.entries(looks)
      .flatMap(([name, holds]) => (holds ? name : []))
      .join(' ');
    const text = transitions
      .map(({ transition }) => `${transition.mute ? 'muted: ' : ''}${conditionsOf(transition)}`)
      .join(' | ');
    return {
      id,
      source,
      target,
      type: 'arrow',
      data: { look, count: transitions.length, paired: ids.has(`${target}-${source}`), text, remark },
    };
  });
  return reusing(previous, next);
}
