import { useCallback, useEffect, useMemo, useRef, useState, useSyncExternalStore } from 'react';

/** A Runner, Crowd member, `FSM` or `StateMachine`. */
export interface Selectable<TSnapshot = unknown> {
  getSnapshot(): TSnapshot;
  subscribe(observer: { next(): void; complete(): void }): { unsubscribe(): void };
}

type SnapshotOf<TSource> = TSource extends Selectable<infer TSnapshot> ? TSnapshot : undefined;

/**
 * A part of a machine's snapshot. The component renders again only when a step changes that part, as `isEqual` sees
 * it. With no machine yet, `select` is given `undefined`.
 */
export function useSelector<TSource extends Selectable | null | undefined, TPart>(
  source: TSource,
  select: (snapshot: SnapshotOf<TSource>) => TPart,
  isEqual: (a: TPart, b: TPart) => boolean = Object.is,
): TPart {
  const shown = useRef<[TPart]>(undefined);
  // A step whose actions change only the owner leaves the same snapshot, and is worth a new look all the same.
  const [steps] = useState({ count: 0 });
  const subscribe = useCallback(
    (changed: () => void) => {
      const subscription = source?.subscribe({
        next: () => {
          steps.count++;
          changed();
        },
        complete: changed,
      });
      return () => subscription?.unsubscribe();
    },
    [source, steps],
  );
  const read = useMemo(() => {
    let last: { snapshot: unknown; count: number; part: TPart } | undefined;
    return (): TPart => {
      const snapshot = source?.getSnapshot();
      if (last && last.snapshot === snapshot && last.count === steps.count) return last.part;
      const fresh = select(snapshot as SnapshotOf<TSource>);
      const earlier = last ? [last.part] : shown.current;
      last = { snapshot, count: steps.count, part: earlier && isEqual(earlier[0], fresh) ? earlier[0] : fresh };
      return last.part;
    };
  }, [source, select, isEqual, steps]);
  const part = useSyncExternalStore(subscribe, read, read);
  useEffect(() => {
    shown.current = [part];
  }, [part]);
  return part;
}
