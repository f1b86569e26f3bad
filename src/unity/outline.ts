import type { Position, StateRef } from '../controller/controller.js';
import { quote } from '../runtime/errors.js';
import type { Conversion } from './conversion.js';
import type { Reference } from './fields.js';
import { MAX_NESTING, tooLarge } from './limits.js';
import { positionIn } from './positions.js';
import { UniqueNames } from './unique-names.js';
import type { UnityObject } from './unity-file.js';

/** A state or machine, at its place in a layer. */
export interface OutlineNode {
  object: UnityObject;
  layer: string;
  /** Empty for the layer's top machine. */
  path: readonly string[];
  /** States first, then sub-machines. */
  children: OutlineNode[];
  /** Where the Animator window draws it. */
  position?: Position;
}

/** Which states and machines a layer has, and what they are called. Transitions can point anywhere, so it comes first. */
export class Outline {
  readonly root: OutlineNode;
  readonly #nodes = new Map<UnityObject, OutlineNode>();
  readonly #uses = new Map<string, number>();
  readonly #conversion: Conversion;

  constructor(machine: UnityObject, layer: string, conversion: Conversion) {
    this.#conversion = conversion;
    this.root = { object: machine, layer, path: [], children: [] };
    this.#nodes.set(machine, this.root);
    this.#fill(this.root);
  }

  /** The node that a reference in `from` points to, if it is in this layer. */
  find(reference: Reference | undefined, from: UnityObject): OutlineNode | undefined {
    const object = reference && this.#conversion.project.find(reference, from.file);
    return object && this.#nodes.get(object);
  }

  /** The shortest sure way to name a node: its name when the layer has no other of that name, else its path. */
  nameOf({ path }: OutlineNode): StateRef {
    const name = path.at(-1);
    return name !== undefined && this.#uses.get(name) === 1 ? name : [...path];
  }

  #fill(machine: OutlineNode): void {
    const { object, layer, path } = machine;
    const { warnings } = this.#conversion;
    if (path.length > MAX_NESTING) {
      throw tooLarge(`Layer ${quote(layer)}: sub-machines are nested deeper than the limit of ${MAX_NESTING} levels.`);
    }
    const members = [
      ...object.fields.list('m_ChildStates').map((child) => [child, 'm_State', 'state'] as const),
      ...object.fields.list('m_ChildStateMachines').map((child) => [child, 'm_StateMachine', 'state machine'] as const),
    ].flatMap(([child, key, kind]) => {
      const member = this.#conversion.follow(child.reference(key), object, kind, machine);
      return member ? { member, position: positionIn(child, 'm_Position') } : [];
    });

    // A script that makes states and never places them leaves them all at the origin.
    const isPlaced = members.some(({ position }) => position?.some(Boolean));
    const names = new UniqueNames(members.map(({ member }) => member.fields.text('m_Name')));
    for (const { member, position } of members) {
      const wanted = member.fields.text('m_Name');
      if (this.#nodes.has(member)) {
        warnings.add(machine, `the ${member.kind} ${quote(wanted)} is listed more than once. The first place is kept.`);
        continue;
      }
      const name = names.take(wanted);
      if (name !== wanted)
        warnings.add(machine, `two siblings are called ${quote(wanted)}, so one is now ${quote(name)}.`);
      const node = {
        object: member,
        layer,
        path: [...path, name],
        children: [],
        position: isPlaced ? position : undefined,
      };
      this.#nodes.set(member, node);
      this.#uses.set(name, (this.#uses.get(name) ?? 0) + 1);
      machine.children.push(node);
    }
    for (const child of machine.children) if (child.object.kind === 'state machine') this.#fill(child);
  }
}
