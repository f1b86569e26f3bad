import { frameSetup, frameTypes } from 'framechart';
import { useAnimator, useCharacter, useRunner, useSelector } from 'framechart/react';
import type { Object3D } from 'three';

/** What the hero has done, for mount.mjs to read. */
export const seen: string[] = [];

/** Exported, so its inferred type must be one that a user's project can name. */
export const heroes = frameSetup({
  types: frameTypes<Object3D, object, never, 'Roll' | 'Wave'>(),
  actions: { start: () => seen.push('start'), stop: () => seen.push('stop') },
});

/** So must this one's. */
export const chart = heroes.createMachine({
  context: ({ input }) => ({ owner: input.owner }),
  entry: 'start',
  exit: 'stop',
  initial: 'roll',
  states: { roll: { meta: { play: 'Roll' }, on: { 'clip.end': 'wave' } }, wave: { meta: { play: 'Wave' } } },
});

/** A component that uses every hook. */
export function Hero(): null {
  const { model, clips } = useCharacter('characters/library.glb');
  const hero = useRunner(chart, { owner: model, animator: useAnimator(model, clips) });
  const state: 'roll' | 'wave' = useSelector(hero, ({ value }) => value);
  if (!seen.includes(state)) seen.push(state);
  return null;
}

/** Never called: each line is a mistake that the types must catch. */
export function useMistakes(): void {
  const context = ({ input }: { input: { owner: Object3D } }) => input;
  // @ts-expect-error the chart needs an owner
  useRunner(chart);
  // @ts-expect-error there is no such action
  heroes.createMachine({ context, meta: { onStay: 'strat' } });
  // @ts-expect-error nor such an event
  heroes.createMachine({ context, on: { frame: {}, 'clip.ned': {} } });
  // @ts-expect-error nor such a clip
  heroes.createMachine({ context, meta: { play: 'Rol' } });
}
