// Edits to parameters, which follow through to every use.
import { quote } from '../../runtime/errors.js';
import type { AnimatorState, BlendTree, Condition, Controller, Parameter } from '../controller.js';
import { axesOf } from '../read-motion.js';
import { mapped, patched, refusal, reordered, thinned } from './copying.js';
import { checkName } from './naming.js';
import { rewrite } from './rewrite.js';

const STATE_FIELDS = ['speedParameter', 'timeParameter', 'cycleOffsetParameter', 'mirrorParameter'] as const;

type Entry = readonly [name: string, parameter: Parameter];

const entriesOf = (controller: Controller): Entry[] => Object.entries(controller.parameters ?? {});

// Not `patched`, to which the order of fields is no change.
const withEntries = (controller: Controller, entries: readonly Entry[]): Controller => ({
  ...controller,
  parameters: Object.fromEntries(entries),
});

function checkFree(controller: Controller, name: string, old?: string): void {
  checkName(
    'parameter',
    name,
    Object.keys(controller.parameters ?? {}).filter((each) => each !== old),
  );
}

/** Whether a parameter is a float or an int. */
export function isNumeric({ type }: Pick<Parameter, 'type'>): boolean {
  return type === 'float' || type === 'int';
}

/** The condition to start from, for a parameter of a type. */
export function conditionOn(name: string, { type }: Pick<Parameter, 'type'>): Condition {
  return type === 'float' ? [name, '>', 0.1] : type === 'int' ? [name, '==', 1] : [name];
}

/** The parameters that a tree itself reads. */
export function parametersOf(tree: BlendTree): readonly string[] {
  if (tree.type === 'direct') return tree.children.map(({ parameter }) => parameter);
  return axesOf(tree);
}

function checkNotBlended(controller: Controller, name: string): void {
  rewrite(controller, {
    state(state) {
      const reads = (tree: BlendTree | undefined): boolean =>
        !!tree && (parametersOf(tree).includes(name) || tree.children.some(({ blend }) => reads(blend)));
      if (reads(state.blend))
        throw refusal(`The blend tree in ${quote(state.name)} reads ${quote(name)}. Give it another parameter first.`);
      return state;
    },
  });
  rewrite(controller, {
    motion(motion) {
      if (!motion.blend || !parametersOf(motion.blend).includes(name)) return motion;
      throw refusal(`A blend tree in a synced layer reads ${quote(name)}. Give it another parameter first.`);
    },
  });
}

/** Changes or removes each condition on a parameter, and each use of it in a state's settings. */
function withUses(
  controller: Controller,
  name: string,
  condition: (old: Condition) => Condition | undefined,
  use: (field: (typeof STATE_FIELDS)[number]) => string | undefined,
): Controller {
  return rewrite(controller, {
    transition(transition) {
      const when = thinned(transition.when, (each) => (each[0] === name ? condition(each) : each));
      // With no condition left it would be taken every time, which nobody asked for.
      const isBare = transition.when !== when && !when;
      return patched(transition, isBare ? { when, mute: true, solo: undefined } : { when });
    },
    state: (state) =>
      STATE_FIELDS.reduce<AnimatorState>(
        (all, field) => (all[field] === name ? patched(all, { [field]: use(field) }) : all),
        state,
      ),
  });
}

/** Adds a parameter, at the end. */
export function addParameter(controller: Controller, name: string, parameter: Parameter): Controller {
  checkFree(controller, name);
  return withEntries(controller, [...entriesOf(controller), [name, parameter]]);
}

/** Renames a parameter, in its place and in every condition, blend tree and state. */
export function renameParameter(controller: Controller, name: string, next: string): Controller {
  if (name === next) return controller;
  checkFree(controller, next, name);
  const rename = (each: string): string => (each === name ? next : each);
  const inTree = (tree: BlendTree): BlendTree => {
    if (tree.type !== 'direct') {
      const axes = axesOf(tree).map(rename);
      return patched<object>(tree, axes.length === 1 ? { parameter: axes[0] } : { parameters: axes }) as BlendTree;
    }
    return patched(tree, {
      children: mapped(tree.children, (child) => patched(child, { parameter: rename(child.parameter) })),
    });
  };
  const used = withUses(
    controller,
    name,
    ([, ...rest]) => [next, ...rest] as Condition,
    () => next,
  );
  const blended = rewrite(used, {
    motion: (motion) => patched(motion, { blend: motion.blend && inTree(motion.blend) }),
  });
  return withEntries(
    blended,
    entriesOf(controller).map(([each, parameter]) => [rename(each), parameter]),
  );
}

/** Changes a parameter. With another type, its conditions are rewritten to suit, and states that cannot use it let it go. */
export function setParameter(controller: Controller, name: string, parameter: Parameter): Controller {
  const entries = entriesOf(controller);
  const old = entries.find(([each]) => each === name)?.[1];
  if (!old) throw refusal(`There is no parameter ${quote(name)}.`);
  const numeric = isNumeric(parameter);
  if (!numeric) checkNotBlended(controller, name);
  const suited = (condition: Condition): Condition =>
    old.type === parameter.type || (numeric && isNumeric(old)) ? condition : conditionOn(name, parameter);
  const fits = (field: string): boolean => (field === 'mirrorParameter' ? parameter.type === 'bool' : numeric);
  const used = withUses(controller, name, suited, (field) => (fits(field) ? name : undefined));
  return patched(used, { parameters: { ...controller.parameters, [name]: parameter } });
}

/** Removes a parameter and its conditions. A transition that loses its last condition is muted. */
export function removeParameter(controller: Controller, name: string): Controller {
  checkNotBlended(controller, name);
  const unused = withUses(
    controller,
    name,
    () => undefined,
    () => undefined,
  );
  return withEntries(
    unused,
    entriesOf(controller).filter(([each]) => each !== name),
  );
}

/** Gives a parameter another place in the list. */
export function moveParameter(controller: Controller, name: string, to: number): Controller {
  const entries = entriesOf(controller);
  const moved = reordered(
    entries,
    entries.findIndex(([each]) => each === name),
    to,
  );
  return moved === entries ? controller : withEntries(controller, moved);
}
