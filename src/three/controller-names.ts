import type { Controller, Parameter } from './controller.js';

/** A controller as TypeScript sees an imported JSON file, with its literals widened. It is checked when loaded. */
export interface ControllerJson {
  readonly version: number;
  readonly layers: readonly object[];
}

/** Holds a literal controller to the format's types, and lets a widened one through. */
export type Checked<C extends ControllerJson> = C & (number extends C['version'] ? unknown : Controller);

type IsAny<T> = 0 extends 1 & T ? true : false;

/** The names of a controller's parameters of one type; any string unless the controller is a literal. */
export type ParameterName<C, Type extends Parameter['type']> =
  IsAny<C> extends true
    ? string
    : C extends { readonly parameters?: infer P }
      ? string extends keyof NonNullable<P>
        ? string
        : {
            [Name in keyof P & string]: P[Name] extends { readonly type: infer T }
              ? Type extends T
                ? Name
                : never
              : never;
          }[keyof P & string]
      : ControllerJson extends C
        ? string
        : never;

type NamesIn<Holder, Depth extends unknown[] = []> = Depth['length'] extends 8
  ? string
  : Holder extends { readonly states?: readonly (infer Node)[] }
    ? Node extends { readonly name: infer Name extends string }
      ? string extends Name
        ? string
        : Name | (Node extends { readonly states: unknown } ? NamesIn<Node, [...Depth, 0]> : never)
      : never
    : never;

/** The names of a controller's states and sub-machines; any string unless the controller is a literal. */
export type StateName<C extends ControllerJson> =
  IsAny<C> extends true ? string : number extends C['version'] ? string : NamesIn<C['layers'][number]> & string;

/** A layer's index or name. */
export type LayerRef<C extends ControllerJson> =
  | number
  | (IsAny<C> extends true ? string : C['layers'][number] extends { readonly name: infer N } ? N & string : string);
