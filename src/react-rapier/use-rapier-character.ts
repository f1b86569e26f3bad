import { type RapierContext, useAfterPhysicsStep, useRapier } from '@react-three/rapier';
import { useEffect, useRef, useState } from 'react';
import type { AnimationClip, Object3D } from 'three';
import { Character, runAfterSteps } from '../character/character.js';
import { CHARACTER_RULES, type CharacterOptions } from '../character/options.js';
import { useKept } from '../react/use-kept.js';
import { ANY, badArgument, checkOptions } from '../runtime/options.js';
import { checkClips } from '../three/clip-choice.js';

/** Options of `useRapierCharacter`. Those of the Character itself are read when it is made. */
export interface UseRapierCharacterOptions extends Omit<CharacterOptions, 'rapier' | 'world'> {
  /** While true, it gets no frames. */
  paused?: boolean;
}

type RapierCharacter = Character<RapierContext['world']>;

/**
 * A Character in the world of the `<Physics>` around it, which runs one frame after each of that world's steps. It
 * starts where the model is, and is disposed of on unmount. It is `null` until the component has mounted.
 */
export function useRapierCharacter(
  model: Object3D,
  clips: readonly AnimationClip[],
  allOptions: UseRapierCharacterOptions = {},
): RapierCharacter | null {
  checkOptions('useRapierCharacter', allOptions, { ...CHARACTER_RULES, paused: ANY });
  const { paused, ...options } = allOptions;
  const { rapier, world } = useRapier();
  checkClips('useRapierCharacter', clips);
  if ('rapier' in options || 'world' in options)
    throw badArgument('useRapierCharacter', 'it takes "rapier" and "world" from <Physics>. Leave them out.');
  // The list of clips is often written in the call, and so is new on every render.
  const source = useKept(() => ({ model, clips }), [model, clips.length, ...clips]);
  const living = useRef<RapierCharacter | null>(null);
  const [made, setMade] = useState<{ character: RapierCharacter; source: object }>();

  // Unlike a Runner, it cannot outlast strict mode's rehearsal: <Physics> frees its world in an effect like this one.
  // biome-ignore lint/correctness/useExhaustiveDependencies: the options are read once.
  useEffect(() => {
    const character = new Character(source.model, source.clips, { ...options, rapier, world });
    runAfterSteps(character);
    living.current = character;
    setMade({ character, source });
    return () => {
      living.current = null;
      setMade(undefined);
      character.dispose();
    };
  }, [source, rapier, world]);

  // Only after a step does the world say how long that was. The character is then also drawn where its floor is now.
  useAfterPhysicsStep(() => {
    if (!paused) living.current?.FSMRun(world.timestep);
  });
  return made?.source === source ? made.character : null;
}
