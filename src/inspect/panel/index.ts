import { FramechartError, quote } from '../../runtime/errors.js';
import { ANY, checkOptions } from '../../runtime/options.js';
import { type Theme, themeOf } from '../diagram/colours.js';
import type { Inspectable } from '../probe.js';
import type { PanelLoop } from './toolbar.js';
import { PanelView } from './view.js';

/** The options of `mountPanel`. */
export interface PanelOptions {
  /** The `FrameLoop` that drives the target. With it, the panel offers pause, step and slow motion. */
  readonly loop?: PanelLoop;
  /** Gives the game's own frame number, for a game that rewinds or skips frames. The default counts the target's frames. */
  readonly frame?: () => number;
  /** The default, `auto`, follows the system. */
  readonly theme?: Theme;
  /** `false` starts with only the states' names and the lines, which take far less room. A button switches. */
  readonly labels?: boolean;
}

/** A mounted panel. */
export interface Panel {
  /** Shows another target in the same place. */
  setTarget(target: Inspectable): void;
  /** Removes the panel, and all its listeners and timers. The target and the loop are left as they are. */
  unmount(): void;
}

/**
 * Shows a running Runner, FSM, StateMachine, Crowd member or Animator as a live statechart that fills `element`.
 * Watching never asks a guard an extra time, or changes what the target does.
 */
export function mountPanel(element: Element, target: Inspectable, options?: PanelOptions): Panel {
  checkOptions('mountPanel', options, { loop: ANY, frame: ANY, theme: ANY, labels: ANY });
  if (typeof element?.append !== 'function' || !element.ownerDocument) {
    throw new FramechartError('BAD_ARGUMENT', `mountPanel: got ${quote(element)}. Pass an element of the page first.`);
  }
  const loop = options?.loop ?? undefined;
  if (loop !== undefined && (typeof loop.step !== 'function' || typeof loop.timeScale !== 'number')) {
    throw new FramechartError('BAD_ARGUMENT', `mountPanel: loop is ${quote(loop)}. Pass a FrameLoop, or leave it out.`);
  }
  const frame = options?.frame ?? undefined;
  if (frame !== undefined && typeof frame !== 'function') {
    throw new FramechartError('BAD_ARGUMENT', `mountPanel: frame is ${quote(frame)}. Pass a function that returns it.`);
  }
  const view = new PanelView(element, themeOf(options?.theme), options?.labels !== false, loop, frame);
  try {
    view.setTarget(target);
  } catch (error) {
    view.unmount();
    throw error;
  }
  return { setTarget: (next) => view.setTarget(next), unmount: () => view.unmount() };
}
