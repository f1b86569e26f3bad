import type { AnyEventObject, AnyStateNode } from 'xstate';
import type { Args } from '../xstate/internals.js';
import type { Call } from './call.js';

/** Where the engine calls what goes along with a machine's frames. Only machines that have any import it: see link/. */
export interface HookPoints {
  /** Whether the next frame needs it. */
  readonly isBusy: boolean;
  readonly link:
    | {
        entered(node: AnyStateNode, slot: number, args?: Args): void;
        end(id: string): void;
        isHeardBy(source: AnyStateNode, event: AnyEventObject): boolean;
        close(call: Call): void;
        release(): void;
      }
    | undefined;
  ask(call: Call): void;
  advance(call: Call): void;
  granted(request: unknown): void;
}
