import { FramechartError, quote } from '../runtime/errors.js';
import { suggest } from '../runtime/suggestion.js';
import type { Parameter } from './controller.js';

/** What every place in one controller shares. */
export interface Scope {
  readonly title: string;
  readonly parameters: readonly Parameter[];
  readonly parameterIndex: ReadonlyMap<string, number>;
  readonly clips: Map<string, string>;
  mirrors: boolean;
}

/** A place in a controller that is being read, which errors name. */
export class Site {
  constructor(
    readonly scope: Scope,
    private readonly path: string = '',
    private readonly names: string = '',
  ) {}

  /** A field or an item of what lies here. */
  at(...steps: (string | number)[]): Site {
    const path = steps.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`)).join('');
    return new Site(this.scope, this.path + path, this.names);
  }

  /** The same place, known from now on to lie in a layer or state of this name. */
  named(name: string): Site {
    return new Site(this.scope, this.path, `${this.names}${this.names && ' > '}${quote(name)}`);
  }

  toString(): string {
    return `${this.scope.title}, at ${this.path.slice(1)}${this.names && ` (in ${this.names})`}`;
  }

  fault(problem: string): FramechartError {
    return new FramechartError('BAD_CONTROLLER', `${this}: ${problem}`);
  }

  /** The index of the parameter named here. */
  parameter(name: string): number {
    const { parameterIndex } = this.scope;
    const index = parameterIndex.get(name);
    if (index !== undefined) return index;
    throw this.fault(`there is no parameter ${quote(name)}. ${suggest(name, parameterIndex.keys())}`);
  }

  /** The index of the float or int named here, or -1 if none is. */
  numeric(name: string | undefined): number {
    return this.typed(name, ['float', 'int'], 'a float or an int');
  }

  /** The index of the bool named here, or -1 if none is. */
  bool(name: string | undefined): number {
    return this.typed(name, ['bool'], 'a bool');
  }

  private typed(name: string | undefined, types: readonly Parameter['type'][], wanted: string): number {
    if (name === undefined) return -1;
    const index = this.parameter(name);
    const { type } = this.scope.parameters[index];
    if (types.includes(type)) return index;
    throw this.fault(`${quote(name)} is a ${type}. Name ${wanted}.`);
  }
}
