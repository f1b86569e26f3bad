const MAX_DEPTH = 6;
const MAX_ITEMS = 100;
const MAX_VALUES = 2000;
const MAX_TEXT = 2000;
/** An instance with no more fields than this, none of them an object, is a value such as a Vector3. */
const MAX_VALUE_FIELDS = 8;

/** An object's own data. Getters are the game's code, which watching must not run. */
function fieldsOf(object: object, limit: number): [string, unknown][] {
  return Object.keys(object)
    .slice(0, limit)
    .map((key) => {
      const field = Object.getOwnPropertyDescriptor(object, key) as PropertyDescriptor;
      return [key, 'value' in field ? field.value : '[getter]'];
    });
}

/**
 * A small copy of a context or an event, as plain JSON. The owner, and every other instance of a class that is more
 * than a few numbers, is replaced by a short text: a scene node leads to the whole scene. So is a number that fails
 * `isNumber`, since JSON has no `Infinity`.
 */
export function viewable(
  record: object,
  owner: unknown,
  isNumber: (value: unknown) => boolean = Number.isFinite,
): Record<string, unknown> {
  const open = new Set<unknown>([record]);
  let budget = MAX_VALUES;
  const copyFields = (fields: [string, unknown][]): Record<string, unknown> =>
    Object.fromEntries(fields.flatMap(([key, value]) => (value === undefined ? [] : [[key, copy(value)]])));

  const copyObject = (object: object): unknown => {
    const prototype = Object.getPrototypeOf(object);
    if (Array.isArray(object)) {
      const rest = object.length > MAX_ITEMS ? [`[${object.length - MAX_ITEMS} more]`] : [];
      return [...Array.from(object.slice(0, MAX_ITEMS), copy), ...rest];
    }
    if (prototype === null || prototype === Object.prototype) return copyFields(fieldsOf(object, MAX_ITEMS));
    if (object instanceof Error) return `[${object.name}: ${object.message}]`;
    if (object instanceof Date) return object.toJSON();
    const name = prototype.constructor?.name || 'object';
    if (object instanceof Map || object instanceof Set) return `[${name} of ${object.size}]`;
    const fields = ArrayBuffer.isView(object) ? [] : fieldsOf(object, MAX_VALUE_FIELDS + 1);
    const isValue =
      fields.length > 0 && fields.length <= MAX_VALUE_FIELDS && fields.every(([, each]) => Object(each) !== each);
    return isValue ? copyFields(fields) : `[${name}]`;
  };

  const copy = (value: unknown): unknown => {
    budget--;
    if (typeof value === 'string') return value.length > MAX_TEXT ? `${value.slice(0, MAX_TEXT)}…` : value;
    if (value == null || typeof value === 'boolean' || isNumber(value)) return value ?? null;
    if (value === owner) return '[owner]';
    if (typeof value === 'function') return '[function]';
    if (typeof value !== 'object') return String(value);
    if (open.has(value)) return '[circular]';
    if (open.size > MAX_DEPTH || budget < 0) return '[…]';
    open.add(value);
    const result = copyObject(value);
    open.delete(value);
    return result;
  };
  return copyFields(fieldsOf(record, MAX_ITEMS));
}
