import { defineMappingTag, FAILSAFE_SCHEMA, load, YAMLException } from 'js-yaml';
import { LIMITS, limitExceeded } from '../controller/json-limits.js';
import { quote } from '../runtime/errors.js';
import { RESTORE } from './cut-short.js';
import { badFile, lineAt } from './file-text.js';
import { count, MAX_OBJECT_SIZE, MAX_OBJECT_VALUES, MAX_YAML_DEPTH, tooLarge } from './limits.js';
import { quoteNames } from './quote-names.js';

type YamlMap = Map<unknown, unknown>;

/** Every value of a key that comes more than once, as `data` does in Unity 5.1 to 5.3. */
class Repeated {
  constructor(readonly values: unknown[]) {}
}

function valuesOf(map: YamlMap, key: unknown): unknown[] | undefined {
  const value = map.get(key);
  return value instanceof Repeated ? value.values : map.has(key) ? [value] : undefined;
}

// The failsafe schema keeps scalars as text: ids pass 2^53, and guids can look like numbers.
const schema = FAILSAFE_SCHEMA.withTags(
  defineMappingTag<YamlMap>('tag:yaml.org,2002:map', {
    create: () => new Map(),
    addPair: (map, key, value) => {
      const earlier = map.get(key);
      if (earlier instanceof Repeated) earlier.values.push(value);
      else map.set(key, map.has(key) ? new Repeated([earlier, value]) : value);
      return '';
    },
    has: () => false,
    keys: (map) => map.keys(),
    get: (map, key) => valuesOf(map, key)?.[0],
    identify: () => false,
  }),
);

/** Unity's pointer to an object: in the same file, or in the asset with that `guid`. */
export interface Reference {
  fileID: string;
  guid?: string;
}

/** Where some YAML starts, for messages. */
export interface Origin {
  file: string;
  line: number;
  /** The file stops here in the middle of a line, so a fault is put down to its being cut short. */
  unfinished?: boolean;
}

const NUMBER = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i;

/** A map of Unity's YAML, read field by field. An absent field has its default; one of the wrong kind is an error. */
export class Fields {
  readonly #map: YamlMap;
  readonly #origin: Origin;

  constructor(map: YamlMap, origin: Origin) {
    this.#map = map;
    this.#origin = origin;
  }

  /** Parses a YAML map, within the limits. */
  static parse(yaml: string, origin: Origin): Fields {
    const { file, line, unfinished } = origin;
    if (yaml.length > MAX_OBJECT_SIZE) {
      throw tooLarge(
        `${file}, line ${line}: this object is larger than the limit of ${MAX_OBJECT_SIZE / 2 ** 20} MiB.`,
      );
    }
    if (valuesIn(yaml) > MAX_OBJECT_VALUES) {
      throw tooLarge(
        `${file}, line ${line}: this object has more than the limit of ${count(MAX_OBJECT_VALUES)} values.`,
      );
    }
    // Unity escapes this character, so here it stands for bytes that could not be decoded, by us or by the caller.
    const garbled = yaml.indexOf('\uFFFD');
    if (garbled !== -1) {
      throw badFile(
        `${file}, line ${line + lineAt(yaml, garbled) - 1}: this is not UTF-8 text. ` +
          'The file may be in Windows-1252 or the like: save it as UTF-8.',
      );
    }
    let value: unknown;
    try {
      if (yaml.trim() !== '') value = load(quoteNames(yaml), { schema, maxAliases: 0, maxDepth: MAX_YAML_DEPTH });
    } catch (error) {
      const known = error instanceof YAMLException ? error : undefined;
      const where = `${file}, line ${line + (known?.mark?.line ?? 0)}`;
      const reason = known?.reason ?? String(error);
      if (reason.includes('maxAliases')) {
        throw tooLarge(`${where}: YAML aliases are refused (the limit is 0). Unity never writes them.`);
      }
      if (reason.includes('maxDepth')) {
        throw tooLarge(`${where}: the YAML is nested deeper than the limit of ${MAX_YAML_DEPTH} levels.`);
      }
      throw badFile(
        `${where}: the YAML is ${unfinished ? 'cut short' : 'damaged'} (${reason.slice(0, 200)}). ${RESTORE}`,
        error,
      );
    }
    if (value !== undefined && !(value instanceof Map)) {
      throw badFile(`${file}, line ${line}: this is ${unfinished ? 'cut short' : 'not a Unity object'}. ${RESTORE}`);
    }
    return new Fields(value ?? new Map(), origin);
  }

  has(key: string): boolean {
    return this.#map.has(key);
  }

