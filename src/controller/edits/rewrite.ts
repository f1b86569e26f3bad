// Passes over every motion, transition or state of a controller.
import type { AnimatorState, BlendChild, BlendTree, Controller, Motion, Transition } from '../controller.js';
import { mapped, patched, thinned } from './copying.js';
import { isSubMachine, type Machine, type Member } from './tree.js';

/** What to do with each kind of part. Returning the part leaves it as it is. */
export interface Rewriter {
  /** A state, a blend tree's child or a synced layer's motion. Children come before their tree. */
  motion?(motion: Motion): Motion;
  state?(state: AnimatorState): AnimatorState;
  /** A transition or a route. */
  transition?(transition: Transition): Transition;
}

/** A controller with each of its parts put through a rewriter. It is the same object if none changed. */
export function rewrite(controller: Controller, rewriter: Rewriter): Controller {
  const motion = <T extends Motion>(found: T): T => {
    const blend =
      found.blend && patched(found.blend, { children: mapped<BlendChild>(found.blend.children, motion) } as BlendTree);
    const whole = patched<Motion>(found, { blend });
    return (rewriter.motion?.(whole) ?? whole) as T;
  };
  const links = (list: readonly Transition[] | undefined): readonly Transition[] | undefined =>
    thinned(list, (transition) => rewriter.transition?.(transition) ?? transition);
  const member = (found: Member): Member => {
    const linked = patched<Member>(found, { transitions: links(found.transitions) });
    if (isSubMachine(linked)) return machine(linked);
    const state = motion(linked);
    return rewriter.state?.(state) ?? state;
  };
  const machine = <T extends Machine>(found: T): T =>
    patched<Machine>(found, { entry: links(found.entry), states: found.states && mapped(found.states, member) }) as T;
  const layers = mapped(controller.layers, (layer) =>
    patched(machine(layer), {
      anyState: links(layer.anyState),
      sync: layer.sync && patched(layer.sync, { motions: thinned(layer.sync.motions, motion) }),
    }),
  );
  return patched(controller, { layers });
}
