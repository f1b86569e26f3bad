import { compare } from '../../controller/compare.js';
import type { Parameter } from '../../controller/controller.js';
import type { Graph, ParameterTest } from '../../controller/graph.js';
import { FramechartError, quote } from '../../runtime/errors.js';
import { suggest } from '../../runtime/suggestion.js';
import { SAME_INSTANT } from '../../runtime/time/seconds.js';

/** Motions read parameters within these bounds, so that no weight or time overflows. */
const LARGEST = 1e9;
/** A damped float this close to its target has arrived. */
const ARRIVED = 1e-6;

/** Seconds, in an object, since passing the number itself would allocate: see unboxed.ts. */
export interface Span {
  readonly deltaTime: number;
}

/** The method that sets each type. */
export const SETTERS = { float: 'setFloat', int: 'setInteger', bool: 'setBool', trigger: 'setTrigger' } as const;

/** One animator's parameters, by index. Bools and triggers are 0 or 1. */
export class Parameters {
  readonly values: Float64Array;
  /** The values that the present pose was made with. They follow `values` once an update. */
  readonly posed: Float64Array;
  /** Where each float is heading. */
  readonly targets: Float64Array;
  /** A float's damping, or the seconds that a buffered trigger has left. */
  readonly seconds: Float64Array;
  /** The size of the model's unit in the world. A gait tree reads it beside the speed. */
  modelScale = 1;
  private readonly floats: number[] = [];
  private readonly buffered: number[] = [];

  constructor(private readonly graph: Graph) {
    const { length } = graph.parameters;
    this.values = new Float64Array(length);
    this.targets = new Float64Array(length);
    this.posed = new Float64Array(length);
    this.seconds = new Float64Array(length);
    graph.parameters.forEach((parameter, index) => {
      if (parameter.type === 'float') this.floats.push(index);
      if (parameter.type === 'trigger' && parameter.buffer !== undefined) this.buffered.push(index);
      this.reset(index);
    });
  }

  /** Puts a parameter back to its default. */
  reset(index: number): void {
    const parameter = this.graph.parameters[index];
    const value = Number(parameter.default ?? 0);
    this.values[index] = this.targets[index] = value;
    this.posed[index] = Math.max(-LARGEST, Math.min(LARGEST, value));
    this.seconds[index] = parameter.type === 'trigger' ? (parameter.buffer ?? 0) : 0;
  }

  /** The index of a parameter that must exist, and have this type if one is given. */
  find(name: string, type?: Parameter['type']): number {
    const { title, parameterIndex, parameters } = this.graph;
    const index = parameterIndex.get(name);
    if (index === undefined) {
      const problem = `there is no parameter ${quote(name)}. ${suggest(name, parameterIndex.keys())}`;
      throw new FramechartError('UNKNOWN_PARAMETER', `${title}: ${problem}`);
    }
    const actual = parameters[index].type;
    if (actual === type || !type) return index;
    throw new FramechartError(
      'BAD_ARGUMENT',
      `${title}: the parameter ${quote(name)} has type ${actual}, not ${type}. It goes with ${SETTERS[actual]}().`,
    );
  }

  setFloat(index: number, value: number, damping: number | undefined): void {
    const seconds = damping ?? (this.graph.parameters[index] as { damping?: number }).damping ?? 0;
    this.targets[index] = value;
    this.seconds[index] = seconds;
    if (seconds === 0) this.values[index] = value;
  }

  setTrigger(index: number): void {
    this.values[index] = 1;
    this.seconds[index] = (this.graph.parameters[index] as { buffer?: number }).buffer ?? 0;
  }

  holds(test: ParameterTest): boolean {
    return compare(this.values[test.parameter], test);
  }

  /** Whether a trigger's buffer runs out before this many seconds of the update have passed. */
  expiresWithin(index: number, elapsed: number): boolean {
    return elapsed > this.seconds[index] + SAME_INSTANT && this.buffered.includes(index);
  }

  /** Eases damped floats. The curve is exponential, so the step size does not change it. */
  damp({ deltaTime }: Span): void {
    const { values, targets, seconds, floats } = this;
    for (let i = 0; i < floats.length; i++) {
      const index = floats[i];
      const target = targets[index];
      if (values[index] === target || deltaTime === 0) continue;
      const kept = Math.exp(-deltaTime / seconds[index]);
      const value = values[index] * kept + target * (1 - kept);
      values[index] = Math.abs(value - target) > ARRIVED ? value : target;
    }
  }

  /** Makes the present values the ones that motions read. */
  pose(): void {
    const { values, posed } = this;
    for (let i = 0; i < values.length; i++) posed[i] = Math.max(-LARGEST, Math.min(LARGEST, values[i]));
  }

  /** Runs down the triggers' buffers. */
  age({ deltaTime }: Span): void {
    const { values, seconds, buffered } = this;
    for (let i = 0; i < buffered.length; i++) {
      const index = buffered[i];
      if (values[index] === 0) continue;
      seconds[index] -= deltaTime;
      if (seconds[index] <= SAME_INSTANT) values[index] = 0;
    }
  }
}
