import type { AnyMachineSnapshot, Observer, Subscription } from 'xstate';
import { attempt, type Call } from './call.js';

/** A function that takes each snapshot, or an observer. */
export type SnapshotListener = Observer<AnyMachineSnapshot> | ((snapshot: AnyMachineSnapshot) => void);

/** Those who have subscribed to one machine. They outlive its actor. */
export class Subscribers {
  readonly observers = new Set<Observer<AnyMachineSnapshot>>();

  add(listener: SnapshotListener): Subscription {
    const { next, complete }: Observer<AnyMachineSnapshot> =
      typeof listener === 'function' ? { next: listener } : listener;
    const observer = { next: next?.bind(listener), complete: complete?.bind(listener) };
    this.observers.add(observer);
    return { unsubscribe: () => void this.observers.delete(observer) };
  }

  /** Tells each of a snapshot, and of the end if the machine no longer runs. One that throws does not stop the others. */
  notify(call: Call, snapshot: AnyMachineSnapshot): void {
    const { observers } = this;
    call.notifying = true;
    for (const each of [...observers]) {
      if (observers.has(each) && snapshot.status !== 'stopped') attempt(() => each.next?.(snapshot));
      if (observers.has(each) && snapshot.status !== 'active') attempt(() => each.complete?.());
    }
    call.notifying = false;
  }
}
