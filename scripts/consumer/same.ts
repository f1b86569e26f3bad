/** Throws unless both are the same JSON. These projects have no Node types, and so no `node:assert`. */
export function same(actual: unknown, expected: unknown): void {
  const [got, wanted] = [actual, expected].map((value) => JSON.stringify(value));
  if (got !== wanted) throw new Error(`Expected ${wanted}, but got ${got}.`);
}
