import type { Controller } from './controller.js';

/** A controller as TypeScript sees an imported JSON file, with its literals widened. It is checked when loaded. */
export interface ControllerJson {
  readonly version: number;
  readonly layers: readonly object[];
}

/** Holds a literal controller to the format's types, and lets a widened one through. */
export type Checked<C extends ControllerJson> = C & (number extends C['version'] ? unknown : Controller);

/** The names that an Animator's methods take. */
export interface Names {
  float: string;
  int: string;
  bool: string;
  trigger: string;
  state: string;
  layer: string;
  event: string;
}

type OfType<Parameters, Type> = {
  [Name in keyof Parameters]: Parameters[Name] extends { readonly type: infer T }
    ? Type extends T
      ? Name
      : never
    : never;
}[keyof Parameters] &
  string;

type ParameterNames<C, Type> = C extends { readonly parameters?: infer Parameters }
  ? OfType<NonNullable<Parameters>, Type>
  : never;

type StateNames<Holder, Depth extends unknown[] = []> = Depth['length'] extends 8
  ? string
  : Holder extends { readonly states?: readonly (infer Node)[] }
    ? Node extends { readonly name: infer Name extends string }
      ? string extends Name
        ? string
        : Name | (Node extends { readonly states: unknown } ? StateNames<Node, [...Depth, 0]> : never)
      : never
    : never;

/** The lists that hold motions, at any depth: a layer's or sub-machine's states, a tree's children, a synced layer's own. */
type PartsOf<Holder> =
  | (Holder extends { readonly states?: readonly (infer Part)[] } ? Part : never)
  | (Holder extends { readonly blend?: { readonly children: readonly (infer Part)[] } } ? Part : never)
  | (Holder extends { readonly sync?: { readonly motions?: readonly (infer Part)[] } } ? Part : never);

type EventNames<Holder, Depth extends unknown[] = []> = Holder extends object
  ? Depth['length'] extends 8
    ? string
    :
        | (Holder extends { readonly events?: readonly { readonly name: infer Name extends string }[] } ? Name : never)
        | EventNames<PartsOf<Holder>, [...Depth, 0]>
  : never;

/** A literal controller's own names, and any string for a controller that was loaded or built. */
export type NamesOf<C extends ControllerJson> = number extends C['version']
  ? Names
  : {
      float: ParameterNames<C, 'float'>;
      int: ParameterNames<C, 'int'>;
      bool: ParameterNames<C, 'bool'>;
      trigger: ParameterNames<C, 'trigger'>;
      state: StateNames<C['layers'][number]> & string;
      layer: C['layers'][number] extends { readonly name: infer Name extends string } ? Name : string;
      event: Controller extends C ? string : EventNames<C['layers'][number]> & string;
    };

/** The names of the clip events that a listener is given. With none, it is any string, so that the listener compiles. */
export type HeardNames<N extends Names> = [N['event']] extends [never] ? string : N['event'];
