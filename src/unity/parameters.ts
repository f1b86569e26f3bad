import { compare } from '../controller/compare.js';
import type { Comparison, Condition, Parameter } from '../controller/controller.js';
import { quote } from '../runtime/errors.js';
import type { Fields } from './fields.js';
import { FLOAT_MAX } from './limits.js';
import { UniqueNames } from './unique-names.js';
import type { Place, Warnings } from './warnings.js';

const TYPES: Record<number, Parameter['type'] | undefined> = { 1: 'float', 3: 'int', 4: 'bool', 9: 'trigger' };

/** Unity's modes If, IfNot, Greater, Less, Equals and NotEqual, with the types that its editor offers them for. */
const MODES: Record<number, { comparison: Comparison; types: Parameter['type'][] } | undefined> = {
  1: { comparison: '!=', types: ['bool', 'trigger'] },
  2: { comparison: '==', types: ['bool'] },
  3: { comparison: '>', types: ['float', 'int'] },
  4: { comparison: '<', types: ['float', 'int'] },
  6: { comparison: '==', types: ['int'] },
  7: { comparison: '!=', types: ['int'] },
};

/** A controller's parameters, and everything that must fit them. Unity lets them be deleted or retyped while in use. */
export class Parameters {
  readonly #declared = new Map<string, Parameter>();
  readonly #added = new Map<string, Parameter>();
  readonly #standIns = new Map<string, string>();
  readonly #names = new UniqueNames();
  readonly #warnings: Warnings;
  #anyFloat: string | undefined;

  constructor(list: Fields[], warnings: Warnings) {
    this.#warnings = warnings;
    for (const fields of list) {
      const name = fields.text('m_Name');
      const warn = (message: string): void => warnings.add({}, `The parameter ${quote(name)} ${message}`);
      if (this.#declared.has(name)) {
        warn('is declared more than once. The first is kept.');
        continue;
      }
      const type = TYPES[fields.number('m_Type')];
      if (!type) warn(`has the unknown type ${quote(fields.text('m_Type'))}, and is imported as a float.`);
      this.#declared.set(this.#names.take(name), declare(type ?? 'float', fields, warn));
    }
  }

  has(name: string): boolean {
    return this.#declared.has(name);
  }

  toJSON(): Record<string, Parameter> {
    return Object.fromEntries([...this.#declared, ...this.#added]);
  }

  /** The name, if it is a float's or an int's. `use` says what reads it. */
  numeric(name: string, use: string, place: Place): string | undefined {
    if (this.#isNumeric(name)) return name;
    this.#warnings.add(place, `its ${use} parameter ${quote(name)} ${this.#fault(name)}, so it is not used.`);
    return undefined;
  }

  /** The name, if it is a bool's. `use` says what reads it. */
  bool(name: string, use: string, place: Place): string | undefined {
    if (this.#declared.get(name)?.type === 'bool') return name;
    this.#warnings.add(place, `its ${use} parameter ${quote(name)} ${this.#fault(name)}, so it is not used.`);
    return undefined;
  }

  /** A float for a blend tree of one child, which plays that child whatever its parameter holds. */
  anyFloat(): string {
    this.#anyFloat ??= [...this.#declared.keys()].find((name) => this.#isNumeric(name)) ?? this.#names.take('Blend');
    if (!this.has(this.#anyFloat)) this.#added.set(this.#anyFloat, { type: 'float' });
    return this.#anyFloat;
  }

  /** A blend tree cannot do without its parameter, so one that is missing is added, at the 0 that Unity reads. */
  forBlend(name: string, place: Place): string {
    if (this.#isNumeric(name)) return name;
    const standIn = this.#standIns.get(name) ?? this.#names.take(name || 'Blend');
    this.#standIns.set(name, standIn);
    this.#added.set(standIn, { type: 'float' });
    this.#warnings.add(
      place,
      `the blend parameter ${quote(name)} ${this.#fault(name)}, so the float ${quote(standIn)} is added for it.`,
    );
    return standIn;
  }

  /** A transition's conditions. It is `broken` when one of them cannot be asked, or can never hold. */
  conditions(list: Fields[], place: Place, transition: string): { when: Condition[]; broken: boolean } {
    const when: Condition[] = [];
    let broken = false;
    for (const fields of list) {
      const name = fields.text('m_ConditionEvent');
      const type = this.#declared.get(name)?.type;
      const number = fields.number('m_ConditionMode');
      const mode = MODES[number];
      const threshold = number <= 2 ? 0 : fields.number('m_EventTreshold');
      const warn = (message: string): void =>
        this.#warnings.add(place, `${transition} has a condition on ${quote(name)}${message}`);

      if (!type || !mode || Number.isNaN(threshold)) {
        const fault = !type ? ', which does not exist' : !mode ? ` of the unknown mode ${number}` : ' against NaN';
        warn(`${fault}. It is kept, muted, without that condition.`);
        broken = true;
        continue;
      }
      const value = Math.max(-FLOAT_MAX, Math.min(FLOAT_MAX, threshold));
      const condition = conditionFor(name, type, mode.comparison, value);
      if (condition === false) broken = true;
      else when.push(condition);
      if (!mode.types.includes(type)) {
        const outcome = condition ? `It is read as ${JSON.stringify(condition)}` : 'It is kept, muted, without it';
        warn(` that Unity does not offer for its type, ${type}. ${outcome}.`);
      }
    }
    return { when, broken };
  }

  #isNumeric(name: string): boolean {
    const type = this.#declared.get(name)?.type;
    return type === 'float' || type === 'int';
  }

  #fault(name: string): string {
    return this.has(name) ? `is a ${this.#declared.get(name)?.type}` : 'does not exist';
  }
}

function declare(type: Parameter['type'], fields: Fields, warn: (message: string) => void): Parameter {
  if (type === 'bool' || type === 'trigger') return fields.flag('m_DefaultBool') ? { type, default: true } : { type };
  const value = fields.number(type === 'int' ? 'm_DefaultInt' : 'm_DefaultFloat');
  if (type === 'int' ? Number.isSafeInteger(value) : Number.isFinite(value))
    return value ? { type, default: value } : { type };
  warn(`has the default ${value}, and starts at 0 instead.`);
  return { type };
}

/** The comparison as a condition on this type, with true as 1 and false as 0; or false, when there is none. */
function conditionFor(name: string, type: Parameter['type'], comparison: Comparison, value: number): Condition | false {
  if (type === 'float' || type === 'int') return [name, comparison, value];
  const [whenOff, whenOn] = [0, 1].map((bit) => compare(bit, { comparison, value }));
  if (whenOff === whenOn) return false;
  return type === 'bool' ? [name, '==', whenOn] : whenOn && [name];
}
