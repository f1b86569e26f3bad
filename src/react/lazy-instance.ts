// React may throw a render away, so a render may start nothing. Yet a hook that returned null at first would put a
// `?.` on every use. So a hook returns the very object that it will keep, and fills it in once React has committed.
import { FramechartError } from '../runtime/errors.js';

/** An object of some class whose constructor has yet to run. */
export interface LazyInstance<T> {
  readonly object: T;
  readonly isCreated: boolean;
  /** Runs the constructor, unless it has run. If that throws, it can be tried again. */
  create(): void;
}

/**
 * `make` builds the real thing, whose fields the object then takes. Reading one of `fields` creates it, since a child's
 * effects run before its parent's, and may use it. Until then the members of `standIns` answer in place of the class's.
 */
export function lazyInstance<T extends object>(
  prototype: T,
  fields: readonly PropertyKey[],
  make: () => T,
  standIns: object = {},
): LazyInstance<T> {
  const object = Object.create(prototype);
  let isCreating = false;
  const self = {
    object,
    isCreated: false,
    create(): void {
      if (self.isCreated) return;
      if (isCreating) {
        const problem =
          "A hook's result was used while it was starting, as by a first entry action. Use raise(), or an effect.";
        throw new FramechartError('REENTRANT_CALL', problem);
      }
      isCreating = true;
      try {
        const made = make();
        for (const key of [...fields, ...Reflect.ownKeys(standIns)]) delete object[key];
        Object.assign(object, made);
        self.isCreated = true;
      } finally {
        isCreating = false;
      }
    },
  };
  for (const [key, member] of Object.entries(Object.getOwnPropertyDescriptors(standIns))) {
    Object.defineProperty(object, key, { ...member, enumerable: false });
  }
  for (const field of fields) {
    const get = (): unknown => {
      self.create();
      return object[field];
    };
    Object.defineProperty(object, field, { get, configurable: true });
  }
  return self;
}
