import { context, useFrame } from '@react-three/fiber';
import { useContext, useLayoutEffect, useState } from 'react';
import { ANY, type Rule } from '../runtime/options.js';
import { type Driven, FrameLoop } from '../runtime/time/frame-loop.js';

/** What runs the frames of a hook's Runner or Animator. */
export interface ClockOptions {
  /** A loop of your own, which you advance. Default: the `<Canvas>`'s frames or, outside one, the browser's. */
  loop?: FrameLoop;
  /** While true, it gets no frames. */
  paused?: boolean;
}

/** The checks of `ClockOptions`. */
export const CLOCK_RULES: Record<keyof ClockOptions, Rule> = { loop: ANY, paused: ANY };

/** react-three-fiber keeps its first and last frame callbacks after they unmount, so this one closes over no machine. */
function advancing(loop: FrameLoop): (state: unknown, deltaTime: number) => void {
  return (_, deltaTime) => loop.advance(Math.max(0, deltaTime));
}

/** Runs a machine or an animator on every frame while the component is shown. */
export function useClock(driven: Driven, { loop, paused }: ClockOptions): void {
  // A FrameLoop runs the fixed steps, and drops the minutes that the first frame after a hidden tab can take.
  const [own] = useState(() => new FrameLoop());
  const isInCanvas = !!useContext(context);
  if (isInCanvas) {
    // biome-ignore lint/correctness/useHookAtTopLevel: useFrame throws outside a Canvas, and no component moves into one.
    useFrame(advancing(own));
  }
  useLayoutEffect(() => {
    if (paused) return;
    const clock = loop ?? own;
    clock.add(driven);
    if (!loop && !isInCanvas) own.start();
    return () => {
      clock.remove(driven);
      own.stop();
    };
  }, [driven, loop, own, paused, isInCanvas]);
}
