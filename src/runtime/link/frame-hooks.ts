import { lineOf } from '../chart/tree.js';
import type { Call } from '../engine/call.js';
import type { Engine } from '../engine/engine.js';
import type { HookPoints } from '../engine/hook-points.js';
import { FramechartError, quote, unknownState } from '../errors.js';
import { SAME_INSTANT } from '../time/seconds.js';
import { type Animated, LINK } from './animator-adapter.js';
import type { AnimatorLink } from './animator-link.js';

/** What goes along with the frames of a few machines: an animator, a buffered request, coroutines. */
export class FrameHooks implements HookPoints {
  link: AnimatorLink | undefined = undefined;
  /** The buffered request, and the seconds that it has left. */
  request: unknown = undefined;
  seconds = 0;
  /** The coroutines that wait for frames, while there are any. */
  waiters: { open(): void; wake(call: Call): void } | undefined = undefined;

  constructor(private readonly engine: Engine) {}

  get isBusy(): boolean {
    return this.link !== undefined || this.request !== undefined || this.waiters !== undefined;
  }

  /** Comes after the stay actions. A request that the game has made outranks the buffered one, for this frame. */
  ask(call: Call): void {
    const { engine, request } = this;
    this.waiters?.open();
    if (request === undefined) return;
    if (!engine.isRequested || engine.isNoRequest(engine.request)) engine.setRequest(request);
    this.seconds -= call.event.deltaTime;
    if (this.seconds <= SAME_INSTANT) this.request = undefined;
  }

  /** The frame's Time, and then the coroutines that have been waiting since an earlier frame. */
  advance(call: Call): void {
    if (this.link) this.link.advance(call);
    else this.engine.clock.advance(call, this.engine);
    this.waiters?.wake(call);
  }

  buffer(request: unknown, seconds: number): void {
    this.request = request;
    this.seconds = seconds;
  }

  granted(request: unknown): void {
    if (request === this.request) this.request = undefined;
  }
}

/** A machine's frame hooks, made now if it has none. Its next frame calls them. */
export function needFrameHooks(engine: Engine): FrameHooks {
  const extras = engine.needExtras();
  extras.frameHooks ??= new FrameHooks(engine);
  engine.markDirty();
  return extras.frameHooks as FrameHooks;
}

/** A machine's frame hooks, if it has any. */
export function frameHooksOf(engine: Engine | undefined): FrameHooks | undefined {
  return engine?.extras?.frameHooks as FrameHooks | undefined;
}

const seen = new WeakSet<object>();

/** Gives a machine that has yet to start its animator, if there is one. It is for the caller to claim it. */
export function linkAnimator(engine: Engine, animator: Animated | undefined): AnimatorLink | undefined {
  const { chart } = engine.configuration;
  if (animator === undefined) {
    // A chart that plays clips and waits on them is warned of once.
    for (const node of seen.has(chart) ? [] : chart.states.keys()) {
      if (!node.meta?.play || !lineOf(node).some((each) => each.transitions.has('clip.end'))) continue;
      console.warn(`${chart.where(node)}: "clip.end" will never come. Pass the option "animator".`);
      break;
    }
    seen.add(chart);
    return undefined;
  }
  const link = (animator as { [LINK]?(engine: Engine): AnimatorLink })?.[LINK]?.(engine);
  if (!link)
    throw new FramechartError('BAD_ARGUMENT', `The option "animator" is ${quote(animator)}. Pass an Animator.`);
  link.check(chart);
  needFrameHooks(engine).link = link;
  return link;
}

/** Asks for a state on every frame, until that is granted or `seconds` have passed. */
export function bufferRequest(engine: Engine, request: unknown, seconds: number): void {
  const isNone = engine.isNoRequest(request);
  if (!(typeof seconds === 'number' && seconds >= 0 && seconds <= 1e9)) {
    throw new FramechartError(
      'BAD_ARGUMENT',
      `${engine.where()}: the buffer is ${quote(seconds)}. Pass seconds, such as 0.2.`,
    );
  }
  if (!isNone && !engine.canRequest(request)) throw unknownState(engine.where(), request, engine.requestable());
  if (engine.running) needFrameHooks(engine).buffer(isNone ? undefined : request, seconds);
  else engine.ignore('bufferRequest');
}
