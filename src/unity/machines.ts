import type { AnimatorState, Layer, Route, SubMachine, Transition } from '../controller/controller.js';
import { quote } from '../runtime/errors.js';
import type { Conversion, Draft } from './conversion.js';
import { addStateMotion } from './motions.js';
import type { Outline, OutlineNode } from './outline.js';
import { machinePositions } from './positions.js';
import { transitionsOf } from './transitions.js';

type Contents = Pick<SubMachine, 'initial' | 'entry' | 'states' | 'positions'>;

const PARAMETER_USES = [
  ['speedParameter', 'm_SpeedParameter', 'speed'],
  ['timeParameter', 'm_TimeParameter', 'time'],
  ['cycleOffsetParameter', 'm_CycleOffsetParameter', 'cycle offset'],
] as const;

/** A layer's states, sub-machines and transitions. */
export function layerMachine(outline: Outline, conversion: Conversion): Contents & Pick<Layer, 'anyState'> {
  const anyState: Transition[] = [];

  function contents(machine: OutlineNode): Contents {
    const { object } = machine;
    const { fields } = object;
    conversion.scripts(fields, object, machine);
    const any = transitionsOf(fields.list('m_AnyStateTransitions'), 'anyState', machine, outline, conversion);
    for (const transition of any) anyState.push(transition);
    if (any.length > 0 && machine !== outline.root) {
      conversion.warnings.add(
        machine,
        "its Any State transitions now follow the layer's own, and cover the whole layer.",
      );
    }

    const initial = outline.find(fields.reference('m_DefaultState'), object);
    const isState = initial?.object.kind === 'state';
    if (!isState && machine.children.length > 0) {
      conversion.warnings.add(
        machine,
        `it has no default state, so ${quote(machine.children[0].path.at(-1))} is used.`,
      );
    }
    const entry = transitionsOf(fields.list('m_EntryTransitions'), 'entry', machine, outline, conversion);
    const onward = onwardRoutes(machine);
    const positions = machinePositions(fields, machine !== outline.root);
    return {
      ...(isState && { initial: outline.nameOf(initial) }),
      ...(entry.length > 0 && { entry }),
      states: machine.children.map((child) => {
        const name = child.path[child.path.length - 1];
        // Added to the state itself, whose clip is named later.
        const placed = child.position && { position: child.position };
        if (child.object.kind === 'state') return Object.assign(state(name, child), placed);
        const transitions = onward.get(child) ?? [];
        return { name, ...contents(child), ...(transitions.length > 0 && { transitions }), ...placed };
      }),
      ...(positions && { positions }),
    };
  }

  /** Unity keeps the transitions that leave a sub-machine in the machine around it. */
  function onwardRoutes(machine: OutlineNode): Map<OutlineNode, Route[]> {
    const routes = new Map(machine.children.map((child): [OutlineNode, Route[]] => [child, []]));
    for (const pair of machine.object.fields.list('m_StateMachineTransitions')) {
      const source = outline.find(pair.reference('first'), machine.object);
      const references = pair.list('second');
      conversion.spend(1 + references.length);
      const list = source?.object.kind === 'state machine' ? routes.get(source) : undefined;
      if (source && list) {
        const owner = { ...source, object: machine.object };
        for (const route of transitionsOf(references, 'machine', owner, outline, conversion)) list.push(route);
      } else if (references.length > 0) {
        conversion.warnings.add(machine, 'the transitions from a sub-machine that it no longer holds are left out.');
      }
    }
    return routes;
  }

  function state(name: string, node: OutlineNode): AnimatorState {
    const { object } = node;
    const { fields } = object;
    const warn = (message: string): void => conversion.warnings.add(node, message);
    const made: Draft<AnimatorState> = { name };
    if (fields.text('m_Tag')) made.tag = fields.text('m_Tag');
    // An active parameter takes the place of the state's own offset.
    const cycleOffset = fields.flag('m_CycleOffsetParameterActive')
      ? 0
      : conversion.number(fields, 'm_CycleOffset', node);
    if (cycleOffset !== 0) made.cycleOffset = cycleOffset;
    const site = { conversion, from: object, place: node, fallback: name, within: [] };
    const mirrorParameter = addStateMotion(made, fields.reference('m_Motion'), fields, site);
    if (mirrorParameter !== undefined) made.mirrorParameter = mirrorParameter;
    const speed = conversion.number(fields, 'm_Speed', node, 1);
    if (speed !== 1) made.speed = speed;
    for (const [key, field, use] of PARAMETER_USES) {
      const parameter = fields.flag(`${field}Active`)
        ? conversion.parameters.numeric(fields.text(field), use, node)
        : undefined;
      if (parameter !== undefined) made[key] = parameter;
    }
    const transitions = transitionsOf(fields.list('m_Transitions'), 'state', node, outline, conversion);
    if (transitions.length > 0) made.transitions = transitions;

    conversion.scripts(fields, object, node);
    if (fields.flag('m_IKOnFeet')) warn('Foot IK is not carried over.');
    if (!fields.flag('m_WriteDefaultValues', true)) {
      warn('Write Defaults is off, which is not carried over: what a clip does not move keeps no earlier value.');
    }
    return made;
  }

  const made = contents(outline.root);
  return anyState.length > 0 ? { ...made, anyState } : made;
}
