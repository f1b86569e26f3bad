import type { Call } from '../engine/call.js';
import type { Engine } from '../engine/engine.js';
import { needFrameHooks } from './frame-hooks.js';

/** A coroutine that waits for frames. */
export interface Waiter {
  /** It has been waiting since before this frame's Time. */
  isDue: boolean;
  /** The id under which a state of the machine invokes it, or an actor around it, and then that state's slot. */
  invoked: string | number;
  wake(frame: { readonly deltaTime: number }): void;
}

/** The coroutines of one machine that wait for its frames. */
export class Waiters {
  /** It is replaced, never changed, so that waiters may come and go while they are being woken. */
  private list: readonly Waiter[] = [];

  private constructor(private readonly engine: Engine) {}

  /** Adds a waiter to a machine's, and gives those. */
  static join(engine: Engine, waiter: Waiter): Waiters {
    const frameHooks = needFrameHooks(engine);
    const waiters = (frameHooks.waiters as Waiters | undefined) ?? new Waiters(engine);
    waiters.list = [...waiters.list, waiter];
    frameHooks.waiters = waiters;
    return waiters;
  }

  remove(waiter: Waiter): void {
    this.list = this.list.filter((other) => other !== waiter);
    if (this.list.length === 0) needFrameHooks(this.engine).waiters = undefined;
  }

  open(): void {
    for (let i = 0; i < this.list.length; i++) this.list[i].isDue = true;
  }

  private slotOf(waiter: Waiter): number {
    if (typeof waiter.invoked === 'string') waiter.invoked = this.findSlot(waiter.invoked);
    return waiter.invoked;
  }

  private findSlot(invoked: string): number {
    const { active, chart } = this.engine.configuration;
    const node = active.find(({ invoke }) => invoke.some(({ id }) => id === invoked));
    return chart.factsOf(node ?? chart.machine.root).slot;
  }

  wake(call: Call): void {
    const { list } = this;
    for (let i = 0; i < list.length; i++) {
      if (list[i].isDue) {
        // Guards such as `clipPast` go by the state that invokes it.
        call.slot = this.slotOf(list[i]);
        list[i].wake(call.event);
      }
      if (call.queue !== undefined) this.engine.drain(call);
    }
  }
}
