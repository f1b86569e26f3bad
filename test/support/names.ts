/** Every name that shows on an object, its own and its classes', sorted. */
export function namesOf(object) {
  if (object === Object.prototype) return [];
  const names = [...Object.getOwnPropertyNames(object), ...namesOf(Object.getPrototypeOf(object))];
  return [...new Set(names)].filter((name) => name !== 'constructor').sort();
}
