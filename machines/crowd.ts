import { frameTypes, timing } from 'framechart';
import { not, setup } from 'xstate';

/** What a soldier's chart asks of its owner. */
export interface Soldier {
  /** Whether the wait that the current state began is over. */
  readonly waited: boolean;
  readonly arrived: boolean;
  readonly giantInSight: boolean;
  readonly giantClose: boolean;
  readonly safe: boolean;
  standEasy(): void;
  pickSpot(): void;
  notice(): void;
  jeer(): void;
  panic(): void;
  collapse(): void;
  wait(deltaTime: number): void;
  stroll(deltaTime: number): void;
  stare(deltaTime: number): void;
  run(deltaTime: number): void;
}

/**
 * Every soldier of the Crowd view. They watch the giant, jeer if he keeps his distance, and run if he does not.
 * Each keeps his own waits, where a game might use `after`, so that plain XState can run the chart on game time too.
 */
export const soldierMachine = setup({
  types: frameTypes<Soldier>(),
  guards: {
    waited: ({ context }) => context.owner.waited,
    arrived: ({ context }) => context.owner.arrived,
    giantInSight: ({ context }) => context.owner.giantInSight,
    giantClose: ({ context }) => context.owner.giantClose,
    safe: ({ context }) => context.owner.safe,
  },
  actions: {
    standEasy: ({ context }) => context.owner.standEasy(),
    pickSpot: ({ context }) => context.owner.pickSpot(),
    notice: ({ context }) => context.owner.notice(),
    jeer: ({ context }) => context.owner.jeer(),
    panic: ({ context }) => context.owner.panic(),
    collapse: ({ context }) => context.owner.collapse(),
    wait: ({ context, event }) => context.owner.wait(timing(event).deltaTime),
    stroll: ({ context, event }) => context.owner.stroll(timing(event).deltaTime),
    stare: ({ context, event }) => context.owner.stare(timing(event).deltaTime),
    run: ({ context, event }) => context.owner.run(timing(event).deltaTime),
  },
}).createMachine({
  id: 'soldier',
  context: ({ input }) => ({ owner: input.owner }),
  initial: 'calm',
  states: {
    calm: {
      initial: 'idle',
      on: { frame: { guard: 'giantInSight', target: 'wary' } },
      states: {
        idle: {
          entry: 'standEasy',
          meta: { onStay: 'wait', play: { state: 'Idle', fade: 0.25 } },
          on: { frame: { guard: 'waited', target: 'wander' } },
        },
        wander: {
          entry: 'pickSpot',
          meta: { onStay: 'stroll', play: { state: 'Walk', fade: 0.2, speed: 1.33 } },
          on: { frame: { guard: 'arrived', target: 'idle' } },
        },
      },
    },
    wary: {
      initial: 'watch',
      on: {
        frame: [
          { guard: 'giantClose', target: 'flee' },
          { guard: not('giantInSight'), target: 'calm' },
        ],
      },
      states: {
        watch: {
          entry: 'notice',
          meta: { onStay: 'stare', play: { state: 'Defend', fade: 0.2 } },
          on: { frame: { guard: 'waited', target: 'taunt' } },
        },
        taunt: { entry: 'jeer', meta: { onStay: 'stare', play: { state: 'Scream', fade: 0.15 } } },
      },
    },
    flee: {
      entry: 'panic',
      meta: { onStay: 'run', play: { state: 'Run', fade: 0.1, speed: 1.6 } },
      on: { frame: { guard: 'safe', target: 'rest' } },
    },
    rest: {
      entry: 'collapse',
      meta: { onStay: 'wait', play: { state: 'Die', fade: 0.1, speed: 1.5, loop: false } },
      on: {
        frame: [
          { guard: 'giantClose', target: 'flee' },
          { guard: 'waited', target: 'calm.wander' },
        ],
      },
    },
  },
});
