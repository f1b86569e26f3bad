import * as React from 'react';

/** Something that a component starts when it is first shown, and ends when it is gone. */
export interface Lifetime {
  begin(): void;
  end(): void;
}

/**
 * Strict mode, Suspense and `<Activity>` clean up other effects of a component that is still there, but not insertion
 * effects. Before React 19.2, which brought `Activity`, those miss the removal of a suspended tree, and passive ones serve.
 */
const usePresence = Object.keys(React).includes('Activity') ? React.useInsertionEffect : React.useEffect;

/** Begins a lifetime once, at its first layout effect. Ends it once, when the component unmounts or is given another. */
export function useLifetime(lifetime: Lifetime): void {
  const [held] = React.useState<{ begun?: Lifetime; gone?: Lifetime }>({});
  const end = (which: Lifetime | undefined): void => {
    if (!which || held.begun !== which) return;
    held.begun = undefined;
    which.end();
  };
  usePresence(() => {
    held.gone = undefined;
    return () => {
      held.gone = lifetime;
      // Fast Refresh sets this effect up again at once. A hidden component has no layout effect left to end it.
      queueMicrotask(() => end(held.gone));
    };
  }, [lifetime]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `held` never changes, and `end` reads nothing else.
  React.useLayoutEffect(() => {
    if (held.begun !== lifetime) {
      end(held.begun);
      held.begun = lifetime;
      lifetime.begin();
    }
    return () => end(held.gone);
  }, [lifetime]);
}