  keys(): string[] {
    return [...this.#map.keys()].map(String);
  }

  text(key: string): string {
    const value = this.#one(key) ?? '';
    if (typeof value !== 'string') return this.#refuse(key, value, 'text');
    if (value.length > LIMITS.text) throw limitExceeded(`${this.#where()}: ${key}`, LIMITS.text, 'characters');
    return value;
  }

  /** May be infinite or NaN, as Unity's floats may. */
  number(key: string, absent = 0): number {
    const text = this.text(key);
    if (text === '') return absent;
    if (NUMBER.test(text)) return Number(text) + 0;
    if (/^[-+]?(?:\.?inf(?:inity)?|1\.#inf\d*)$/i.test(text)) return text[0] === '-' ? -Infinity : Infinity;
    if (/^[-+]?(?:\.?nan|1\.#(?:ind|qnan)\d*)$/i.test(text)) return Number.NaN;
    return this.#refuse(key, text, 'a number');
  }

  flag(key: string, absent = false): boolean {
    const text = this.text(key).toLowerCase();
    return text === 'true' || (text !== 'false' && this.number(key, Number(absent)) !== 0);
  }

  child(key: string): Fields {
    return this.#fields(key, this.#one(key));
  }

  /** The maps in a list, or in a dictionary of any Unity version, whose entries have `first` and `second`. */
  list(key: string): Fields[] {
    const value = this.#one(key) || [];
    const items = value instanceof Map ? (value.size === 0 ? [] : valuesOf(value, 'data')) : value;
    if (!Array.isArray(items)) return this.#refuse(key, value, 'a list');
    return items.map((item) => {
      const fields = this.#fields(key, item);
      return fields.#map.size === 1 && fields.has('data') ? fields.child('data') : fields;
    });
  }

  /** Undefined for Unity's null, `{fileID: 0}`. */
  reference(key: string): Reference | undefined {
    return this.child(key).asReference();
  }

  /** This map itself, as a reference. */
  asReference(): Reference | undefined {
    const fileID = this.text('fileID');
    if (fileID === '' || fileID === '0') return undefined;
    const guid = this.text('guid').toLowerCase();
    return /^0*$/.test(guid) ? { fileID } : { fileID, guid };
  }

  #one(key: string): unknown {
    const values = valuesOf(this.#map, key);
    if (values && values.length > 1 && values.some((value) => !same(value, values[0]))) {
      throw badFile(`${this.#where()}: ${key} is given twice, with different values, as after a bad merge. Keep one.`);
    }
    return values?.[0];
  }

  #fields(key: string, value: unknown): Fields {
    const map = value || new Map();
    return map instanceof Map ? new Fields(map, this.#origin) : this.#refuse(key, value, 'a map');
  }

  #refuse(key: string, value: unknown, expected: string): never {
    const found = typeof value === 'string' ? quote(value.slice(0, 60)) : Array.isArray(value) ? 'a list' : 'a map';
    const cause = this.#origin.unfinished ? ', and the file is cut short' : '';
    throw badFile(`${this.#where()}: ${key} holds ${found}, where Unity writes ${expected}${cause}. ${RESTORE}`);
  }

  #where(): string {
    return `${this.#origin.file}, in the object at line ${this.#origin.line}`;
  }
}

/** About how many values some YAML holds, without parsing it: a value takes a hundred times the memory of its text. */
export function valuesIn(yaml: string): number {
  const start = /[{[,]|[-:?] |:$/gm;
  let values = 0;
  while (start.test(yaml)) values++;
  return values;
}

function same(a: unknown, b: unknown): boolean {
  const spread = (_: string, value: unknown): unknown => (value instanceof Map ? [...value] : value);
  return JSON.stringify(a, spread) === JSON.stringify(b, spread);
}

/**
 * Only the named fields of an object, still as YAML, with every line at its number. A clip's curves can run to
 * megabytes and a script's fields can hold anything, so neither is worth parsing.
 */
export function onlyFields(yaml: string, keys: readonly string[]): string {
  const indent = /^ +(?=\w)/m.exec(yaml)?.[0] ?? '  ';
  const starts = new RegExp(`^(?:${indent}(\\w+):|(?=\\w+:))`, 'gm');
  let result = '';
  let from = 0;
  let keep = true;
  const take = (to: number): void => {
    const part = yaml.slice(from, to);
    result += keep ? part : part.replace(/[^\n]+/g, '');
    from = to;
  };
  for (const match of yaml.matchAll(starts)) {
    take(match.index);
    keep = match[1] === undefined || keys.includes(match[1]);
  }
  take(yaml.length);
  return result;
}
