import type { MachinePositions, Position } from '../controller/controller.js';
import { FramechartError } from '../runtime/errors.js';
import type { Fields } from './fields.js';

/** Where the Animator window draws a box. A position that makes no sense is none, and the Studio finds the box a place. */
export function positionIn(fields: Fields, key: string): Position | undefined {
  try {
    const point = fields.child(key);
    const [x, y] = ['x', 'y'].map((axis) => Math.round(point.number(axis, Number.NaN)) + 0);
    return Math.abs(x) <= 1e9 && Math.abs(y) <= 1e9 ? [x, y] : undefined;
  } catch (error) {
    // Nothing that plays depends on it, so it is no reason to refuse the file.
    if (error instanceof FramechartError) return undefined;
    throw error;
  }
}

/** Where it draws a machine's Entry, Exit and Any State, and a sub-machine's way up. */
export function machinePositions(fields: Fields, isSubMachine: boolean): MachinePositions | undefined {
  const found = Object.entries({
    entry: positionIn(fields, 'm_EntryPosition'),
    exit: positionIn(fields, 'm_ExitPosition'),
    anyState: positionIn(fields, 'm_AnyStatePosition'),
    parent: isSubMachine ? positionIn(fields, 'm_ParentStateMachinePosition') : undefined,
  }).filter(([, position]) => position);
  return found.length > 0 ? Object.fromEntries(found) : undefined;
}
