import { useLayoutEffect } from 'react';
import type { AnimationClip, Object3D } from 'three';
import type { Controller } from '../controller/controller.js';
import type { Checked, ControllerJson } from '../controller/names.js';
import { checkOptions } from '../runtime/options.js';
import { ANIMATOR_RULES, type AnimatorOptions } from '../three/animated-model.js';
import { Animator, FIELDS } from '../three/animator.js';
import { lazyInstance } from './lazy-instance.js';
import { CLOCK_RULES, type ClockOptions, useClock } from './use-clock.js';
import { useKept } from './use-kept.js';
import { type Lifetime, useLifetime } from './use-lifetime.js';

/** Options of `useAnimator`. Those of the Animator itself are read once, except `onMove`. */
export interface UseAnimatorOptions extends AnimatorOptions, ClockOptions {}

type Clips = readonly AnimationClip[];

interface Mounted extends Lifetime {
  readonly animator: Animator;
  /** That of the last render, so that it sees the present props and state. */
  onMove: AnimatorOptions['onMove'];
  follow(clips: Clips, controller: ControllerJson | undefined): void;
}

function mount(
  model: Object3D,
  clips: Clips,
  controller: ControllerJson | undefined,
  options: AnimatorOptions,
): Mounted {
  const onMove: AnimatorOptions['onMove'] = (position, rotation) => mounted.onMove?.(position, rotation);
  const make = (): Animator => new Animator(model, clips, controller as Controller, { ...options, onMove });
  const lazy = lazyInstance(Animator.prototype as Animator, FIELDS, make);
  const animator = lazy.object;
  const mounted: Mounted = {
    animator,
    onMove: options.onMove,
    begin: lazy.create,
    end: () => lazy.isCreated && animator.dispose(),
    follow(nextClips, next) {
      if (!lazy.isCreated) return;
      // Both are often written in the call, and so are new on every render.
      const hasClips = nextClips.length === clips.length && nextClips.every((clip, index) => clip === clips[index]);
      const hasController = next === controller || JSON.stringify(next) === JSON.stringify(controller);
      if (!hasClips || !hasController) animator.replace(next, nextClips);
      clips = nextClips;
      controller = next;
    },
  };
  return mounted;
}

/**
 * An Animator that is updated on every frame, unless a chart runs it, and disposed of on unmount. It is the same object
 * for as long as `model` is. Given other clips or another controller, it goes on from where it is.
 */
export function useAnimator<const C extends ControllerJson = Controller>(
  model: Object3D,
  clips: readonly AnimationClip[],
  controller?: Checked<C>,
  allOptions: UseAnimatorOptions = {},
): Animator<C> {
  checkOptions('useAnimator', allOptions, { ...ANIMATOR_RULES, ...CLOCK_RULES });
  const { loop, paused, ...options } = allOptions;
  const mounted = useKept(() => mount(model, clips, controller, options), [model]);
  useLifetime(mounted);
  useLayoutEffect(() => mounted.follow(clips, controller), [mounted, clips, controller]);
  useLayoutEffect(() => {
    mounted.onMove = options.onMove;
  });
  useClock(mounted.animator, { loop, paused });
  return mounted.animator as unknown as Animator<C>;
}
